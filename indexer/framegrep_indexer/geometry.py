"""Quads: four corners, clockwise from the text's own top left, on the pixel grid's lines."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer.protocols import Picture, Quad

Bounds = tuple[float, float, float, float]
Size = tuple[int, int]  # width, height


def box_quad(x0: float, y0: float, x1: float, y1: float) -> Quad:
    return np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], np.float32)


def bounds(quad: Quad) -> Bounds:
    xs, ys = quad.T.tolist()
    xs.sort()
    ys.sort()
    return xs[0], ys[0], xs[3], ys[3]


def length(quad: Quad) -> float:
    """Along the text."""
    return math.hypot(quad.item(2) - quad.item(0), quad.item(3) - quad.item(1))


def height(quad: Quad) -> float:
    """Across the text."""
    return math.hypot(quad.item(6) - quad.item(0), quad.item(7) - quad.item(1))


def slant(quad: Quad) -> float:
    """Degrees away from level or plumb."""
    dx, dy = (quad[1] - quad[0]).tolist()
    return abs((math.degrees(math.atan2(dy, dx)) + 45) % 90 - 45)


def axes(quad: Quad) -> NDArray[Any]:
    """Rows: the unit steps along and across the text."""
    return np.array(_axes(quad)[2:], np.float32).reshape(2, 2)


def place(quad: Quad, local: Bounds) -> Quad:
    """The box `local`, measured in pixels along and across `quad` from its first corner, as a quad."""
    x, y, a, b, c, d = _axes(quad)
    u0, v0, u1, v1 = local
    corners = (u0, v0), (u1, v0), (u1, v1), (u0, v1)
    return np.array([(x + a * u + c * v, y + b * u + d * v) for u, v in corners], np.float32)


def measure(quad: Quad, other: Quad) -> Bounds:
    """The reverse of `place`: where `other` lies, along and across `quad`."""
    x, y, a, b, c, d = _axes(quad)
    points, skew = other.tolist(), a * d - b * c
    us = sorted([((px - x) * d - (py - y) * c) / skew for px, py in points])
    vs = sorted([((py - y) * a - (px - x) * b) / skew for px, py in points])
    return us[0], vs[0], us[3], vs[3]


def _axes(quad: Quad) -> tuple[float, ...]:
    """The first corner, and the unit steps along and across the text. Plain floats are quicker for so few."""
    x, y, x1, y1, _, _, x3, y3 = quad.ravel().tolist()
    along, across = math.hypot(x1 - x, y1 - y), math.hypot(x3 - x, y3 - y)
    return x, y, (x1 - x) / along, (y1 - y) / along, (x3 - x) / across, (y3 - y) / across


def pad(quad: Quad, along: float, across: float) -> Quad:
    return place(quad, (-along, -across, length(quad) + along, height(quad) + across))


def area(box: Bounds) -> float:
    return max(0.0, box[2] - box[0]) * max(0.0, box[3] - box[1])


def intersect(a: Bounds, b: Bounds) -> Bounds:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def touch(a: Bounds, b: Bounds) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def union(a: Bounds, b: Bounds) -> Bounds:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def shared(a: Bounds, b: Bounds) -> float:
    """The share of the smaller box that lies in the other."""
    return area(intersect(a, b)) / max(1e-6, min(area(a), area(b)))


def iou(a: Bounds, b: Bounds) -> float:
    both = area(intersect(a, b))
    return both / max(1e-6, area(a) + area(b) - both)


def covered(quad: Quad, by: Quad) -> float:
    """The share of `quad` that lies in `by`."""
    if not touch(bounds(quad), bounds(by)):
        return 0.0
    return cv2.intersectConvexConvex(quad, by)[0] / (length(quad) * height(quad))


def overlap(a: Quad, b: Quad) -> float:
    """The share of the smaller quad that lies in the other."""
    return covered(a, b) if length(a) * height(a) < length(b) * height(b) else covered(b, a)


def straighten(picture: Picture, quad: Quad, size: Size, rough: bool = False) -> Picture:
    """The quad's pixels as an upright picture of that size. Past the border, the last pixel repeats."""
    # Sampled at twice the size or more and then averaged, or thin strokes would fall between the samples.
    factor = max(1, round(height(quad) / size[1]))
    factor = min(factor, 2) if rough else factor
    width, rows = size[0] * factor, size[1] * factor
    (x, y), (x1, y1), _, (x3, y3) = quad.tolist()
    a, b, c, d = (x1 - x) / width, (x3 - x) / rows, (y1 - y) / width, (y3 - y) / rows
    matrix = np.array([[a, b, x + (a + b - 1) / 2], [c, d, y + (c + d - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    sampled = cv2.warpAffine(picture, matrix, (width, rows), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return sampled if factor == 1 else cv2.resize(sampled, size, interpolation=cv2.INTER_AREA)


def size_at(quad: Quad, tallest: float) -> Size:
    """The quad's size in pixels, reduced if it is taller than `tallest`."""
    scale = min(1.0, tallest / height(quad))
    return max(2, round(length(quad) * scale)), max(2, round(height(quad) * scale))


def resize(picture: Picture, size: Size) -> Picture:
    """Halving is quick and exact, so it goes first; what is left is too small a step to alias."""
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        rows, columns = picture.shape[0] // 2, picture.shape[1] // 2
        picture = cv2.resize(
            picture[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA
        )
        if (columns, rows) == size:
            return picture
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
