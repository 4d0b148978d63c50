"""Lines as measured in the picture, and the company that they keep.

A card is the lines that leave the screen together. A block is a card's lines that touch, such as the rows of
one cue. A slot is the lines that take one place in turn.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import median

from framegrep_indexer.classify.roles import phrasing
from framegrep_search.records import Line, Role, VideoInfo

CENTRED = 0.03  # of the width
LOW = 0.6  # of the height; lower thirds and most subtitles lie below
MARGIN = 0.25  # of the height, at the top and at the bottom
TOGETHER = 0.35  # seconds
NEARBY = 90.0  # seconds within which lines bear on each other
NEIGHBOURS = 6  # lines before a line, and after it, that bear on it
BANDS = 30  # into which the height is cut, to look slots up
OPEN_SLOTS = 8  # in each band


class Seen:
    """A line, with its edges in shares of the picture and its size in shares of the shorter side."""

    def __init__(self, line: Line, video: VideoInfo) -> None:
        self.line, self.text, self.duration = line, line.text, line.end - line.start
        x0, y0, x1, y1 = line.box
        self.left, self.right = x0 / video.width, x1 / video.width
        self.top, self.bottom = y0 / video.height, y1 / video.height
        self.upright = y1 - y0 > 1.5 * (x1 - x0) and len(line.text) > 2
        self.height = max(1, x1 - x0 if self.upright else y1 - y0)  # pixels
        self.size = _type_size(line, self.height) / min(video.width, video.height)
        self.centred = is_centred([self])
        self.low = self.top > LOW
        self.cornered = (self.right < 0.45 or self.left > 0.55) and (
            self.bottom < MARGIN or self.top > 1 - MARGIN
        )
        self.letters = phrasing.letters(line.text)
        self.spoken, self.named = phrasing.is_speech(line.text), phrasing.is_name(line.text)
        self.slot: Sequence[Seen] = (self,)  # the nearest in time, itself among them
        self.paged = False  # it leaves with a page of text
        self.role: Role | None = None


def _type_size(line: Line, height: int) -> float:
    """A box's height swings with the letters' tails, so the width of its characters has a say."""
    ems = phrasing.ems(line.text)
    length = max(line.box[2] - line.box[0], line.box[3] - line.box[1])
    return math.sqrt(height * 1.2 * length / ems) if ems > 2 and not line.quad else height


def is_centred(block: Sequence[Seen]) -> bool:
    return abs(min(s.left for s in block) + max(s.right for s in block) - 1) < 2 * CENTRED


def most(flags: Iterable[object]) -> bool:
    votes = [bool(flag) for flag in flags]
    return 2 * sum(votes) > len(votes)


def usual_size(lines: Iterable[Seen]) -> float:
    return median(seen.size for seen in lines)


def are_one_size(a: Seen, b: Seen, ratio: float) -> bool:
    return max(a.size, b.size) < ratio * min(a.size, b.size)


def are_level(a: Seen, b: Seen, heights: float = 0.45) -> bool:
    return abs(a.line.box[1] + a.line.box[3] - b.line.box[1] - b.line.box[3]) < 2 * heights * a.height


def are_aligned(a: Seen, b: Seen, heights: float = 1.0) -> bool:
    """By their left ends, their right ends or their middles."""
    left, right = a.line.box[0] - b.line.box[0], a.line.box[2] - b.line.box[2]
    return min(abs(left), abs(right), abs(left + right) / 2) < heights * a.height


def are_side_by_side(a: Seen, b: Seen) -> bool:
    return (are_level(a, b) or are_level(b, a)) and _gap(a, b, axis=0) < 3.5 * max(a.height, b.height)


def _gap(a: Seen, b: Seen, axis: int) -> int:
    return max(a.line.box[axis] - b.line.box[axis + 2], b.line.box[axis] - a.line.box[axis + 2])


def neighbours(lines: Sequence[Seen], at: int, t: float) -> list[Seen]:
    """Of lines in order of start, those around an index and near a time."""
    around = lines[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1]
    return [seen for seen in around if seen.line.start - NEARBY < t < seen.line.end + NEARBY]


def with_neighbours(lines: Sequence[Seen]) -> Iterator[tuple[Seen, list[Seen]]]:
    return ((seen, neighbours(lines, at, seen.line.start)) for at, seen in enumerate(lines))


def grouped(lines: Iterable[Seen], key: Callable[[Seen], object]) -> list[list[Seen]]:
    groups = defaultdict(list)
    for seen in lines:
        groups[key(seen)].append(seen)
    return list(groups.values())


def cards(lines: Iterable[Seen]) -> list[list[Seen]]:
    """By their ends, since a slide is often built up line by line. Each is in order from the top."""
    found: list[list[Seen]] = []
    for seen in sorted(lines, key=lambda seen: seen.line.end):
        if not found or seen.line.end - found[-1][0].line.end >= min(TOGETHER, seen.duration / 2):
            found.append([])
        found[-1].append(seen)
    return [sorted(card, key=lambda seen: seen.top) for card in found]


def blocks(card: Iterable[Seen]) -> list[list[Seen]]:
    found: list[list[Seen]] = []
    for seen in card:
        touched = [block for block in found if any(_touch(seen, other) for other in block)]
        found = [block for block in found if block not in touched]
        found.append([*(other for block in touched for other in block), seen])
    return found


def _touch(a: Seen, b: Seen) -> bool:
    stacked = _gap(a, b, axis=1) < 0.8 * max(a.height, b.height) and are_aligned(a, b)
    return stacked or (are_side_by_side(a, b) and abs(a.line.start - b.line.start) < TOGETHER)


def find_slots(lines: Iterable[Seen]) -> None:
    """The lines must be in order of start."""
    slots: list[list[Seen]] = []
    recent: dict[int, list[list[Seen]]] = defaultdict(list)
    for seen in lines:
        band = round((seen.top + seen.bottom) / 2 * BANDS)
        fitting = [slot for n in (band - 1, band, band + 1) for slot in recent[n] if _follows(seen, slot[-1])]
        if not fitting:
            slots.append([])
        slot = max(fitting, key=len, default=slots[-1])
        slot.append(seen)
        recent[band] = [*(other for other in recent[band] if other is not slot), slot][-OPEN_SLOTS:]
    for slot in slots:
        for seen, near in with_neighbours(slot):
            seen.slot = near


def _follows(seen: Seen, last: Seen) -> bool:
    return are_level(seen, last) and are_aligned(seen, last) and are_one_size(seen, last, 1.6)
