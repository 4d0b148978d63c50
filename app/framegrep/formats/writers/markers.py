"""Places to jump to: chapters for players, and markers for editors."""

from collections import defaultdict

from framegrep.formats.format import Format
from framegrep.formats.naming import as_path
from framegrep.formats.writers.common import Cue, one_line, player_cues, timestamp
from framegrep.formats.writers.subtitles import webvtt
from framegrep_search import timecode
from framegrep_search.records import Transcript

HEADINGS = ("title", "lower_third")
MARKED = ("subtitle", "lower_third", "ticker", "credits", "title", "other", "scene")  # no logos or clocks
MIN_CHAPTER = 2.0  # seconds; a title that is gone sooner was flicked past
OPENING = "Start"


def _chapters(transcript: Transcript) -> list[Cue]:
    """Chapters that cover the whole video. A heading shown twice in a row opens only one."""
    opened: list[Cue] = []
    for cue in player_cues(transcript):
        if opened and cue.start - opened[-1].start < MIN_CHAPTER:
            if opened[-1].end > cue.start:
                continue
            opened.pop()
        title = [" – ".join(cue.rows) if cue.first.role == "lower_third" else " ".join(cue.rows)]
        if not opened or opened[-1].rows != title:
            opened.append(cue._replace(rows=title))
    if not opened:
        return []
    if opened[0].start >= MIN_CHAPTER:
        opened.insert(0, opened[0]._replace(rows=[OPENING]))
    edges = [0, *(cue.start for cue in opened[1:]), transcript.video.offset + transcript.video.duration]
    return [cue._replace(start=edges[i], end=edges[i + 1]) for i, cue in enumerate(opened)]


def _chapter_track(transcript: Transcript) -> str:
    return webvtt(_chapters(transcript))


def _chapter_list(transcript: Transcript) -> str:
    return "".join(f"{timestamp(cue.start)[:-4]} {cue.rows[0]}\n" for cue in _chapters(transcript))


def _edl(transcript: Transcript) -> str:
    """CMX 3600 events one frame long, each with a marker as Resolve spells it and as Avid does."""
    video = transcript.video
    texts: dict[int, list[str]] = defaultdict(list)  # editors keep one marker for each frame
    for cue in player_cues(transcript):
        texts[timecode.frame_at(video, cue.start - video.offset)] += cue.rows
    counting = "DROP FRAME" if ";" in timecode.label(video, 0) else "NON-DROP FRAME"
    rows = [f"TITLE: {one_line(as_path(video.path).stem)}", f"FCM: {counting}", ""]
    for number, (frame, shown) in enumerate(texts.items(), 1):
        start, end = timecode.label(video, frame), timecode.label(video, frame + 1)
        text = " / ".join(shown).replace("|", "｜")
        rows += [
            f"{number:03}  001      V     C        {start} {end} {start} {end}",
            f" |C:ResolveColorBlue |M:{text} |D:1",
            f"* LOC: {start} BLUE    {text}",
            "",
        ]
    return "\r\n".join(rows) + "\r\n"


CHAPTERS = Format("Chapters as WebVTT", "chapters.vtt", "text/vtt", _chapter_track, roles=HEADINGS)
CHAPTER_LIST = Format("Chapters as a list", "chapters.txt", "text/plain", _chapter_list, roles=HEADINGS)
EDL = Format("EDL markers", "edl", "text/plain", _edl, roles=MARKED)
