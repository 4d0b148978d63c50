"""A moving line's boxes over time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from framegrep_indexer.geometry import Bounds

Path = NDArray[Any]  # rows of t, x0, y0, x1, y1

RUN_OUT = 3.0  # heights that a line is carried on, unseen, to cross the border


def run_out(path: Path, window: Bounds) -> Path:
    """A line is hard to follow while it crosses the border, so it is carried on until out of view."""
    if len(path) < 3:
        return path
    before, after = _beyond(path[::-1], window), _beyond(path, window)
    return np.vstack([*before, path, *after])


def _beyond(path: Path, window: Bounds) -> list[Path]:
    last, earlier = path[-1], path[-2]
    step = last - earlier
    move = (step[1:3] + step[3:]) / 2
    axis = int(np.abs(move).argmax())
    height = min(last[3:] - last[1:3])
    left = window[2 + axis] - last[1 + axis] if move[axis] > 0 else last[3 + axis] - window[axis]
    if not 0 < left < RUN_OUT * height or abs(move[axis]) < left / 4:
        return []
    steps = left / abs(move[axis])
    speeds = np.diff(path[-3:, 1 + axis]) / np.diff(path[-3:, 0])
    steady = np.ptp(speeds) < 0.25 * np.abs(speeds).max()
    # At a changing pace, all that is known is that it took under a step, and longer the further it went.
    taken = steps if steady else min(steps, left / (left + height))
    return [last + np.r_[step[0] * taken, move * steps, move * steps]]


def within(path: Path, x0: float, x1: float) -> Path:
    """The part of a sideways path in which its box shows between x0 and x1."""
    order = path[:, 1].argsort()
    width = path[0, 3] - path[0, 1]
    start, end = sorted(np.interp([x0 - width, x1], path[order, 1], path[order, 0]))
    return between(path, start, end)


def between(path: Path, start: float, end: float) -> Path:
    times = np.r_[start, path[(path[:, 0] > start) & (path[:, 0] < end), 0], end]
    return np.column_stack([np.interp(times, path[:, 0], column) for column in path.T])


def simplify(path: Path, tolerance: float) -> Path:
    """Only the points that interpolation cannot supply."""
    keep, stretches = {0, len(path) - 1}, [(0, len(path) - 1)]
    while stretches:
        first, last = stretches.pop()
        if last - first < 2:
            continue
        part = path[first : last + 1]
        share = (part[:, :1] - part[0, 0]) / max(1e-9, part[-1, 0] - part[0, 0])
        errors = np.abs(part - part[0] - share * (part[-1] - part[0]))[:, 1:].max(axis=1)
        if errors.max() > tolerance:
            worst = first + int(errors.argmax())
            keep.add(worst)
            stretches += [(first, worst), (worst, last)]
    return path[sorted(keep)]
