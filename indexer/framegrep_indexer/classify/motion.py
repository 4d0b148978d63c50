"""How a line and what lies around it behave between two moments."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import geometry
from framegrep_indexer.classify.symmetry import gradients
from framegrep_indexer.classify.temporal import CELL
from framegrep_indexer.protocols import Picture, Quad

HEIGHT = 24  # of the line in a patch, which shows up to six heights of it and two more on every side
MARGIN = 2 * HEIGHT
LINE = np.s_[MARGIN:-MARGIN, MARGIN:-MARGIN]
SAMPLING = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
GRID = 2000  # points at which the whole frame is sampled


class Change(NamedTuple):
    shift: NDArray[Any]  # of the line, in pixels: x and y
    growth: float  # log of its scale
    fade: float  # log of its contrast, if it stood still
    carried: float  # -1 to 1: its surroundings stayed behind, or went with it
    frame_carried: float  # the same for the whole frame
    in_line: float  # how much its own edges changed, where they were
    around: float  # the same for the edges around it
    in_frame: float  # and for those of the whole frame
    life: float  # the share of the frame that changed at all, which in a slide is none
    difference: Picture  # of its patch


class Glimpse:
    """The little that is kept of one frame: a patch around the line, and a coarse grid of the rest."""

    def __init__(self, grey: Picture, quad: Quad) -> None:
        self._quad = quad.copy()
        self.place = geometry.bounds(np.clip(quad / grey.shape[::-1], 0, 1))  # in fractions of the frame
        self._stretch = _stretch_in_view(quad, grey)
        self.patch = self._cut(grey, quad)
        self._step = max(2, math.isqrt(grey.size // GRID))
        self.grid = self._sample(grey)
        self.grid_edges = cv2.absdiff(self.grid, self._sample(grey, (1, 1)))

    def change_to(self, grey: Picture, quad: Quad) -> Change:
        stayed = self._cut(grey, self._quad)
        followed = stayed if np.array_equal(quad, self._quad) else self._cut(grey, quad)
        before = self.patch[LINE]
        moved = cv2.norm(before, followed[LINE]) < 0.85 * cv2.norm(before, stayed[LINE])
        if not moved:
            followed, quad = stayed, self._quad  # at most, the box was drawn anew
        slip, swell, fade = _register(before, followed[LINE])
        start = self._middle(self._quad)
        end = self._middle(quad) + slip @ geometry.axes(quad) * geometry.height(quad) / HEIGHT
        zoom = geometry.height(quad) / geometry.height(self._quad) * math.exp(swell)
        difference, grid_difference = (
            cv2.absdiff(self.patch, stayed),
            cv2.absdiff(self.grid, self._sample(grey)),
        )
        return Change(
            end - start,
            math.log(zoom),
            0.0 if moved else fade,
            _vote(_cells(difference), _cells(cv2.absdiff(self.patch, followed))) if moved else 0.0,
            _vote(grid_difference, cv2.absdiff(self.grid, self._sample(grey, end - zoom * start, zoom))),
            *self._changes_on_edges(difference),
            _change_on_edges(grid_difference, self.grid_edges),
            np.count_nonzero(grid_difference > 2) / self.grid.size,
            difference,
        )

    def _changes_on_edges(self, difference: Picture) -> tuple[float, float]:
        """In the line, and around it."""
        edges = cv2.morphologyEx(self.patch, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        in_line = _change_on_edges(difference[LINE], edges[LINE])
        edges[LINE] = 0
        return in_line, _change_on_edges(difference[::2, ::2], edges[::2, ::2])

    def _middle(self, quad: Quad) -> NDArray[Any]:
        return quad[0] + (sum(self._stretch) / 2, 0.5) @ geometry.axes(quad) * geometry.height(quad)

    def _sample(self, grey: Picture, shift: Any = (0, 0), zoom: float = 1.0) -> Picture:
        matrix = np.column_stack([np.eye(2) * self._step * zoom, shift])
        size = (max(1, grey.shape[1] // self._step), max(1, len(grey) // self._step))
        return cv2.warpAffine(grey, matrix, size, None, SAMPLING, cv2.BORDER_REPLICATE)

    def _cut(self, grey: Picture, quad: Quad) -> Picture:
        """Sampled at points rather than averaged, which is quicker and keeps the noise."""
        start, end = self._stretch
        steps = geometry.axes(quad).T * geometry.height(quad) / HEIGHT
        origin = quad[0] + steps @ (start * HEIGHT - MARGIN, -MARGIN)
        size = (round((end - start) * HEIGHT) + 2 * MARGIN, HEIGHT + 2 * MARGIN)
        return cv2.warpAffine(
            grey, np.column_stack([steps, origin]), size, None, SAMPLING, cv2.BORDER_REPLICATE
        )


def _stretch_in_view(quad: Quad, grey: Picture) -> tuple[float, float]:
    """Up to six heights of the line, from the middle of its part in the frame; in heights from its start."""
    left, _, right, _ = geometry.measure(quad, geometry.box_quad(0, 0, grey.shape[1], grey.shape[0]))
    start, end = (
        max(0, left) / geometry.height(quad),
        min(geometry.length(quad), right) / geometry.height(quad),
    )
    half = min(max((end - start) / 2, 0.25), 3)
    return (start + end) / 2 - half, (start + end) / 2 + half


def _register(before: Picture, after: Picture) -> tuple[NDArray[Any], float, float]:
    """One Lucas-Kanade step: the shift and growth that the tracker has not followed, and the change of
    contrast."""
    old, new = (picture.ravel() - np.float32(cv2.mean(picture)[0]) for picture in (before, after))
    gx, gy = gradients(before)
    y, x = (np.arange(side, dtype=np.float32) - (side - 1) / 2 for side in before.shape)
    terms = np.stack([gx.ravel(), gy.ravel(), (gx * x + gy * y[:, None]).ravel(), old])
    dx, dy, swell, _ = np.linalg.solve(terms @ terms.T + np.eye(4), terms @ (old - new))
    fade = math.log((np.linalg.norm(new) + 1) / (np.linalg.norm(old) + 1))
    return np.array([dx, dy]), min(max(swell, -0.1), 0.1), fade


def _change_on_edges(difference: Picture, edges: Picture) -> float:
    """The typical root of the difference on the strongest tenth of the edges, passers-by left out."""
    rank = edges.size * 9 // 10
    strong = edges >= max(1, np.partition(edges, rank, axis=None)[rank])
    changes = np.sort(difference[strong])
    quiet = changes[: len(changes) * 3 // 4]
    return float(np.sqrt(quiet, dtype=np.float32).sum()) / max(1, len(quiet))


def _cells(difference: Picture) -> Picture:
    """The means of the cells above and below the line."""
    cells = cv2.resize(difference, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
    return np.vstack([cells[: MARGIN // CELL - 1], cells[1 - MARGIN // CELL :]])


def _vote(if_left: Picture, if_carried: Picture) -> float:
    """Each place votes for the motion that leaves the smaller difference there."""
    left, carried = if_left.astype(np.float32), if_carried.astype(np.float32)
    return float(((left - carried) / (left + carried + 4)).mean())
