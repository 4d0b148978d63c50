"""The paper's temporal split: which cells of a picture stand still while the rest changes."""

from collections.abc import Iterable

import cv2
import numpy as np

from framegrep_indexer.binarise.thresholds import Mask, two_means
from framegrep_indexer.protocols import Picture

CELL = 8
NOISE = 3 * CELL  # a cell's distance when every pixel is three grey levels off


def still_mask(grey: Picture, differences: Iterable[Picture]) -> Mask:
    """The still pixels of `grey`. Each difference is from one more frame; only those needed are taken.

    k-means splits the cells that are still so far by their distance from the next frame, until the number
    of edge components in the changing cells no longer rises.
    """
    height, width = grey.shape
    still = np.ones((-(-height // CELL), -(-width // CELL)), bool)
    edges, components = cv2.Canny(grey, 100, 200), 0

    def pixels() -> Mask:
        return still.repeat(CELL, 0).repeat(CELL, 1)[:height, :width]

    for difference in differences:
        squares = cv2.resize(
            np.square(difference, dtype=np.float32), still.shape[::-1], interpolation=cv2.INTER_AREA
        )
        distances = CELL * np.sqrt(squares[still])
        changing = two_means(distances) & (distances > NOISE)  # k-means would split mere noise too
        if not changing.any():
            break
        still[still] = ~changing
        last, components = components, cv2.connectedComponents(edges * ~pixels())[0]
        if components <= last:
            break
    return pixels()
