"""Roles are told from lines alone, so these layouts need no video."""

from dataclasses import replace

import pytest

from framegrep_indexer.classify.roles import with_roles
from framegrep_search.records import VideoInfo
from support.layouts import left, line, moved, rows, run

ENGLISH = [
    "We should leave now.",
    "Bring the ladder and two buckets",
    "No.",
    "Platform 9 closes at 6:45",
    "Why?",
]
CHINESE = ["面团要醒发四十分钟", "快跑", "图书馆已经关门了", "明天早上6:30出发", "村里一半的人搬到城里"]
CAPITALS = ["ONE SIMPLE TRICK", "SAVES HOURS", "EVERY WEEK", "TRY IT", "TODAY"]
SPEECH = {"English": ENGLISH, "Chinese": CHINESE, "capitals": CAPITALS}
NAMES = ["Anna Berg", "Peter Novak", "Maria Santos", "Tom Baker", "Li Wei", "Sara Cohen", "Omar Haddad"]
POINTS = [
    "Costs fell by a third",
    "Two new routes opened",
    "More people travel at night",
    "We need more boats.",
]
PLATES = {
    "English": [
        ("Anna Berg", "Harbour master"),
        ("Peter Novak", "Head of Research"),
        ("Li Wei", "Acme Inc."),
    ],
    "capitals": [("ANNA BERG", "PILOT"), ("PETER NOVAK", "FERRY CAPTAIN")],
    "Chinese": [("王海", "港务局局长"), ("李小梅", "本台记者"), ("张建国", "渡轮公司总经理")],
}
LOGO = line("NORTH TV", 0, 30, 1150, 50, 28)


def check(duration=30, frame=(1280, 720), **wanted):
    """Each keyword is a role, and the lines that must be given it."""
    video = VideoInfo("clip.mp4", duration, *frame)
    given = with_roles([line for lines in wanted.values() for line in lines], video)
    expected = sorted((line.start, line.text, role) for role, lines in wanted.items() for line in lines)
    assert sorted((line.start, line.text, line.role or "scene") for line in given) == expected


def slide(title, start, end, points=POINTS, place=left, built=0):
    body = [left(text, start + built * n, end, 120, 220 + 70 * n, 30) for n, text in enumerate(points)]
    return place(title, start, end, y=80, size=48), body


@pytest.mark.parametrize("speech", SPEECH)
@pytest.mark.parametrize(
    "where",
    [{}, {"y": 60}, {"y": 360}, {"place": left}, {"place": left, "y": 60}, {"x": 1200, "anchor": "rm"}],
    ids=["bottom", "top", "middle", "left", "top left", "right"],
)
def test_a_flow_of_subtitles_wherever_it_is_set(speech, where):
    check(subtitle=run(SPEECH[speech], **where), logo=[replace(LOGO, box=(1100, 130, 1230, 160))])


@pytest.mark.parametrize("texts", [ENGLISH, CHINESE])
@pytest.mark.parametrize("y", [60, 660])
@pytest.mark.parametrize(("length", "pause"), [(2, 15), (20, 0.1)])
def test_subtitles_far_apart_or_long(texts, y, length, pause):
    check(110, subtitle=run(texts, length=length, pause=pause, y=y))


@pytest.mark.parametrize("text", [*ENGLISH, *CHINESE, "Harbour Master", "HELLO WORLD", "12:30"])
@pytest.mark.parametrize("duration", [3, 20])
def test_one_cue_that_fills_a_short_clip(text, duration):
    check(duration, subtitle=[line(text, 0, duration)])


@pytest.mark.parametrize("cue", [left("I never said so.", 0.5, 3), line("你怎么来了", 0.5, 3, y=60)])
def test_one_cue_elsewhere_is_known_by_its_words(cue):
    check(3, subtitle=[cue])


@pytest.mark.parametrize("text", ["We should leave now.", "what did you say", "你怎么来了", "GET DOWN!"])
@pytest.mark.parametrize("place", [line, left])
@pytest.mark.parametrize("y", [60, 220, 360])
@pytest.mark.parametrize("others", [0, 1, 5])
def test_a_lone_sentence_at_any_height(text, place, y, others):
    check(subtitle=[*run(ENGLISH[:others]), place(text, 14, 17, y=y)], logo=[LOGO])


@pytest.mark.parametrize(
    ("speech", "texts"),
    [
        ("English", ["Over the old bridge"]),
        ("English", ["Over the old bridge", "and along the river"]),
        ("Chinese", ["沿着河边一直走"]),
        ("capitals", ["OVER THE OLD BRIDGE"]),
    ],
)
@pytest.mark.parametrize(("place", "others"), [(line, 2), (line, 5), (left, 3)])
@pytest.mark.parametrize("y", [60, 340])
def test_a_cue_moved_up_out_of_the_way(speech, texts, place, y, others):
    check(subtitle=run(SPEECH[speech][:others], place=place) + rows(texts, 12, 14, y, 46, place))


@pytest.mark.parametrize(
    ("heading", "cues"),
    [
        (line("The Way We Were", 14, 18, y=360), []),
        (line("THIS IS IT", 14, 18, y=360), []),
        (line("我和我的家乡", 14, 18, y=360, size=100), []),
        (line("Where do we go now?", 2, 20, y=360), []),
        (line("Ten years later...", 14, 18, y=360, size=48), run(ENGLISH, size=28)),
        (line("The Long Crossing", 14, 18, y=360), run(ENGLISH)),
        (line("THE LONG CROSSING", 14, 18, y=360), run(ENGLISH)),
        (line("Where do we go now?", 1, 5, y=360), run(ENGLISH[:2])),
    ],
    ids=["a work", "capitals", "large", "standing", "larger", "a name", "other case", "over the cues"],
)
def test_a_lone_heading_stays_a_title(heading, cues):
    check(title=[heading], subtitle=cues)


def test_a_sentence_among_other_points_is_no_cue():
    check(other=rows(POINTS[2:], 1, 6, 200, 120, left))


@pytest.mark.parametrize("speech", SPEECH)
@pytest.mark.parametrize("count", [1, 5])
def test_captions_anywhere_down_a_vertical_short(speech, count):
    texts = ["THIS IS IT"] if (speech, count) == ("capitals", 1) else SPEECH[speech][:count]
    cues = [line(text, 3 * n, 3 * n + 2.8, 360, (640, 980, 260)[n % 3], 40) for n, text in enumerate(texts)]
    check(15, (720, 1280), subtitle=cues)


def test_a_standing_headline_over_captions_in_a_short():
    headline = rows(["Five Ways to Save", "Money at Home"], 0, 11, 150, 80, x=360, size=60)
    check(11, (720, 1280), title=headline, subtitle=run(ENGLISH, 0.6, x=360, y=700))


@pytest.mark.parametrize("place", [line, left])
@pytest.mark.parametrize("y", [50, 610])
def test_cues_of_one_and_two_rows(place, y):
    cues = [
        *rows(["Tell Anna Berg", "we are going away"], 1, 4, y, 46, place),
        place("Not now.", 4, 6, y=y + 46),
        *rows(["The harvest came early", "on our own acres"], 6, 9, y, 46, place),
    ]
    check(subtitle=cues)


@pytest.mark.parametrize("y", [50, 620])
def test_bilingual_cues(y):
    chinese, english = run([*CHINESE, "纽约"], y=y, size=38), run([*ENGLISH, "New York"], y=y + 44, size=22)
    check(subtitle=chinese + english)


def test_a_cue_parted_by_a_wide_gap():
    check(subtitle=[*run(CHINESE), line("你好", 20, 22, 530), line("好久不见", 20, 22, 710)])


@pytest.mark.parametrize("pattern", ["Gate {} is open", "Caption {}", "第{}号门", "6:4{}出发"])
def test_cues_that_count_are_no_clock(pattern):
    check(subtitle=run([pattern.format(n) for n in range(9)], length=1))


def test_numbers_and_times_among_cues_are_cues():
    check(subtitle=run([*ENGLISH[:3], "3", "2", "1", "12:30", "Arsenal 2-1 Chelsea", *ENGLISH], length=1))


@pytest.mark.parametrize("language", PLATES)
@pytest.mark.parametrize("place", [left, line])
@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("two_rows", [True, False])
def test_lower_thirds(language, place, count, two_rows):
    if (language, place, two_rows) == ("capitals", line, False):
        language = "English"  # one centred row of capitals is as likely to be a cue
    plates = []
    for n, (name, post) in enumerate(PLATES[language][:count]):
        times = 1 + 9 * n, 5 + 9 * n
        if two_rows:
            plates += [place(name, *times, y=540, size=40), place(post, *times, y=588, size=26)]
        else:
            plates.append(place(f"{post} {name}" if language == "Chinese" else name, *times, y=560))
    check(lower_third=plates, logo=[LOGO])


@pytest.mark.parametrize("place", [left, line])
def test_a_lower_third_over_subtitles(place):
    plate = [place("Anna Berg", 1, 5.1, y=510, size=40), place("Harbour master", 1, 5.1, y=556, size=26)]
    check(lower_third=plate, subtitle=run(ENGLISH))


def test_a_badge_on_a_lower_third_is_no_cue():
    plate = [left("Host", 2, 8, 350, 585, 44), left("ANNA BERG", 2, 8, 350, 636, 36)]
    check(lower_third=[*plate, line("FOOD", 2, 8, y=648, size=24)])


def test_subtitles_under_a_dense_slide():
    check(other=rows(POINTS * 3, 0, 30, 40, 42, left, size=26), subtitle=run(CHINESE, place=left))


def test_headlines_that_follow_each_other_are_lower_thirds():
    headlines = ["Storm closes coast road", "Ferry fares to rise in May", "暴雨导致沿海公路封闭"]
    check(lower_third=run(headlines, length=8, place=left, y=600))


def test_a_lower_third_that_slides_in_or_fills_most_of_a_clip():
    name = moved(left("Anna Berg", 0.5, 5.8, y=600), (0.5, -300, 0), (1, 0, 0), (5.8, 0, 0))
    check(6, lower_third=[name])


def test_a_lower_third_that_slides_too_far_and_settles():
    check(lower_third=[moved(left("Anna Berg", 1, 5, y=600), (1, -300, 0), (1.6, 50, 0), (5, 0, 0))])


def test_a_guest_named_again_and_again_is_no_logo():
    check(300, lower_third=run(["Anna Berg"] * 9, length=6, pause=25, place=left, y=600))


@pytest.mark.parametrize("x", [130, 1150])
@pytest.mark.parametrize("y", [40, 660])
@pytest.mark.parametrize("texts", [["NORTH TV"], ["北方卫视", "高清"], ["Coast", "News 24"]])
@pytest.mark.parametrize("duration", [12, 600])
def test_logos_in_every_corner(x, y, texts, duration):
    check(duration, logo=rows(texts, 0, duration, y, 32, x=x, size=26), subtitle=run(CHINESE))


def test_a_logo_that_leaves_for_the_breaks():
    check(900, logo=[replace(LOGO, start=t, end=t + 200) for t in (0, 400)])


@pytest.mark.parametrize("mark", ["@harbourcam", "www.example.com", "Sample Footage"])
def test_a_watermark_in_the_place_of_subtitles(mark):
    check(60, logo=[line(mark, 0, 60, y=700, size=22)], subtitle=run(ENGLISH, y=640))


@pytest.mark.parametrize(
    "shifts",
    [
        [(0, 0, 0), (30, 300, 300)],
        [(0, 0, 0), (10, 500, 320), (20, 100, 100), (30, 600, 300)],
        [(0, 0, 0), (30, 400, 0)],
        [(0, 0, 300), (30, 0, 0)],
    ],
    ids=["aslant", "bouncing", "sideways", "upwards"],
)
def test_a_drifting_watermark(shifts):
    check(logo=[moved(line("样片请勿外传", 0, 30, 300, 340, 26), *shifts)], subtitle=run(CHINESE))


@pytest.mark.parametrize("mark", ["@you_know", "北方影视", "Do not copy!"])
def test_a_hopping_watermark(mark):
    places = [(150, 80), (1100, 400), (640, 660), (200, 500), (640, 100), (1100, 80)]
    marks = [line(mark, 5 * n, 5 * n + 5, x, y, 28) for n, (x, y) in enumerate(places)]
    check(logo=marks, subtitle=run(ENGLISH, y=610))


CLOCKS = {
    "seconds": ([f"12:59:{n}" for n in range(30, 40)], 1),
    "minutes": (["9:58 PM", "9:59 PM", "10:00 PM"], 60),
    "stamp": ([f"2016-09-23 07:45:0{n}" for n in range(6)], 1),
    "Chinese stamp": ([f"2024年3月5日 星期二 08:00:0{n}" for n in range(6)], 1),
    "timecode": ([f"01:00:00:{n:02}" for n in range(25)], 0.04),
    "countdown": ([str(n) for n in range(12, 0, -1)], 1),
    "frames": ([f"Frame {n:04}" for n in range(40)], 0.04),
}


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize("at", [(1050, 40), (640, 40), (230, 690), (640, 690)])
def test_running_clocks_and_counters(clock, at):
    values, length = CLOCKS[clock]
    ticks = run(values, 0, length, 0, x=at[0], y=at[1], size=24)
    check(max(12, ticks[-1].end), clock=ticks, subtitle=run(ENGLISH, y=620))


@pytest.mark.parametrize("text", ["12:45", "LIVE 9:05 ET", "23/09/2016", "Mar 5 1998", "3月5日"])
def test_a_time_or_date_that_stands_in_a_corner(text):
    check(clock=[line(text, 0, 30, 1130, 680, 24)])


def test_a_counter_with_a_word():
    check(clock=run([f"Lap {n}" for n in range(1, 5)], 0, 7, 0, x=100, y=50))


@pytest.mark.parametrize("at", [(200, 50), (640, 50), (640, 660)])
@pytest.mark.parametrize("pattern", ["ARS {} - 1 CHE", "北京 {}:1 上海", "Lions {} Tigers 1"])
def test_a_score_in_one_line(at, pattern):
    check(other=run([pattern.format(n) for n in range(3)], 0, 10, 0, x=at[0], y=at[1], size=26))


def test_a_score_in_cells():
    players = rows(["Berg", "Novak"], 0, 30, 620, 36, left, size=28)
    points = [*run(["0", "15", "30"], 0, 10, 0, x=230, y=620, size=28), line("40", 0, 30, 230, 656, 28)]
    check(other=players + points)


@pytest.mark.parametrize(
    "texts", [["The Long Crossing"], ["THE LONG", "CROSSING"], ["远航"], ["Ten years later"]]
)
@pytest.mark.parametrize("size", [40, 110])
def test_title_cards(texts, size):
    check(title=rows(texts, 14, 18, 300, 1.3 * size, size=size), subtitle=run(ENGLISH, size=28), logo=[LOGO])


@pytest.mark.parametrize("place", [left, line])
@pytest.mark.parametrize("length", [1.5, 40])
@pytest.mark.parametrize("built", [0, 0.2])
def test_slides_have_one_title_each(place, length, built):
    slides = [
        slide(title, n * length, (n + 1) * length, POINTS[:count], place, built * length)
        for n, (title, count) in enumerate(
            [("Results", 4), ("What is next?", 2), ("Step 1", 3), ("Step 2", 1)]
        )
    ]
    titles, bodies = zip(*slides, strict=True)
    check(4 * length, title=titles, other=[point for body in bodies for point in body])


def test_one_slide_all_through():
    title, body = slide("研究背景", 0, 60, CHINESE)
    check(60, title=[title], other=body)


def test_a_lecture_with_a_logo_and_subtitles():
    (first, some), (second, more) = slide("Costs", 0, 15.6), slide("Plans for the year", 15.6, 30, ENGLISH)
    check(
        title=[first, second], other=some + more, logo=[LOGO], subtitle=run(CHINESE * 2 + ["再见"], size=30)
    )


def test_a_title_of_two_rows():
    title = rows(["How the ferries changed", "life on the islands"], 0, 9, 60, 60, left, size=48)
    check(title=title, other=slide("", 0, 9)[1])


def test_a_page_of_prose_has_no_title():
    check(other=rows(POINTS * 4, 0, 9, 40, 42, left, size=26))


def test_lines_that_come_and_go_in_a_terminal():
    texts = [f"step {word} is done." for word in "abcdefghijklmnopqrstuvwx"]
    check(
        other=[
            left(
                text, n // 12 * 9 + n % 12 / 2, n // 12 * 9 + 6.5 + n % 12 / 5, y=40 + 50 * (n % 12), size=24
            )
            for n, text in enumerate(texts)
        ]
    )


def test_tickers():
    items = ["Storm closes the road", "渡轮票价上涨", "Zoo gets pandas"]
    crawl = [
        moved(line(text, 4 * n, 4 * n + 9), (4 * n, 800, 0), (4 * n + 9, -800, 0))
        for n, text in enumerate(items)
    ]
    last = moved(line("Rain", 29.8, 30), (29.8, 660, 0), (30, 625, 0))
    other = moved(line("Wind", 24, 30), (24, 700, 0), (30, -360, 0))
    check(ticker=[*crawl, other, last], logo=[LOGO])


def roll(texts, place):
    return [
        moved(place(text, n, n + 9, y=360), (n, 0, 380), (n + 9, 0, -380)) for n, text in enumerate(texts)
    ]


@pytest.mark.parametrize("place", [line, left])
@pytest.mark.parametrize("texts", [NAMES, ["导演 王海", "摄影 李小梅", "录音 张建国"]])
def test_rolling_credits(place, texts):
    check(credits=roll(texts, place), subtitle=run(ENGLISH))


def test_prose_that_scrolls_is_no_credit():
    check(other=roll(POINTS * 2, left))


def test_a_list_that_stops_and_goes_is_no_credit():
    names = rows(NAMES, 0, 9, 300, 50, left)
    check(other=[moved(name, (0, 0, 0), (3, 0, 0), (4, 0, -250), (9, 0, -250)) for name in names])


@pytest.mark.parametrize(
    "page",
    [
        rows(NAMES, 1, 6, 120, 70),
        [line("Cast", 1, 6, y=70, size=50), *rows(NAMES, 1, 6, 160, 60)],
        rows(["Director", "Camera", "Sound", "Music"], 1, 6, 200, 60, left, x=300)
        + rows(NAMES[:4], 1, 6, 200, 60, left, x=700),
        rows(["导演 王海", "摄影 李小梅", "录音 张建国", "剪辑 刘洋", "美术 陈静"], 1, 6, 160, 60),
        rows(["Directed by", "Anna Berg"], 1, 4, 330, 50),
    ],
    ids=["names", "headed", "two columns", "Chinese", "one card"],
)
def test_still_credits(page):
    check(credits=page)


@pytest.mark.parametrize("place", [line, left])
def test_a_cue_taken_for_a_sign_is_given_back(place):
    cues = run(CHINESE, place=place)
    cues[1] = replace(cues[1], kind="scene")
    given = with_roles(cues, VideoInfo("clip.mp4", 30, 1280, 720))
    assert {(line.kind, line.role) for line in given} == {("graphics", "subtitle")}


@pytest.mark.parametrize(
    "sign",
    [
        line("安全出口", 14, 16, x=400),
        line("安全出口", 14, 16, y=635),
        line("安全出口", 14, 16, size=60),
        line("安全出口", 3, 9),
        line("安全出口", 200, 202),
        moved(line("安全出口", 14, 16), (14, 0, 0), (16, 30, 0)),
    ],
    ids=["aside", "higher", "larger", "behind the cues", "much later", "moving"],
)
def test_a_sign_near_the_subtitles_stays_a_sign(sign):
    check(210, subtitle=run(CHINESE), scene=[replace(sign, kind="scene")])
