"""A reading that knows where each character is and how sure it is, and how two of them compare."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

LEAST_BULK = 3  # a texture can be read, with confidence, as less
SURE = 0.8  # a character read with less may well be another
STROKES = re.compile("[1ilo一二三川丨口回田日目]")
FOREIGN = "ᚠ"  # a letter that stands for ink in a script that the recogniser lacks


@dataclass(frozen=True)
class Spelling:
    text: str
    scores: NDArray[Any]  # for each character, 0 to 1
    places: NDArray[Any]  # of each character's middle, in picture heights from the picture's left edge
    imprint: NDArray[Any] | None = None  # of a whole foreign reading: the recogniser's features at each step

    def __getitem__(self, part: slice) -> "Spelling":
        return Spelling(self.text[part], self.scores[part], self.places[part])

    def __add__(self, other: "Spelling") -> "Spelling":
        return Spelling(
            self.text + other.text, np.r_[self.scores, other.scores], np.r_[self.places, other.places]
        )

    @property
    def confidence(self) -> float:
        _, scores = self.letters
        return sum(scores) / len(scores) if scores else 0.0

    @cached_property
    def letters(self) -> tuple[str, list[float]]:
        """Letters and digits, folded: readings of one picture often differ in case, spaces and stops."""
        kept = [
            (char, score)
            for char, score in zip(self.text, self.scores.tolist(), strict=True)
            if char.isalnum()
        ]
        return "".join(unicodedata.normalize("NFKC", char).lower()[0] for char, _ in kept), [
            s for _, s in kept
        ]

    @property
    def certain(self) -> bool:
        """There is nothing to gain by reading again."""
        return self.confidence >= 0.97 and min(self.letters[1]) >= 0.88

    @property
    def bulk(self) -> int:
        """How much text it is. A Han character says as much as two letters."""
        return sum(1 + (char > "\u2e80") for char in self.letters[0])

    @property
    def textured(self) -> bool:
        """So plainly no text that a better box or another reading would be wasted on it."""
        return self.confidence < 0.85 and is_strokes(self.letters[0], 0.6)

    @property
    def foreign(self) -> float:
        """The share of its letters that only mark another script."""
        return self.text.count(FOREIGN) / max(1, len(self.letters[0]))

    @property
    def merit(self) -> float:
        """Rises with each letter that is read well and falls with each guess."""
        return sum(score**2 - 0.4 for score in self.letters[1])

    def strip(self, characters: str = " ") -> "Spelling":
        return self[len(self.text) - len(self.text.lstrip(characters)) : len(self.text.rstrip(characters))]

    def resembles(self, other: "Spelling") -> bool:
        """Alike enough to be one sign, blurred or partly hidden."""
        a, b = self.letters[0], other.letters[0]
        return fuzz.ratio(a, b) >= 60 or (min(len(a), len(b)) >= 3 and fuzz.partial_ratio(a, b) >= 80)

    def agrees(self, other: "Spelling") -> bool:
        """The same, but for characters that either reading doubts."""
        if self.imprint is not None and other.imprint is not None:
            return _worst_match(self.imprint, other.imprint) > 0.5
        (a, ours), (b, theirs) = self.letters, other.letters
        for edit in Levenshtein.editops(a, b):
            left = ours[edit.src_pos] if edit.tag != "insert" else 1.0
            right = theirs[edit.dest_pos] if edit.tag != "delete" else 1.0
            if min(left, right) >= SURE:
                return False
        return fuzz.ratio(a, b) >= 50

    def extends(self, other: "Spelling") -> bool:
        """It holds the other's text and more. The other's last character may have been half drawn."""
        long, short = self.letters[0], other.letters[0]
        more = len(self.text.replace(" ", "")) > len(other.text.replace(" ", ""))
        return more and (short in long or (len(long) > len(short) and fuzz.partial_ratio(short, long) >= 80))


def is_strokes(letters: str, share: float = 0.8) -> bool:
    """Poles, windows and fences read as a row of like strokes."""
    return len(STROKES.findall(letters)) >= share * len(letters)


def _worst_match(ours: NDArray[Any], theirs: NDArray[Any]) -> float:
    """The correlation of two imprints at the character where they differ most."""
    a, b = (rows - rows.mean(axis=0) for rows in (ours, theirs))
    alike = a @ b.T / (np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1)) + 1e-6)
    near = np.abs(np.arange(len(a))[:, None] - np.linspace(0, len(a) - 1, len(b))) <= 3
    best = alike.max(axis=1, where=near, initial=0)[2:-2]  # the ends hold only the margins
    return float(np.convolve(best, np.ones(3) / 3, "valid").min())
