"""Finds the very frame at which a line that stands still comes or goes, among those between two probes."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np

from framegrep_indexer.protocols import Picture, Quad
from framegrep_indexer.track.letters import Comparer
from framegrep_indexer.track.look import Look
from framegrep_indexer.video import Frame

POINTS = 96
SUBTLE = 0.15  # of a line's edges
BLINK = 0.3  # of its contrast: a line that dips under this has gone
POP = 0.7  # of its contrast, gained or lost in one frame


def showing(comparer: Comparer, look: Look, quad: Quad, frames: Sequence[Frame]) -> int:
    """For how many of `frames` the line lasts. They lead away from one that shows it; the last does not."""
    last = frames[-1].grey
    subtle = look.compare(last, quad).overall < SUBTLE
    gone = _by_letters(comparer, look, quad, last) if subtle else _by_edges(look, quad, last)
    return bisect_left(frames, True, hi=len(frames) - 1, key=gone)


def _by_edges(look: Look, quad: Quad, last: Picture) -> Callable[[Frame], bool]:
    """Only the edges that tell the line from what replaces it count."""
    telling = look.changes(last, quad)
    if np.count_nonzero(telling & look.strokes) > 0.25 * np.count_nonzero(telling):
        telling &= look.strokes
    return lambda frame: bool((look.changes(frame.grey, quad) & telling).sum() > 0.4 * telling.sum())


def _by_letters(comparer: Comparer, look: Look, quad: Quad, last: Picture) -> Callable[[Frame], bool]:
    """The edges of one changed stroke are outnumbered by those that move behind the line."""
    other = look.sample(last, quad)

    def gone(frame: Frame) -> bool:
        patch = look.sample(frame.grey, quad)
        return comparer.odds(look.patch, patch) > comparer.odds(other, patch)

    return gone


class Gauge:
    """Pixels on both sides of a line's strokes: a test of its presence, cheap enough for every frame."""

    def __init__(self, look: Look, quad: Quad, size: tuple[int, int]) -> None:
        rows, columns = np.nonzero(look.strokes)
        chosen = slice(None, None, len(rows) // POINTS + 1)
        y, x = rows[chosen], columns[chosen]
        dx, dy = (side[y, x] / look.edges.strength[y, x] for side in (look.edges.x, look.edges.y))
        xs, ys = look.to_frame(quad, np.stack([x + dx, x - dx]), np.stack([y + dy, y - dy]))
        self._points = ys.astype(int).clip(0, size[1] - 1), xs.astype(int).clip(0, size[0] - 1)

    def __call__(self, grey: Picture) -> int:
        light, dark = grey[self._points].sum(axis=1).tolist()
        return light - dark

    def blink(self, frames: Sequence[Frame]) -> tuple[Frame, Frame] | None:
        """The first frame without the line and the first with it again, if it blinks between the two ends."""
        levels = [self(frame.grey) for frame in frames]
        floor = BLINK * min(levels[0], levels[-1])
        gone = [number for number, level in enumerate(levels) if level < floor]
        return (frames[gone[0]], frames[gone[-1] + 1]) if gone and floor > 0 else None

    def pops(self, shown: Frame, beside: Frame, full: Frame) -> bool:
        """Whether the line, which `full` shows well, comes or goes at one stroke between two frames."""
        return self(shown.grey) - self(beside.grey) > POP * self(full.grey) > 0
