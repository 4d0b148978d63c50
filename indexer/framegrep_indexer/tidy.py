"""Mends what tracking leaves: pieces of one line, and a sign that was lost and found again."""

from dataclasses import replace

from rapidfuzz import fuzz

from framegrep_indexer import geometry
from framegrep_indexer.classify.roles.phrasing import letters
from framegrep_search.records import Line, Waypoint

SIGN_LOST = 2.0  # seconds for which a sign may be hidden or blurred and still be one line
CLEAR = 0.995  # two readings this confident differ because the words do
GLIMPSE = 0.09  # seconds
LASTING = 8.0  # seconds; longer than a cue, so a logo that the picture behind can hide for a moment
FLEETING = 0.15  # seconds; too brief for a cue, so a glimpse of one as it fades or slides
TOUCHING = 0.002  # seconds


def tidy(lines: list[Line], start: float, end: float) -> list[Line]:
    kept: list[Line] = []
    recent: list[int] = []
    for line in sorted(lines, key=lambda line: (line.start, -line.end)):
        recent = [number for number in recent if kept[number].end >= line.start - SIGN_LOST]
        match = next((number for number in reversed(recent) if _is_one_line(kept[number], line)), None)
        if match is None:
            recent.append(len(kept))
            kept.append(line)
        else:
            kept[match] = fuse(kept[match], line)
    return [_rounded(line, start, end) for line in kept if _counts(line, start, end)]


def _counts(line: Line, start: float, end: float) -> bool:
    """A glimpse is a scrap of something passing, unless the stretch's own ends cut it short."""
    seen = min(line.end, end) - max(line.start, start)
    cut_short = line.start <= start or line.end >= end
    return seen > (0 if cut_short else GLIMPSE if line.confidence > 0.95 else 2.5 * GLIMPSE)


def fuse(earlier: Line, later: Line) -> Line:
    """One line for the time of both, in the words of the one that was read better."""
    best = max(earlier, later, key=_merit)
    longer = max(earlier, later, key=lambda line: line.end - line.start)
    path: tuple[Waypoint, ...] = ()
    if earlier.path or later.path or geometry.shared(earlier.box, later.box) < 0.7:
        path = _waypoints(earlier)
        path += tuple(point for point in _waypoints(later) if point.t > path[-1].t)
    start, end = min(earlier.start, later.start), max(earlier.end, later.end)
    return replace(best, start=start, end=end, kind=longer.kind, path=path)


def _waypoints(line: Line) -> tuple[Waypoint, ...]:
    return line.path or (Waypoint(line.start, line.box), Waypoint(line.end, line.box))


def _merit(line: Line) -> float:
    return len(letters(line.text)) * line.confidence**8 * (line.end - line.start) ** 0.2


def _is_one_line(earlier: Line, later: Line) -> bool:
    if later.start < earlier.end - 0.1:
        return _is_piece(earlier, later)
    if earlier.path or later.path or "scene" in (earlier.kind, later.kind):
        return _is_found_again(earlier, later)
    return _flickers(earlier, later)


def _is_piece(earlier: Line, later: Line) -> bool:
    """They show together, one within the other."""
    t = (later.start + min(earlier.end, later.end)) / 2
    inside = geometry.shared(earlier.box_at(t), later.box_at(t)) > 0.6
    return inside and fuzz.partial_ratio(letters(earlier.text), letters(later.text)) >= 65


def _flickers(earlier: Line, later: Line) -> bool:
    """For graphics that stand still. After any gap, the same words are a cue said twice, unless a logo's."""
    ours, theirs = letters(earlier.text), letters(later.text)
    shorter, longer = sorted(line.end - line.start for line in (earlier, later))
    fleeting = shorter < FLEETING
    alike = ours == theirs or (fleeting and fuzz.partial_ratio(ours, theirs) >= 70)
    allowed = SIGN_LOST if longer > LASTING else 0.1 if fleeting else TOUCHING
    return alike and later.start - earlier.end < allowed and geometry.shared(earlier.box, later.box) > 0.7


def _is_found_again(earlier: Line, later: Line) -> bool:
    gap = later.start - earlier.end
    x0, y0, x1, y1 = earlier.box_at(earlier.end)
    box = later.box_at(later.start)
    reach = (1 + 3 * gap) * max(y1 - y0, box[3] - box[1]) if earlier.path or later.path else 0
    if geometry.shared((x0 - reach, y0 - reach, x1 + reach, y1 + reach), box) <= 0.3:
        return False
    shorter, longer = sorted((letters(earlier.text), letters(later.text)), key=len)
    within = len(shorter) > 1 and shorter in longer
    if earlier.kind == later.kind == "graphics":
        return within and gap < 0.5
    misread = min(earlier.confidence, later.confidence) < CLEAR and fuzz.ratio(shorter, longer) >= 70
    return within or misread


def _rounded(line: Line, start: float, end: float) -> Line:
    path = tuple(Waypoint(round(t, 3), box) for t, box in line.path)
    times = round(max(line.start, start), 3), round(min(line.end, end), 3)
    return replace(line, start=times[0], end=times[1], confidence=round(line.confidence, 3), path=path)
