"""A video's lines, and people's corrections, which outlive any one reading."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any, Self

from sqlalchemy import Connection, func, select

from framegrep.catalogue import videos
from framegrep.catalogue.database import AnyRow
from framegrep.catalogue.schema import lines
from framegrep_search.language import language_of
from framegrep_search.records import NO_BOX, Box, Line, Source

DOUBTFUL = 0.85  # a line read with less confidence is worth a look


@dataclass(frozen=True, slots=True)
class StoredLine:
    id: int
    video_id: int
    line: Line  # as corrected
    original: Line
    correction: dict[str, Any] | None  # any of text, kind, role and hidden; empty if it was found right

    @property
    def hidden(self) -> bool:
        return bool(self.correction and self.correction.get("hidden"))

    @classmethod
    def from_row(cls, row: AnyRow) -> Self:
        line = original = Line.from_dict(row.line)
        if row.correction:
            line = replace(
                line, **{name: value for name, value in row.correction.items() if name != "hidden"}
            )
            if "text" in row.correction:
                line = replace(line, language=language_of(line.text), confidence=1.0)
        return cls(row.id, row.video_id, line, original, row.correction)

    def to_dict(self) -> dict[str, Any]:
        facts = {"id": self.id, "video_id": self.video_id, "hidden": self.hidden}
        return facts | self.line.to_dict() | {"correction": self.correction, "read_as": self.original.text}


def of(db: Connection, video_id: int) -> list[StoredLine]:
    """In order of start, then reading order."""
    rows = db.execute(select(lines).where(lines.c.video_id == video_id).order_by(lines.c.id))
    return sorted(map(StoredLine.from_row, rows), key=lambda stored: stored.line.start)


def doubt(line: Line, correction: dict[str, Any] | None) -> float | None:
    return line.confidence if correction is None and line.confidence < DOUBTFUL else None


def replace_lines(
    db: Connection, video_id: int, sources: Collection[Source], new: list[Line], **values: Any
) -> None:
    """Replace the lines from these sources, and set other values of the video."""
    these = lines.c.video_id == video_id, lines.c.source.in_(sources)
    corrected = map(
        StoredLine.from_row, db.execute(select(lines).where(*these, lines.c.correction.is_not(None)))
    )
    rows = [
        {"source": line.source, "line": line.to_dict(), "correction": fix, "doubt": doubt(line, fix)}
        for line, fix in carry_over(corrected, new)
    ]
    db.execute(lines.delete().where(*these))
    if rows:
        db.execute(lines.insert().values(video_id=video_id), rows)
    count = select(func.count()).where(lines.c.video_id == video_id).scalar_subquery()
    videos.change(db, video_id, line_count=count, **values)


def carry_over(corrected: Iterable[StoredLine], new: list[Line]) -> list[tuple[Line, dict[str, Any] | None]]:
    """Give each correction to the new line that is the same appearance.

    A corrected line that this reading missed is kept, since a person has seen it in the picture.
    """
    fixes: dict[int, dict[str, Any] | None] = {}
    kept = []
    for old in corrected:
        scores = {n: _likeness(old, line) for n, line in enumerate(new) if _overlap(old.original, line)}
        best = max(scores.keys() - fixes.keys(), key=scores.__getitem__, default=None)
        if best is not None and scores[best]:
            fixes[best] = old.correction or {"text": old.line.text}  # what was found right stays as it was
        elif old.original.source == "picture":
            kept.append((old.original, old.correction))
    return [(line, fixes.get(n)) for n, line in enumerate(new)] + kept


def _overlap(a: Line, b: Line) -> bool:
    shared = min(a.end, b.end) - max(a.start, b.start)
    return a.source == b.source and shared >= min(a.end - a.start, b.end - b.start) / 2


def _likeness(old: StoredLine, new: Line) -> float:
    """0 for another line. In the picture a line is known by its place; elsewhere only by its exact text."""
    if NO_BOX in (old.original.box, new.box):
        return float(new.text == old.original.text)
    t = (max(old.original.start, new.start) + min(old.original.end, new.end)) / 2
    place = _shared_area(old.original.box_at(t), new.box_at(t))
    text = max(SequenceMatcher(None, known.text, new.text).ratio() for known in (old.original, old.line))
    return place + text if place >= 0.5 or (place > 0 and text >= 0.8) else 0.0


def _shared_area(a: Box, b: Box) -> float:
    """As a share of the larger box."""
    width, height = min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])
    larger = max((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in (a, b))
    return width * height / larger if width > 0 and height > 0 else 0.0
