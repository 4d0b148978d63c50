"""Asks the stock detector about the whole frame, or only about strips around what the probe saw."""

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.detect.stock import StockDetector, input_size
from framegrep_indexer.geometry import Bounds, Size
from framegrep_indexer.protocols import Quad
from framegrep_indexer.video import Frame

# Each new shape costs the network about 20 ms to prepare for, so strips come in few.
STRIP_WIDTHS = (192, 384, 640, 960)
STRIP_HEIGHTS = (64, 128, 256, 544)
TEXT_HEIGHT = 26  # in a strip


def sweep(stock: StockDetector, frame: Frame, pixels: int) -> list[Quad]:
    size = input_size(frame.size, pixels)
    scale = np.divide(frame.size, size, dtype=np.float32)
    return [line.quad * scale for line in stock.find([frame.colour(size)])[0]]


def locate(stock: StockDetector, frame: Frame, hints: list[Quad]) -> list[Quad]:
    """The lines that the stock detector finds at these places."""
    strips = [_strip(*cluster) for cluster in _clusters(hints)]
    pictures = [frame.crop(geometry.box_quad(*box), size) for box, size in strips]
    located: list[Quad] = []
    for (box, size), lines in zip(strips, stock.find(pictures), strict=True):
        for line in lines:
            quad = line.quad * ((box[2] - box[0]) / size[0]) + np.array(box[:2], np.float32)
            if any(geometry.overlap(quad, hint) > 0.5 for hint in hints):
                located.append(quad)
    return located


def _clusters(hints: list[Quad]) -> list[tuple[Bounds, float]]:
    """The surroundings of hints that lie close together, with the height of their smallest text."""
    clusters: list[tuple[Bounds, float]] = []
    for hint in hints:
        height = min(geometry.length(hint), geometry.height(hint))
        box = geometry.bounds(geometry.pad(hint, 1.5 * height, 0.5 * height))
        while near := [c for c in clusters if geometry.shared(c[0], box) and 0.4 < c[1] / height < 2.5]:
            clusters.remove(near[0])
            box, height = geometry.union(box, near[0][0]), min(height, near[0][1])
        clusters.append((box, height))
    return clusters


def _strip(box: Bounds, text_height: float) -> tuple[Bounds, Size]:
    """The part of the frame to look at, and the size to look at it."""
    x0, y0, x1, y1 = box
    scale = min(2.0, TEXT_HEIGHT / text_height, STRIP_WIDTHS[-1] / (x1 - x0), STRIP_HEIGHTS[-1] / (y1 - y0))
    width = next(width for width in STRIP_WIDTHS if width >= 0.9 * scale * (x1 - x0))
    height = next(height for height in STRIP_HEIGHTS if height >= 0.9 * scale * (y1 - y0))
    scale = min(scale, width / (x1 - x0), height / (y1 - y0))
    x, y, dx, dy = (x0 + x1) / 2, (y0 + y1) / 2, width / scale / 2, height / scale / 2
    return (x - dx, y - dy, x + dx, y + dy), (width, height)
