"""Gives drafts their final text, and drops those that are not text."""

from dataclasses import replace

from framegrep_indexer.protocols import Reader
from framegrep_indexer.track.drafts import Draft
from framegrep_search.language import language_of
from framegrep_search.records import Line

BATCH = 64  # lines for each call of a second reader


class Wording:
    """Feed drafts, then flush. Without a second reader, the tracker's own readings stand."""

    def __init__(self, second: Reader | None) -> None:
        self._second = second
        self._waiting: list[Draft] = []
        self._lines: list[Line] = []
        self.notes: list[str] = []

    def feed(self, draft: Draft) -> None:
        if self._second:
            self._waiting.append(draft)
        elif _is_credible(draft.line):
            self._lines.append(draft.line)
        if len(self._waiting) >= BATCH:
            self._read_again()

    def flush(self) -> list[Line]:
        self._read_again()
        return [replace(line, language=language_of(line.text)) for line in self._lines]

    def _read_again(self) -> None:
        if self._second and self._waiting:
            readings = self._second.read([draft.crop for draft in self._waiting])
            for draft, (text, confidence) in zip(self._waiting, readings, strict=True):
                if text and confidence >= 0.3:
                    self._lines.append(replace(draft.line, text=text, confidence=confidence))
        self._waiting = []


def _is_credible(line: Line) -> bool:
    letters = sum(map(str.isalnum, line.text))
    return line.confidence >= (0.9 if letters < 3 else 0.75)
