"""A transcript with one of everything, for testing what is done with transcripts."""

from framegrep_search.records import Line, Transcript, VideoInfo, Waypoint

VIDEO = VideoInfo("/films/news.mp4", 60.0, 1280, 720, offset=0.5, fps=25.0, timecode="10:00:00:00")


def subtitle(text, start, end, row=0, language="en"):
    return Line(
        text, start, end, "graphics", "subtitle", language, 0.98, (400, 600 + 40 * row, 880, 636 + 40 * row)
    )


LINES = [
    Line("HBR", 0.0, 60.0, "graphics", "logo", "en", 0.9, (1180, 20, 1260, 60)),
    subtitle("The ferry leaves at five", 1.0, 3.0, row=1),
    subtitle("渡轮五点出发", 1.04, 3.0, language="zh"),
    Line("Tide tables", 4.0, 20.0, "graphics", "title", "en", 0.99, (300, 60, 900, 140)),
    Line(
        "BAKERY",
        5.0,
        7.0,
        "scene",
        None,
        "en",
        0.8,
        (100, 200, 320, 340),
        ((100, 300), (300, 200), (320, 240), (120, 340)),
    ),
    Line(
        "Storm warning",
        8.0,
        12.0,
        "graphics",
        "ticker",
        "en",
        0.95,
        (400, 680, 800, 712),
        path=(
            Waypoint(8.0, (1280, 680, 1680, 712)),
            Waypoint(10.0, (400, 680, 800, 712)),
            Waypoint(12.0, (-400, 680, 0, 712)),
        ),
    ),
    Line("Ann Lee", 30.0, 34.0, "graphics", "lower_third", "en", 0.99, (100, 560, 300, 596)),
    Line("Harbour Master", 30.0, 34.0, "graphics", "lower_third", "en", 0.99, (100, 600, 360, 630)),
    subtitle("Mind the gap", 40.0, 42.0, row=1),
    subtitle("小心空隙", 40.0, 42.0, language="zh"),
    Line("From a sidecar", 50.0, 52.0, "graphics", "subtitle", "en", source="sidecar"),
]
NEWS = Transcript(VIDEO, LINES)
PICTURED = LINES[:-1]
