"""Parts a ticker from the label and the clock at its ends, which a detector sees as one line with it."""

from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Quad
from framegrep_indexer.track.look import Look
from framegrep_indexer.video import Frame

STEP = 25  # grey levels between two plates
FLEETING = 0.3  # of its strokes are elsewhere a moment before and after, in text that crawls
LASTING = 0.1  # at most this share of them is, in text that stands
INSET = 0.25  # heights from a wall at which the pieces end, since crops have a margin


def part(quad: Quad, frames: list[Frame]) -> list[Quad]:
    """The quad, or its pieces if it spans plates of which some crawl and some stand."""
    height, length = geometry.height(quad), geometry.length(quad)
    if len(frames) < 3 or geometry.slant(quad) or length < 2 * height:
        return [quad]
    look = Look(frames[len(frames) // 2].grey, quad)
    if not (walls := _walls(look)):
        return [quad]
    fleeting = look.strokes & look.changes(frames[0].grey, quad) & look.changes(frames[-1].grey, quad)
    plates = [np.s_[:, a + 2 : b - 2] for a, b in pairwise([0, *walls, look.line_width])]
    strokes, moved = (np.array([mask[plate].sum() for plate in plates]) for mask in (look.strokes, fleeting))
    crawls, stands = moved > FLEETING * strokes + 2, moved < LASTING * (strokes - 2 * look.size[1])
    if not (crawls.any() and stands.any()):
        return [quad]
    cuts = [x * length / look.line_width for x in np.array(walls)[stands[:-1] != stands[1:]]]
    starts, ends = [0, *(x + INSET * height for x in cuts)], [*(x - INSET * height for x in cuts), length]
    pieces = [(round(a), round(b)) for a, b in zip(starts, ends, strict=True) if b - a > height / 2]
    return [geometry.place(quad, (a, 0, b, height)) for a, b in pieces]


def _walls(look: Look) -> list[int]:
    """Columns at which the ground changes its shade from top to bottom, as no letter does."""
    steps = np.maximum(*(_steps(look, round(share * look.size[1])) for share in (0.08, 0.22)))
    walls: list[int] = []
    for x in np.flatnonzero(steps > STEP).tolist():
        if steps[x] == steps[max(0, x - 3) : x + 4].max() and (not walls or x - walls[-1] > 4):
            walls.append(x + 2)
    return walls


def _steps(look: Look, row: int) -> NDArray[Any]:
    """How much the ground changes at each column, alike near the top and near the bottom."""
    rims = np.ascontiguousarray(look.patch[[row, -1 - row], : look.line_width])
    top, bottom = (cv2.medianBlur(rim[None], look.size[1] | 1)[0].astype(int) for rim in rims)
    upper, lower = top[3:] - top[:-3], bottom[3:] - bottom[:-3]
    return np.minimum(np.abs(upper), np.abs(lower)) * (upper * lower > 0)
