"""Finds where a line has moved to."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Picture, Quad
from framegrep_indexer.track.look import GONE, Change, Look
from framegrep_indexer.video import Frame

HEIGHT = 14  # of the line while it is searched for
PIECE = 5  # heights of the line that are searched for
REACH = 1.5  # heights around where a line is expected
PAGE_SIZE = 160, 256
LEAST_MATCH = 0.35
MOST_WARP = 0.3  # of scale or shear, from the guess
ITERATIONS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.003)


def pursue(
    look: Look, quad: Quad, velocity: Quad, frames: Sequence[Frame], moving: bool, thorough: bool = True
) -> tuple[Quad | None, Change]:
    """Where the line is in the last frame, if it may be there at all. It is at `quad` in the first.

    If it has not moved, the answer is `quad` itself.
    """
    grey = frames[-1].grey
    change = look.compare(grey, quad)
    if change.same or (change.similar and not thorough):
        return quad, change
    found, moved = search(look, grey, quad + velocity * (frames[-1].t - frames[0].t), REACH, thorough)
    if thorough and not (change.similar or moved.alike) and look.compare(frames[1].grey, quad).worst > 0.2:
        steps = list(chase(look, quad, velocity, frames))
        found, moved = steps[-1] if len(steps) == len(frames) - 1 else (found, moved)
    if moved.alike and moved.likeness > change.likeness + (0 if moving else 0.04):
        return found, moved
    return quad if change.similar or (moving and change.alike) else None, change


def search(look: Look, grey: Picture, guess: Quad, reach: float, bend: bool = True) -> tuple[Quad, Change]:
    """The line's place, within `reach` heights across and twice that along, and how it differs there."""
    if not geometry.touch(geometry.bounds(guess), (0, 0, grey.shape[1], grey.shape[0])):
        return guess, GONE
    shift = _slide(look, grey, guess, _most_central(guess, grey), reach)
    if shift is None:
        return guess, GONE
    quad = guess + shift
    change = look.compare(grey, quad)
    if not bend or change.worst < 0.3:
        return quad, change
    warped = (_stretch if look.line_width > 1.5 * PIECE * look.size[1] else _warp)(look, grey, quad)
    if warped is not None and (better := look.compare(grey, warped)).likeness > change.likeness + 0.02:
        return warped, better
    return quad, change


def chase(look: Look, quad: Quad, velocity: Quad, frames: Sequence[Frame]) -> Iterator[tuple[Quad, Change]]:
    """Follows a line from the first frame through each of the others, for as long as it shows."""
    for before, frame in pairwise(frames):
        seconds = frame.t - before.t
        found, change = search(look, frame.grey, quad + velocity * seconds, reach=0.8)
        if not change.alike:
            return
        yield found, change
        quad, velocity = found, (velocity + (found - quad) / seconds) / 2


def page_shifts(before: Picture, after: Picture) -> list[NDArray[Any]]:
    """How the whole picture may have moved. The method cannot tell a long way up from a short way down."""
    first, second = (geometry.resize(grey, PAGE_SIZE).astype(np.float32) for grey in (before, after))
    (dx, dy), response = cv2.phaseCorrelate(first, second)
    if response < 0.1 or max(abs(dx), abs(dy)) < 1:
        return []
    scale = np.divide(before.shape[::-1], PAGE_SIZE, dtype=np.float32)
    return [np.array([dx, y], np.float32) * scale for y in (dy, dy - np.copysign(PAGE_SIZE[1], dy))]


def _slide(look: Look, grey: Picture, guess: Quad, at: float, reach: float) -> NDArray[Any] | None:
    """How far a piece of the line lies from the guess. `at` is its middle, as a share of the line."""
    line = look.reduced(HEIGHT)
    rows, columns = line.shape
    width = min(columns, PIECE * rows)
    left = min(max(round(at * columns - width / 2), 0), columns - width)
    dy, dx = max(2, round(reach * rows)), max(2, round(2 * reach * rows))
    unit = np.array([(guess[1] - guess[0]) / columns, (guess[3] - guess[0]) / rows])
    around = guess[0] + geometry.box_quad(left - dx, -dy, left + width + dx, rows + dy) @ unit
    region = geometry.straighten(grey, around, (width + 2 * dx, rows + 2 * dy), rough=True)
    scores = cv2.matchTemplate(_detail(region), _detail(line[:, left : left + width]), cv2.TM_CCORR_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(scores)
    if best < LEAST_MATCH:
        return None
    return np.array([_peak(scores[y], x) - dx, _peak(scores[:, x], y) - dy], np.float32) @ unit


def _detail(grey: Picture) -> NDArray[Any]:
    """The strokes, without the broad shapes of whatever passes behind them."""
    return cv2.subtract(grey, cv2.blur(grey, (5, 5)), dtype=cv2.CV_32F)


def _most_central(quad: Quad, grey: Picture) -> float:
    """The middle of what the frame shows of the line, as a share of the line."""
    start, end = quad[:2, 0].tolist()
    return 0.5 if end - start < 1 else ((max(start, 0) + min(end, grey.shape[1])) / 2 - start) / (end - start)


def _peak(scores: NDArray[Any], at: int) -> float:
    """The top of the parabola through the best score and its neighbours."""
    if not 0 < at < len(scores) - 1:
        return at
    before, top, after = scores[at - 1 : at + 2].tolist()
    return at + (after - before) / max(1e-6, 2 * (2 * top - before - after))


def _stretch(look: Look, grey: Picture, quad: Quad) -> Quad | None:
    """Zooms and turns a long line so that both its ends fit."""
    first, last = (_slide(look, grey, quad, at, reach=0.5) for at in (0, 1))
    if first is None or last is None:
        return None
    # As complex numbers, a zoom with a turn is one multiplication.
    corners = quad @ [1, 1j]
    start, step = (corners[0] + corners[3]) / 2, corners[1] - corners[0]
    inset = PIECE * look.size[1] / look.line_width / 2
    factor = 1 + (last - first) @ [1, 1j] / (step * (1 - 2 * inset))
    if abs(factor - 1) > MOST_WARP:
        return None
    pivot = start + inset * step
    moved = pivot + first @ [1, 1j] + (corners - pivot) * factor
    return np.column_stack([moved.real, moved.imag]).astype(np.float32)


def _warp(look: Look, grey: Picture, quad: Quad) -> Quad | None:
    """Zooms, turns and shears a short line to fit."""
    line = look.reduced(HEIGHT + 4)
    height, width = line.shape
    margin = height // 2
    unit = np.array([(quad[1] - quad[0]) / width, (quad[3] - quad[0]) / height])
    around = quad[0] + geometry.box_quad(-margin, -margin, width + margin, height + margin) @ unit
    region = geometry.straighten(grey, around, (width + 2 * margin, height + 2 * margin), rough=True)
    matrix = np.array([[1, 0, margin], [0, 1, margin]], np.float32)
    try:
        cv2.findTransformECC(_detail(line), _detail(region), matrix, cv2.MOTION_AFFINE, ITERATIONS, None, 1)  # type: ignore[call-overload]
    except cv2.error:  # how OpenCV says that it found no fit
        return None
    if np.abs(matrix[:, :2] - np.eye(2)).max() > MOST_WARP:
        return None
    corners = (geometry.box_quad(0, 0, width, height) - 0.5) @ matrix[:, :2].T + matrix[:, 2] + 0.5
    return around[0] + corners @ unit
