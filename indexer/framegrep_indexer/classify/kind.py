"""Was a line laid over the picture, or in front of the camera?"""

import numpy as np

from framegrep_indexer.protocols import Picture, Quad
from framegrep_search.records import Kind


class Evidence:
    """What one track has shown so far."""

    def __init__(self) -> None:
        self._first: Quad | None = None
        self._travel = np.zeros(2)
        self._outlived_cut = False

    def add(self, t: float, grey: Picture, quad: Quad, cut: bool = False) -> None:
        """Note where the line is in this frame. `cut`: the shot has changed since the last call."""
        if self._first is None:
            self._first = quad.copy()
            return
        self._outlived_cut |= cut
        self._travel = np.maximum(self._travel, np.abs(quad - self._first).max(axis=0))

    def kind(self, crop: Picture, popped_in: bool | None, popped_out: bool | None) -> Kind:
        """Graphics unless clearly scene. Popped: came or went within a frame; None when unknown."""
        laid_over = popped_in or popped_out or self._outlived_cut
        return "scene" if self._travel.min() > 2 and not laid_over else "graphics"
