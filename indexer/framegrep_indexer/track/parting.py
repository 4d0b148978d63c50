"""Parts a ticker from the label and the clock at its ends, which a detector sees as one line with it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Picture, Quad
from framegrep_indexer.track import motion
from framegrep_indexer.track.look import Look
from framegrep_indexer.video import Frame

FLEETING = 0.3  # of its strokes are elsewhere a moment before and after, in text that crawls
SHADE = 25  # grey levels between two plates
INSET = 0.25  # heights from a plate's edge at which the pieces end, since crops have a margin


def part(quad: Quad, frames: list[Frame], crawling: bool = False) -> list[Quad]:
    """The quad; or, if only a stretch of it crawls, that stretch and then what stands beside it.

    Unless the quad is known to hold a crawling line, what stands must be on a plate of another shade.
    """
    height, length = geometry.height(quad), geometry.length(quad)
    if len(frames) < 3 or geometry.slant(quad) or length < 2 * height:
        return [quad]
    first, middle, last = (frame.grey for frame in (frames[0], frames[len(frames) // 2], frames[-1]))
    look = Look(middle, quad)
    fleeting = look.strokes & look.changes(first, quad)
    if np.count_nonzero(fleeting) < look.size[1]:
        return [quad]
    left, right = _walls(look, fleeting & look.changes(last, quad), 0 if crawling else SHADE)
    if not (left or right):
        return [quad]
    scale, inset = length / look.line_width, INSET * height
    a, b = length - left * scale if left else -inset, right * scale if right else length + inset
    extents = [(a + inset, b - inset), (0, a - inset), (b + inset, length)]
    pieces = [geometry.place(quad, (round(x0), 0, round(x1), height)) for x0, x1 in extents if x1 - x0 > 2]
    return pieces if pieces and (crawling or _may_crawl(pieces[0], middle, last)) else [quad]


def _may_crawl(quad: Quad, before: Picture, after: Picture) -> bool:
    """A brief cue is fleeting too, but is not found again beside where it was."""
    if geometry.length(quad) < 1.2 * geometry.height(quad):
        return True  # too little to look for
    return motion.search(Look(before, quad), after, quad, reach=1.0, bend=False)[1].likeness > 0.4


def _walls(look: Look, fleeting: NDArray[Any], least: int) -> tuple[int | None, int | None]:
    """Where standing text begins on each side of what crawls, counted from the opposite end."""
    width, height = look.line_width, look.size[1]
    core = np.s_[height // 5 : -height // 5, :width]  # a wide box overhangs the plates
    patch, strokes = look.patch[:, :width], look.strokes[core].sum(axis=0)
    crawls = _crawling(fleeting[core].sum(axis=0), strokes, height)
    if not len(crawls):
        return None, None
    start, end = crawls[0], crawls[-1] + 1
    left = _wall(patch[:, ::-1], strokes[::-1], width - end, width - start, least)
    return left, _wall(patch, strokes, start, end, least)


def _crawling(moved: NDArray[Any], strokes: NDArray[Any], height: int) -> NDArray[Any]:
    """The columns in which strokes are fleeting, as are many of those around them."""
    window = np.ones(min(len(moved), height // 2))
    near, around = (np.convolve(counts, window, "same") for counts in (moved, strokes))
    return np.flatnonzero((moved > 0) & (near > FLEETING * around) & (near > height / 3))


def _wall(patch: NDArray[Any], strokes: NDArray[Any], start: int, end: int, least: int) -> int | None:
    """The column at which the plate of some standing text begins, past the stretch that crawls."""
    height = len(patch)
    if len(strokes) - end < 1.5 * height or strokes[end:].sum() < 2 * height:
        return None
    ours, theirs = np.median(patch[:, start:end]), np.median(patch[:, -(len(strokes) - end) // 2 :])
    if abs(ours - theirs) < least:
        return None
    if abs(ours - theirs) < SHADE:
        return end + int((strokes[end:] > 1).argmax()) - height // 4
    grounds = np.median(patch[:, end:], axis=0)
    return end + int((np.abs(grounds - theirs) < np.abs(grounds - ours)).argmax())
