"""Finds which way round a line is, and takes away its outline and the picture behind it."""

import cv2
import numpy as np

from framegrep_indexer.protocols import Picture

CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
COUNTER_SHARE = 0.36  # the holes in dark letters have less than this share of the letters' own edge


def islands(line: Picture) -> Picture:
    """How much brighter each pixel is than the brightest path from it to the top or bottom edge.

    Bright ink is an island, and so is bright ink inside a dark outline, whatever lies around that.
    """
    flood = np.zeros_like(line)
    # A stroke that only grazes the edge is too narrow to let the flood in.
    flood[[0, -1]] = cv2.morphologyEx(line[[0, -1]], cv2.MORPH_OPEN, np.ones((1, len(line)), np.uint8))
    for _ in range(len(line)):
        flood = cv2.min(cv2.dilate(flood, CROSS), line)
    return line - flood


def ink_is_bright(line: Picture) -> bool:
    """An outline is a dark island too, so the bright islands win unless they are few enough to be holes."""
    bright, dark = (
        cv2.morphologyEx(islands(side), cv2.MORPH_GRADIENT, CROSS).sum() for side in (line, 255 - line)
    )
    return bright >= COUNTER_SHARE * dark
