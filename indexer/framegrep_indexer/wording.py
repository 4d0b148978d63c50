"""Gives drafts their final text, and drops those that are not text."""

import re
from dataclasses import replace

from framegrep_indexer.protocols import Reader
from framegrep_indexer.read.spelling import LEAST_BULK
from framegrep_indexer.track.drafts import Draft
from framegrep_search.language import language_of
from framegrep_search.records import Line

STROKES = re.compile("[1ilo一二三川丨口回田日目]")
BATCH = 64  # lines for each call of a second reader


class Wording:
    """Feed drafts, then flush. Without a second reader, the tracker's own readings stand."""

    def __init__(self, second: Reader | None) -> None:
        self._second = second
        self._waiting: list[Draft] = []
        self._lines: list[Line] = []
        self._slight: list[Line] = []  # read well, but too short to believe alone
        self.notes: list[str] = []

    def feed(self, draft: Draft) -> None:
        if self._second:
            self._waiting.append(draft)
        elif _is_credible(draft):
            self._lines.append(draft.line)
        elif draft.line.confidence >= 0.85:
            self._slight.append(draft.line)
        if len(self._waiting) >= BATCH:
            self._read_again()

    def flush(self) -> list[Line]:
        self._read_again()
        cues = [line for line in self._lines if line.kind == "graphics" and not line.path]
        brief = [
            replace(line, kind="graphics")
            for line in self._slight
            if any(_follows(line, cue) for cue in cues)
        ]
        return [replace(line, language=language_of(line.text)) for line in self._lines + brief]

    def _read_again(self) -> None:
        if self._second and self._waiting:
            readings = self._second.read([draft.crop for draft in self._waiting])
            for draft, (text, confidence) in zip(self._waiting, readings, strict=True):
                if text and confidence >= 0.3:
                    self._lines.append(replace(draft.line, text=text, confidence=confidence))
        self._waiting = []


def _follows(line: Line, cue: Line) -> bool:
    """Whether the line takes the place that a cue has just left, or is about to take."""
    (left, top, right, bottom), (x0, y0, x1, y1) = line.box, cue.box
    near = 0.3 * (y1 - y0)
    aligned = min(abs(left + right - x0 - x1) / 2, abs(left - x0)) < 2 * near
    apart = max(cue.start - line.end, line.start - cue.end)
    return (
        -0.01 < apart < 10 and aligned and abs(top - y0) < near and abs(bottom - y1) < near and not line.path
    )


def _is_credible(draft: Draft) -> bool:
    """Poles, windows and fences read as a letter or two, or as a row of like strokes."""
    line, letters = draft.line, draft.spelling.letters[0]
    strokes = len(STROKES.findall(letters)) >= 0.8 * len(letters)
    if draft.spelling.bulk >= LEAST_BULK and not strokes:
        return line.confidence >= 0.75
    if line.kind == "graphics":
        return draft.vouched and line.confidence >= 0.9
    return draft.vouched and len(letters) > 1 and not strokes and line.confidence >= 0.98
