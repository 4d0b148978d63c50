"""What the network should answer for a scene, cell by cell."""

import numpy as np
from numpy.typing import NDArray

from framegrep_indexer.detect.fcn import SHRINK, STRIDE

MARGIN = 1 / 8
THINNEST = 0.55 * STRIDE  # half the thickness of a core that is sure to hold an unbroken row of cells
TEXT, WEIGHT, SIDE, EDGES = 0, 1, 2, slice(3, 7)


def maps(quads: NDArray, shape: tuple[int, ...]) -> NDArray:
    """Seven maps: text or not, the cell's weight in the loss, the shorter side of its box, and its distances
    to that box's top, bottom, left and right."""
    target = np.zeros((7, shape[0] // STRIDE, shape[1] // STRIDE), np.float32)
    target[WEIGHT] = target[SIDE] = 1
    for quad in quads:
        draw(target, quad)
    return target


def draw(target: NDArray, quad: NDArray) -> None:
    along = quad[1] - quad[0] + quad[2] - quad[3]
    cos, sin = along / np.hypot(*along)
    turned = quad @ np.array([[cos, -sin], [sin, cos]])
    (left, top), (right, bottom) = turned.min(0), turned.max(0)
    column = bottom - top > 2 * (right - left)
    margin = MARGIN * (right - left if column else bottom - top)
    side = min(right - left, bottom - top) + 2 * margin

    (x0, y0), (x1, y1) = np.clip([quad.min(0) / STRIDE, quad.max(0) / STRIDE + 1], 0, None).astype(int)
    part = target[:, y0:y1, x0:x1]
    x = (np.arange(x0, x0 + part.shape[2]) + 0.5) * STRIDE
    y = (np.arange(y0, y0 + part.shape[1])[:, None] + 0.5) * STRIDE
    u, v = x * cos + y * sin, y * cos - x * sin
    edges = np.array([v - top, bottom - v, u - left, right - u]) + margin
    depth = edges.min(0)
    core = depth >= min(SHRINK * side, side / 2 - THINNEST * (abs(cos) + abs(sin)))
    # A huge title must not outweigh ten small lines, nor a sentence ten short words.
    short = max(right - left, bottom - top) < 3 * side
    part[WEIGHT][depth > 0] = min(1.3, (24 / side) ** 0.7) * (1.6 if short else 1)
    part[TEXT][core] = 1
    part[SIDE][core] = side
    part[EDGES][:, core] = np.maximum(edges[:, core], 1)
