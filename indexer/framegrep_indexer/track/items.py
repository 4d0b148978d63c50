"""The separate lines within one reading: a ticker's items, or words with wide gaps between them."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from framegrep_indexer.protocols import Picture
from framegrep_indexer.read.spelling import Spelling

GAP = 3.3  # steps from one character to the next at which a line ends: two characters' room, and a little
TICKER_GAP = 2.5
LEAST_GAP = 1.4  # heights, between Latin letters, whose widths vary
SEPARATOR = re.compile(r"[•●◆◇■□▪★☆►▶|丨｜]+|(?<= )·|·(?= )|(?<= )[*+/]+(?= )")
LETTER = 0.6  # heights from a character's middle within which its ink ends
MARGIN = 0.1  # heights


class Item(NamedTuple):
    spelling: Spelling
    left: float  # in heights from the picture's left edge
    right: float

    def cut(self, picture: Picture) -> Picture:
        left, right = ((self.left - 2 * MARGIN) * len(picture), (self.right + 2 * MARGIN) * len(picture))
        return picture[:, max(0, round(left)) : round(right)]


def items(picture: Picture, spelling: Spelling, ticker: bool = False) -> list[Item]:
    if ticker:
        spelling = replace(spelling, text=SEPARATOR.sub(lambda match: "\n" * len(match[0]), spelling.text))
    cuts = sorted({0, *_gaps(spelling, TICKER_GAP if ticker else GAP), len(spelling.text)})
    parts = [spelling[a:b].strip(" ·\n") for a, b in pairwise(cuts)]
    return [Item(part, *_ink(picture, part)) for part in parts if part.text]


def _gaps(spelling: Spelling, steps_apart: float) -> list[int]:
    inked = [number for number, char in enumerate(spelling.text) if char not in " ·"]
    if len(inked) < 2:
        return []
    steps = np.diff(spelling.places[inked])
    least = LEAST_GAP if spelling.bulk < 1.5 * len(inked) else 0
    widest = max(least, steps_apart * min(0.8, np.median(steps)))
    separators = [number for number in inked if spelling.text[number] == "\n"]
    return separators + [inked[number + 1] for number in np.flatnonzero(steps > widest)]


def _ink(picture: Picture, spelling: Spelling) -> tuple[float, float]:
    """The reader places characters only roughly, and a ticker's times hang on its ends."""
    height = len(picture)
    first, last = spelling.places[0] - LETTER, spelling.places[-1] + LETTER
    start = max(0, round(first * height))
    band = picture[height // 5 : height - height // 5, start : round(last * height)]
    edges = np.abs(cv2.Sobel(band, cv2.CV_32F, 1, 0)).max(axis=(0, 2))
    inked = start + np.flatnonzero(edges >= 0.4 * edges.max())
    return inked[0] / height - MARGIN, (inked[-1] + 1) / height + MARGIN
