"""The paper's stroke symmetry: an edge of a letter has other edges about equally far on both sides."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer.protocols import Picture

REACH = 16  # pixels walked each way
TOLERANCE = 5


class Candidates(NamedTuple):
    rows: NDArray[Any]
    columns: NDArray[Any]
    widths: NDArray[Any]  # to the nearer of the two edges
    share: float  # of all edge pixels


def gradients(grey: Picture) -> tuple[NDArray[Any], NDArray[Any]]:
    """Grey levels for each pixel, in x and in y."""
    return cv2.Sobel(grey, cv2.CV_32F, 1, 0, scale=1 / 8), cv2.Sobel(grey, cv2.CV_32F, 0, 1, scale=1 / 8)


def symmetric_edges(grey: Picture) -> Candidates:
    """Edge pixels whose walks to the next edge, along the gradient and against it, are about as long."""
    edges = cv2.Canny(grey, 100, 200)
    rows, columns = np.nonzero(edges)
    dx, dy = (gradient[rows, columns] for gradient in gradients(grey))
    steps = np.arange(2, REACH + 1, dtype=np.float32) / np.maximum(np.hypot(dx, dy), 1)[:, None]
    # Thickened, or a diagonal walk could slip between two pixels of a diagonal edge.
    walls = np.pad(cv2.dilate(edges, np.ones((1, 2), np.uint8)) > 0, REACH)
    stride = walls.shape[1]
    offsets = (np.rint(dy[:, None] * steps) * stride + np.rint(dx[:, None] * steps)).astype(np.intp)
    starts = ((rows + REACH) * stride + columns + REACH)[:, None]
    hits = walls.ravel()[np.stack([starts + offsets, starts - offsets])]
    distances = hits.argmax(axis=2) + 2
    kept = hits.any(axis=2).all(axis=0) & (abs(distances[0] - distances[1]) < TOLERANCE)
    return Candidates(rows[kept], columns[kept], distances.min(axis=0)[kept], kept.sum() / max(1, len(kept)))
