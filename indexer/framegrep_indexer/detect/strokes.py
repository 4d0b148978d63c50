"""A detector that needs no model: the paper's temporal split, stroke symmetry and boundary growing."""

import math
from collections.abc import Iterable, Iterator
from typing import cast

import cv2
import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.binarise.thresholds import Mask
from framegrep_indexer.classify.symmetry import gradients, symmetric_edges
from framegrep_indexer.classify.temporal import still_mask
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.protocols import Picture, Quad

PIXELS = 960 * 540  # larger pictures are reduced to this
FAINTEST_EDGE = 28  # grey levels for each pixel
LOWEST, TALLEST = 6, 72  # of a letter, once reduced
NEAR, DENSE = 9, 0.055  # an edge is restored if this share of a window this wide are candidates
GAP = 1.3  # heights by which a line grows
LEAST_SPREAD = 20  # of the gradient in a line
EDGE_RATIOS = (0.7, 2.2)  # of a line's horizontal gradient to its vertical

Box = tuple[int, int, int, int]


class StrokeDetector:
    name = "strokes"

    def __init__(self, options: ReadOptions) -> None:
        pass

    def detect(self, picture: Picture, neighbours: Iterable[Picture] = ()) -> list[Quad]:
        full = np.array(picture.shape[1::-1])
        width, height = np.ceil(full * min(1, math.sqrt(PIXELS / full.prod()))).astype(int).tolist()
        grey = geometry.resize(picture, (width, height))
        grey = cv2.cvtColor(grey, cv2.COLOR_BGR2GRAY) if grey.ndim == 3 else grey
        still = still_mask(grey, (cv2.absdiff(grey, geometry.resize(n, (width, height))) for n in neighbours))
        dx, dy = map(np.abs, gradients(grey))
        strength = cv2.magnitude(dx, dy)
        candidates = np.zeros_like(grey)
        candidates[symmetric_edges(grey)[:2]] = 255
        # Only where candidates are dense, or a letter would bring along any edge that it touches.
        edges = (strength > FAINTEST_EDGE) & (cv2.blur(candidates, (NEAR, NEAR)) > 255 * DENSE)
        # Each side of the split by itself, so that a caption does not grow into the scene behind it.
        lines = [box for side in (still, ~still) for box in _grow(_letters(edges & side))]
        true = [(x0, y0, x1, y1) for x0, y0, x1, y1 in lines if _is_text(dx[y0:y1, x0:x1], dy[y0:y1, x0:x1])]
        return [geometry.box_quad(*box) * np.float32(full / (width, height)) for box in _joined(true)]


def _letters(edges: Mask) -> list[Box]:
    """The edge components that are of a size that letters have."""
    stats = cv2.connectedComponentsWithStats(edges.view(np.uint8))[2][1:]
    return [(x, y, x + w, y + h) for x, y, w, h, _ in stats.tolist() if LOWEST <= h <= TALLEST]


def _grow(letters: list[Box]) -> Iterator[Box]:
    """From left to right, each line grows and takes in what it reaches."""
    growing: list[Box] = []
    for letter in sorted(letters):
        yield from (line for line in growing if not _reaches(line, letter))
        growing = [line for line in growing if _reaches(line, letter)]
        line = next((line for line in growing if _in_row(line, letter)), None)
        if line:
            growing.remove(line)
        growing.append(cast(Box, geometry.union(line or letter, letter)))
    yield from growing


def _joined(lines: list[Box]) -> list[Box]:
    """The split may have cut a line in two. Lone letters, and scraps inside a line, are dropped."""
    long = [(x0, y0, x1, y1) for x0, y0, x1, y1 in _grow(lines) if x1 - x0 > 1.6 * (y1 - y0)]
    return [
        a
        for a in long
        if not any(geometry.area(a) < geometry.area(b) and geometry.shared(a, b) > 0.6 for b in long)
    ]


def _reaches(line: Box, letter: Box) -> bool:
    return letter[0] - line[2] < GAP * (line[3] - line[1])


def _in_row(a: Box, b: Box) -> bool:
    return min(a[3], b[3]) - max(a[1], b[1]) > 0.45 * max(a[3] - a[1], b[3] - b[1])


def _is_text(dx: Picture, dy: Picture) -> bool:
    """Text has strong edges beside flat ground, and they run both ways."""
    return bool(
        np.hypot(dx, dy).std() > LEAST_SPREAD and EDGE_RATIOS[0] < dx.sum() / (dy.sum() + 1) < EDGE_RATIOS[1]
    )
