"""What each graphics line is for, judged by its place, its motion and the company it keeps."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import median

from framegrep_indexer import geometry
from framegrep_search.records import Line, Role, VideoInfo

TIME = re.compile(r"\d{1,2}\s?[:：]\s?\d\d")
SENTENCE = re.compile(r"[.?!…。？！，]\W*$|^\W*[a-z]|\b(?!and|for|the)[a-z]{3,}\b|[我你他她的了吗呢吧是不]")
CENTRED = 0.03  # of the width
LOW = 0.6  # of the height; lower thirds lie below
LONGEST_CUE = 12.0  # seconds
PAGE = 5  # lines that come together and make a page, not a caption
NEARBY = 60.0  # seconds in which lines in the same place bear on each other


@dataclass
class Seen:
    """A line, measured in shares of the picture, with its company."""

    line: Line
    left: float
    top: float
    right: float
    bottom: float
    size: float  # its height, as a share of the picture's shorter side
    fellows: list["Seen"] = field(default_factory=list)  # that come and go with it, itself among them
    slot: list["Seen"] = field(default_factory=list)  # that take its place at other times, itself among them
    airtime: float = 0.0  # of its words in the whole video

    @property
    def duration(self) -> float:
        return self.line.end - self.line.start

    @property
    def centred(self) -> bool:
        return abs(self.left + self.right - 1) < 2 * CENTRED


def with_roles(lines: list[Line], video: VideoInfo) -> list[Line]:
    graphics = [_measure(line, video) for line in lines if line.kind == "graphics"]
    graphics.sort(key=lambda seen: seen.line.start)
    _introduce(graphics)
    length = max((line.end for line in lines), default=0) - min((line.start for line in lines), default=0)
    given = [replace(seen.line, role=_role(seen, video, length)) for seen in graphics]
    return given + [replace(line, role=None) for line in lines if line.kind == "scene"]


def _measure(line: Line, video: VideoInfo) -> Seen:
    x0, y0, x1, y1 = line.box
    size = (min(x1 - x0, y1 - y0) if len(line.text) > 1 else y1 - y0) / min(video.width, video.height)
    return Seen(line, x0 / video.width, y0 / video.height, x1 / video.width, y1 / video.height, size)


def _introduce(graphics: list[Seen]) -> None:
    starts = [seen.line.start for seen in graphics]
    airtime: dict[str, float] = defaultdict(float)
    rows: dict[int, list[Seen]] = defaultdict(list)
    for seen in graphics:
        airtime[_words(seen)] += seen.duration
        rows[round(seen.bottom * 40)].append(seen)
    for seen in graphics:
        seen.airtime = airtime[_words(seen)]
        near = graphics[
            bisect_left(starts, seen.line.start - 0.6) : bisect_right(starts, seen.line.start + 0.6)
        ]
        seen.fellows = [
            other for other in near if abs(other.line.end - seen.line.end) < min(0.6, seen.duration / 2)
        ]
        row = round(seen.bottom * 40)
        around = [other for n in (row - 1, row, row + 1) for other in _around(rows[n], seen.line.start)]
        seen.slot = sorted(
            (o for o in around if o is seen or _share_slot(seen, o)), key=lambda o: o.line.start
        )


def _around(row: list[Seen], t: float) -> list[Seen]:
    at = bisect_left(row, t, key=lambda seen: seen.line.start)
    return [seen for seen in row[max(0, at - 12) : at + 12] if abs(seen.line.start - t) < NEARBY]


def _words(seen: Seen) -> str:
    return "".join(filter(str.isalnum, seen.line.text)).casefold()


def _share_slot(a: Seen, b: Seen) -> bool:
    level = abs(a.line.box[3] - b.line.box[3]) < 0.45 * (a.line.box[3] - a.line.box[1])
    return (
        level and 0.65 < a.size / max(b.size, 1e-6) < 1.55 and geometry.shared(a.line.box, b.line.box) > 0.3
    )


def _role(seen: Seen, video: VideoInfo, length: float) -> Role:
    if moving := _moving_role(seen, video):
        return moving
    if _is_clock(seen):
        return "clock"
    if len(seen.fellows) >= PAGE and sum(_is_aligned(seen, other) for other in seen.fellows) >= PAGE - 1:
        return "title" if _heads(seen) else "other"
    if _is_logo(seen, length):
        return "logo"
    if _is_subtitle(seen):
        return "subtitle"
    if len(seen.fellows) >= 3 and seen.fellows and min(other.top for other in seen.fellows) < LOW - 0.2:
        return "title" if _heads(seen) else "other"
    if seen.top > LOW and seen.size > 0.025:
        return "lower_third"
    return "title" if seen.size > 0.07 or (seen.centred and seen.size > 0.04) else "other"


def _moving_role(seen: Seen, video: VideoInfo) -> Role | None:
    path = seen.line.path
    if not path:
        return None
    height = seen.size * min(video.width, video.height)
    steps = [(b.t - a.t, b.box[0] - a.box[0], b.box[1] - a.box[1]) for a, b in pairwise(path)]
    moving = [(dt, dx, dy) for dt, dx, dy in steps if abs(dx) + abs(dy) > 0.15 * height * dt]
    if sum(dt for dt, _, _ in moving) < 0.7 * seen.duration or seen.duration < 1:
        scrolled = abs(path[-1].box[1] - path[0].box[1]) > 4 * height
        return "other" if scrolled else None  # else it only slid into place, or rolled up a row
    across, down = abs(sum(dx for _, dx, _ in moving)), abs(sum(dy for _, _, dy in moving))
    if across > max(8 * down, height * seen.duration) and down < height:
        return "ticker"
    if down > max(8 * across, height):
        return "credits"
    return "logo" if seen.airtime > 3 else "title"


def _is_clock(seen: Seen) -> bool:
    text = seen.line.text
    digits = sum(map(str.isdigit, text))
    if not digits:
        return False
    pattern = re.sub(r"\d+", "0", _words(seen))
    values = {_words(other) for other in seen.slot if re.sub(r"\d+", "0", _words(other)) == pattern}
    numeric = digits >= sum(map(str.isalpha, text))
    if TIME.search(text) and numeric:
        return len(values) > 1 or not seen.centred
    return len(values) >= (3 if numeric else 5)


def _is_aligned(a: Seen, b: Seen) -> bool:
    return a.left < b.right and b.left < a.right


def _heads(seen: Seen) -> bool:
    """It is the largest line of its page, and near the top of it."""
    others = [other for other in seen.fellows if other is not seen]
    above = sum(other.bottom < seen.top for other in others)
    return (
        above <= 1
        and seen.size >= max(o.size for o in others)
        and seen.size > 1.1 * median(o.size for o in others)
    )


def _is_logo(seen: Seen, length: float) -> bool:
    marginal = (seen.right < 0.45 or seen.left > 0.55) and (seen.bottom < 0.25 or seen.top > 0.75)
    if marginal and seen.airtime >= min(30, max(2, 0.7 * length)) and seen.right - seen.left < 0.4:
        return seen.bottom < 0.25 or seen.airtime > 10
    return seen.airtime >= max(20, 0.8 * length) and seen.size < 0.08 and len(seen.fellows) < 3


def _is_subtitle(seen: Seen) -> bool:
    if seen.duration > LONGEST_CUE or seen.size > 0.16 or _is_name_plate(seen):
        return False
    cues = [other for other in seen.slot if other.duration <= LONGEST_CUE]
    texts = len({_words(other) for other in cues})
    spoken = 2 * sum(bool(SENTENCE.search(other.line.text)) for other in cues) >= len(cues)
    if 2 * sum(other.centred for other in cues) > len(cues) and abs(seen.left + seen.right - 1) < 0.2:
        return seen.top > LOW or texts >= 3 or (texts == 2 and spoken) or _above_a_subtitle(seen)
    brisk = 2 * sum(b.line.start - a.line.end < 0.6 for a, b in pairwise(cues)) >= len(cues)
    return texts >= 3 and spoken and (brisk or seen.top > LOW) and median(o.duration for o in cues) < 4


def _above_a_subtitle(seen: Seen) -> bool:
    return any(
        -seen.size / 2 < other.top - seen.bottom < seen.size and other.centred and _is_subtitle(other)
        for other in seen.fellows
        if other.top > seen.top
    )


def _is_name_plate(seen: Seen) -> bool:
    """A name over a smaller title. The two rows of a subtitle are of one size, or in two languages."""
    pair = sorted((o for o in seen.fellows if _is_aligned(seen, o) and o.top > LOW), key=lambda o: o.top)
    if len(pair) != 2 or pair[0].line.language != pair[1].line.language:
        return False
    return pair[0].size > 1.15 * pair[1].size and not SENTENCE.search(pair[0].line.text)
