"""Finds where a line has moved to."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Picture, Quad
from framegrep_indexer.track.look import GONE, Change, Look

HEIGHT = 14  # of the line while it is searched for
PIECE = 6  # heights of the line that are searched for
LEAST_MATCH = 0.45
MOST_WARP = 0.35  # of scale or shear, from the guess
ITERATIONS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.003)


def search(look: Look, grey: Picture, guess: Quad, reach: float) -> tuple[Quad, Change]:
    """The line's place, up to `reach` heights across and twice that along from the guess, and how it differs."""
    quad = _slide(look, grey, guess, reach)
    if quad is None:
        return guess, GONE
    change = look.compare(grey, quad)
    if change.same or (warped := _warp(look, grey, quad)) is None:
        return quad, change
    better = look.compare(grey, warped)
    return (warped, better) if better.overall < 0.7 * change.overall else (quad, change)


def _slide(look: Look, grey: Picture, guess: Quad, reach: float) -> Quad | None:
    rows = min(HEIGHT, look.size[1])
    columns = max(2, round(look.line_width * rows / look.size[1]))
    line = geometry.resize(look.patch[:, : look.line_width], (columns, rows))
    width = min(columns, PIECE * rows)
    left = _most_central(guess, grey, columns, width)
    dy, dx = max(2, round(reach * rows)), max(2, round(2 * reach * rows))
    unit = np.array([(guess[1] - guess[0]) / columns, (guess[3] - guess[0]) / rows])
    around = guess[0] + geometry.box_quad(left - dx, -dy, left + width + dx, rows + dy) @ unit
    region = geometry.straighten(grey, around, (width + 2 * dx, rows + 2 * dy))
    scores = cv2.matchTemplate(region, line[:, left : left + width], cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(scores)
    if best < LEAST_MATCH:
        return None
    return guess + np.array([_peak(scores[y], x) - dx, _peak(scores[:, x], y) - dy], np.float32) @ unit


def _most_central(quad: Quad, grey: Picture, columns: int, width: int) -> int:
    """Where a piece of the line starts: in its middle, or further in if that keeps it within the frame."""
    start, end = quad[0, 0], quad[1, 0]
    share = (
        0.5 if end - start < 1 else ((max(start, 0) + min(end, grey.shape[1])) / 2 - start) / (end - start)
    )
    return int(np.clip(share * columns - width / 2, 0, columns - width))


def _peak(scores: NDArray[Any], at: int) -> float:
    """The top of the parabola through the best score and its neighbours."""
    if not 0 < at < len(scores) - 1:
        return at
    before, top, after = scores[at - 1 : at + 2].tolist()
    return at + (after - before) / max(1e-6, 2 * (2 * top - before - after))


def _warp(look: Look, grey: Picture, quad: Quad) -> Quad | None:
    """Adds zoom, turn and shear, as a camera does."""
    width, height = look.line_width, look.size[1]
    margin = height // 2
    unit = np.array([(quad[1] - quad[0]) / width, (quad[3] - quad[0]) / height])
    around = quad[0] + geometry.box_quad(-2 * margin, -margin, width + 2 * margin, height + margin) @ unit
    region = geometry.straighten(grey, around, (width + 4 * margin, height + 2 * margin))
    matrix = np.array([[1, 0, 2 * margin], [0, 1, margin]], np.float32)
    try:
        cv2.findTransformECC(look.patch[:, :width], region, matrix, cv2.MOTION_AFFINE, ITERATIONS, None, 3)
    except cv2.error:  # how OpenCV says that it found no fit
        return None
    if np.abs(matrix[:, :2] - np.eye(2)).max() > MOST_WARP:
        return None
    corners = (geometry.box_quad(0, 0, width, height) - 0.5) @ matrix[:, :2].T + matrix[:, 2] + 0.5
    return around[0] + corners @ unit
