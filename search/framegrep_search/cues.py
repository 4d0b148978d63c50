"""Group the lines that a viewer reads as one."""

from collections.abc import Iterable, Sequence

from framegrep_search.records import NO_BOX, Box, Line

TOGETHER = 0.6  # of the longer line's time
MAX_GAP = 1.0  # between rows, in line heights
MAX_SIZE_RATIO = 2.0
MAX_AT_ONCE = 100  # lines to look back over; they come in reading order, so a neighbour is never far


def cues(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines that show together, stacked or side by side: cues in order of start, each in reading order."""
    listed = list(lines)
    return [[listed[i] for i in cue] for cue in cue_positions(listed)]


def cue_positions(lines: Sequence[Line]) -> list[list[int]]:
    """The same cues, as positions in `lines`."""
    order = sorted(range(len(lines)), key=lambda i: lines[i].start)
    cue_of = {i: [i] for i in order}
    recent: list[int] = []
    for i in order:
        t = lines[i].start
        recent = [j for j in recent[-MAX_AT_ONCE:] if _still_open(lines[j], lines[cue_of[j][0]], t)]
        for j in recent:
            if cue_of[i] is not cue_of[j] and _belong_together(lines[j], lines[i]):
                older, newer = sorted((cue_of[j], cue_of[i]), key=lambda cue: lines[cue[0]].start)
                older.extend(newer)
                cue_of.update(dict.fromkeys(newer, older))
        recent.append(i)
    distinct = {id(cue): cue for cue in cue_of.values()}
    return [_reading_order(cue, lines) for cue in distinct.values()]


def _duration(line: Line) -> float:
    return line.end - line.start


def _still_open(line: Line, first: Line, t: float) -> bool:
    """In the picture, this goes by a cue's first line, or rolling credits would chain into an endless cue."""
    if line.source != "picture":
        return t <= line.end
    return t - first.start <= (1 - TOGETHER) * _duration(first)


def _rolls_up(earlier: Line, later: Line) -> bool:
    """Whether the later line of a subtitle file comes in under the earlier, and so goes on from it."""
    alike = earlier.source != "picture" and earlier.language == later.language
    return alike and earlier.start < later.start < earlier.end <= later.end


def _belong_together(earlier: Line, later: Line) -> bool:
    if (earlier.kind, earlier.source) != (later.kind, later.source):
        return False
    roles = {earlier.role, later.role}  # these may differ: one line of two is easily given the wrong one
    if roles & {"ticker", "clock"} or ("logo" in roles and len(roles) > 1):
        return False
    if NO_BOX in (earlier.box, later.box):
        same = (earlier.start, earlier.end, earlier.box) == (later.start, later.end, later.box)
        return same or _rolls_up(earlier, later)
    shared = min(earlier.end, later.end) - later.start
    if shared < TOGETHER * max(_duration(earlier), _duration(later)):
        return False
    t = later.start + shared / 2
    return _is_column(earlier) == _is_column(later) and _close(_as_row(earlier, t), _as_row(later, t))


def _is_column(line: Line) -> bool:
    x0, y0, x1, y1 = line.box
    return len(line.text) > 1 and y1 - y0 > 1.5 * (x1 - x0) and line.language in ("zh", "ja")


def _as_row(line: Line, t: float) -> Box:
    """The line's box, turned for a column: columns follow each other from right to left."""
    x0, y0, x1, y1 = line.box_at(t)
    return (y0, -x1, y1, -x0) if _is_column(line) else (x0, y0, x1, y1)


def _close(a: Box, b: Box) -> bool:
    low, high = sorted((a[3] - a[1], b[3] - b[1]))
    across = max(a[0], b[0]) - min(a[2], b[2])
    down = max(a[1], b[1]) - min(a[3], b[3])
    stacked = across < 0 and down <= MAX_GAP * high
    beside = down < -low / 2 and across <= 3 * high
    return high <= MAX_SIZE_RATIO * low and (stacked or beside)


def _reading_order(cue: list[int], lines: Sequence[Line]) -> list[int]:
    if len(cue) == 1 or lines[cue[0]].box == NO_BOX:
        return sorted(cue)
    t = max(lines[i].start for i in cue)
    boxes = {i: _as_row(lines[i], t) for i in cue}
    rows: list[list[int]] = []
    for i in sorted(cue, key=lambda i: boxes[i][1]):
        if rows and (boxes[i][1] + boxes[i][3]) / 2 < boxes[rows[-1][0]][3]:
            rows[-1].append(i)
        else:
            rows.append([i])
    way = -1 if lines[cue[0]].language in ("ar", "he") else 1
    return [i for row in rows for i in sorted(row, key=lambda i: way * boxes[i][0])]
