"""Lines as the pages show them: the moment that stands for each, and the rows of a transcript."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from framegrep.catalogue.lines import StoredLine
from framegrep_search.hits import Hit
from framegrep_search.records import Line

SETTLE_SECONDS = 2.0  # by then a line has faded in, or been typed out
CLOCK_PAUSE = 5.0  # seconds; a clock that is away for longer starts a new row


@dataclass(slots=True)
class Row:
    stored: StoredLine
    last: Line  # another line only for a clock, whose values share one row
    pieces: list[tuple[str, bool]]  # the text, cut where it is highlighted
    values: int = 1

    @property
    def data(self) -> dict[str, Any]:
        """What the page's script draws and edits."""
        stored = self.stored
        facts = {"id": stored.id, "hidden": stored.hidden, "corrected": stored.correction is not None}
        return stored.line.to_dict() | facts | {"end": self.last.end}


def moment_of(line: Line) -> float:
    """When a line is best seen. One that moves is most nearly whole halfway."""
    half = (line.end - line.start) / 2
    return round(line.start + (half if line.path else min(half, SETTLE_SECONDS)), 3)


def appearances(hits: Iterable[Hit]) -> list[Hit]:
    """In order of time, with the repeats that a hit stands for spelt out. Each is taken to last as long."""
    found = [
        replace(hit, line=replace(hit.line, start=t, end=t + hit.line.end - hit.line.start))
        for hit in hits
        for t in {hit.line.start, *hit.also_at}
    ]
    return sorted(found, key=lambda hit: hit.line.start)


def rows(lines: Iterable[StoredLine], hits: Iterable[Hit], fold: bool = True) -> Iterator[Row]:
    """A row is complete only when all have been made."""
    clocks: list[Row] = []
    for stored, showing in _with_hits(lines, hits):
        line = stored.line
        row = Row(stored, line, _pieces(line, [] if stored.hidden else showing))
        if fold and line.role == "clock" and not stored.hidden and not any(lit for _, lit in row.pieces):
            clocks = [clock for clock in clocks if line.start - clock.last.end <= CLOCK_PAUSE]
            if same := next((clock for clock in clocks if _overlap(clock.last, line)), None):
                same.last, same.values = line, same.values + 1
                continue
            clocks.append(row)
        yield row


def _with_hits(lines: Iterable[StoredLine], hits: Iterable[Hit]) -> Iterator[tuple[StoredLine, list[Hit]]]:
    """Each line, with the hits that show as it begins, or just after."""
    coming, showing = deque(appearances(hits)), []
    for stored in lines:
        line = stored.line
        while coming and coming[0].line.start < min(line.end, line.start + SETTLE_SECONDS):
            showing.append(coming.popleft())
        showing = [hit for hit in showing if hit.line.end > line.start]
        yield stored, showing


def _pieces(line: Line, hits: list[Hit]) -> list[tuple[str, bool]]:
    """A hit may span the lines of a cue, and then lights its own part of each."""
    for hit in hits:
        if line.text == hit.line.text or (line.text in hit.line.text and _overlap(line, hit.line)):
            at = hit.line.text.find(line.text)
            parts = ((max(a - at, 0), min(b - at, len(line.text))) for a, b in hit.highlights)
            return replace(hit, line=line, highlights=tuple((a, b) for a, b in parts if a < b)).pieces()
    return [(line.text, False)]


def _overlap(a: Line, b: Line) -> bool:
    return all(a.box[axis] <= b.box[axis + 2] and b.box[axis] <= a.box[axis + 2] for axis in (0, 1))
