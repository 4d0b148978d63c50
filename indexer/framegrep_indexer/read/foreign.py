"""Marks ink in a script that the recogniser lacks, which it would read as nothing or as look-alikes.

A small head on the recogniser's own features decides; training/scripts/ makes it.
"""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import models
from framegrep_indexer.protocols import Picture
from framegrep_indexer.read.spelling import FOREIGN, Spelling

WEIGHTS = Path(__file__).with_name("foreign.npz")
REACH = 7  # steps over which the head's answers are averaged; six make a height
CLEAR, LIKELY = 3.0, 1.2  # log odds that a stretch must reach somewhere, without and with other signs
SHORTEST, LONG = 7, 20  # steps
# Cyrillic in Latin letters: HeT, BEPHYTb, 6e3, IIPABO.
ODD = re.compile("[a-z][A-Z]|[A-Z]{2}[a-z]|[A-Za-z][36]|[36][A-Za-z]|II[A-Z]")
PITCH = 3  # steps for each mark


def taps(model: Any) -> list[Any]:
    """The features before and after the recogniser's attention layers."""
    return [models.last(model, "AvgPool")[0].output(0), models.last(model, "MatMul")[0].input_value(0)]


def features(shapes: NDArray[Any], letters: NDArray[Any]) -> NDArray[Any]:
    """The taps' outputs, as one row for each step."""
    return np.hstack([shapes[0, :, 0].T, letters[0]])


@cache
def shipped_head() -> dict[str, NDArray[Any]]:
    return dict(np.load(WEIGHTS))


def odds(head: dict[str, NDArray[Any]], rows: NDArray[Any]) -> NDArray[Any]:
    """For each step, the log odds that it is foreign, by what is near it and by the whole line."""
    hidden = (rows[:, None] @ head["hidden"])[:, 0]  # row by row, or BLAS wakes threads that then spin
    near, whole = (np.maximum(0, hidden + head["bias"]) @ head["out"]).T
    return np.convolve(near, np.ones(REACH) / REACH, "same") + whole.mean()


def marked(spelling: Spelling, odds: NDArray[Any]) -> Spelling:
    """With a row of marks in place of whatever was read in each foreign stretch. Places are in shares."""
    edges = np.flatnonzero(np.diff(odds > 0, prepend=False, append=False))
    for start, end in edges.reshape(-1, 2).tolist():
        before, after = spelling.places.searchsorted([start / len(odds), end / len(odds)])
        read, peak = spelling[before:after], odds[start:end].max()
        garbled = ODD.search(read.text) or (end - start >= LONG and read.confidence < 0.9)
        if end - start >= SHORTEST and peak > (LIKELY if garbled else CLEAR) and not _is_okay(spelling):
            places = (np.arange(start + 1, end, PITCH) + 0.5) / len(odds)
            scores = np.full(len(places), 1 / (1 + np.exp(-1 - peak)))
            spelling = spelling[:before] + Spelling(FOREIGN * len(places), scores, places) + spelling[after:]
    return spelling


def _is_okay(spelling: Spelling) -> bool:
    """The one common word that looks the same in Latin and Cyrillic."""
    return spelling.letters[0] == "ok" and spelling.certain


def with_gaps(spelling: Spelling, picture: Picture) -> Spelling:
    """The head marks the blank between words too. Spaces there let a line end at a wide gap, as others do."""
    if not spelling.foreign:
        return spelling
    height, width = picture.shape[:2]
    edges = cv2.Sobel(picture[height // 4 : height - height // 4], cv2.CV_32F, 1, 0)
    near = np.convolve(np.abs(edges).sum(axis=(0, 2)), np.ones(min(width, height // 2 + 1)), "same")
    ink = near[(spelling.places * height).astype(int).clip(0, width - 1)]
    blank = ink < 0.25 * np.quantile(ink, 0.6)
    text = "".join(
        " " if gap and char == FOREIGN else char for char, gap in zip(spelling.text, blank, strict=True)
    )
    return replace(spelling, text=text)
