"""Finds which way round a line is, and takes away its outline and the picture behind it."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer.binarise.thresholds import otsu
from framegrep_indexer.protocols import Picture

CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
HOLE_SHARE = 0.36  # the holes in dark letters have less than this share of the letters' own edge


def islands(line: Picture) -> Picture:
    """How much brighter each pixel is than the brightest path from it to the border.

    Bright ink is an island, and so is bright ink inside a dark outline, whatever lies around that.
    """
    flood = np.zeros_like(line)
    # A stroke that only grazes the border is too narrow to let the flood in.
    gate = np.ones((1, len(line) // 2), np.uint8)
    flood[[0, -1]] = cv2.morphologyEx(line[[0, -1]], cv2.MORPH_OPEN, gate)
    for _ in range(len(line)):
        flood = cv2.min(cv2.dilate(flood, CROSS), line)
    return line - flood


def is_bright(line: Picture) -> bool:
    """A dark outline is an island too, so bright islands are ink unless they are few enough to be holes."""
    bright, dark = (
        cv2.morphologyEx(islands(side), cv2.MORPH_GRADIENT, CROSS).sum() for side in (line, ~line)
    )
    return bool(bright >= HOLE_SHARE * dark)


def fuse(lines: NDArray[Any]) -> Picture:
    """Bright ink stays bright in every frame, while the picture behind it is dark in some."""
    strength = (lines * otsu(islands(lines[0]))).sum(axis=(1, 2))
    return lines[strength >= 0.85 * strength[0]].min(axis=0)  # a frame from a fade would dim the ink


def without_pockets(ink: Picture, line: Picture) -> Picture:
    """Drop ground that outlines have closed in: pieces thicker than most, or of another brightness."""
    mask = otsu(ink)
    if not mask.any():
        return ink
    count, pieces = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    labels = np.asarray(pieces, np.int32)

    def peak(values: NDArray[Any]) -> NDArray[Any]:
        """Each piece's highest value, over that of the typical piece."""
        peaks = np.zeros(count)
        np.maximum.at(peaks, labels[mask], values[mask])
        return peaks / np.median(peaks[labels[mask]])

    thickness, brightness = peak(cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3)), peak(line)
    too_dim = brightness < np.minimum(0.8, 0.5 + 0.4 * thickness)  # thin ink is dimmer too
    letters = mask & ~((thickness > 1.6) | (brightness > 1.2) | too_dim)[labels]
    return ink * cv2.dilate(letters.view(np.uint8), np.ones((5, 5), np.uint8))


def with_hairlines(ink: Picture) -> Picture:
    """Strengthen the thin level strokes of small Han characters, which compression all but erases."""
    thin = cv2.morphologyEx(ink, cv2.MORPH_TOPHAT, np.ones((7, 1), np.uint8))
    level = cv2.morphologyEx(thin, cv2.MORPH_OPEN, np.ones((1, 11), np.uint8))
    return cv2.max(ink, cv2.convertScaleAbs(level, alpha=1.8))
