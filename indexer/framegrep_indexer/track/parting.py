"""Parts a ticker from the label and the clock at its ends, which a detector sees as one line with it."""

from itertools import groupby, pairwise

import cv2
import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Quad
from framegrep_indexer.track.look import Look
from framegrep_indexer.video import Frame

STEP = 25  # grey levels between two plates
FLEETING = 0.2  # of its strokes are elsewhere a moment before and after, in text that crawls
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

    def crawls(plate: tuple[int, int]) -> bool:
        inside = np.s_[:, plate[0] + 2 : plate[1] - 2]
        return bool(fleeting[inside].sum() >= FLEETING * look.strokes[inside].sum())

    runs = [list(run) for _, run in groupby(pairwise([0, *walls, look.line_width]), crawls)]
    cuts = [run[0][0] * length / look.line_width for run in runs[1:]]
    starts, ends = [0, *(x + INSET * height for x in cuts)], [*(x - INSET * height for x in cuts), length]
    pieces = [(round(a), round(b)) for a, b in zip(starts, ends, strict=True) if b - a > height / 2]
    return [geometry.place(quad, (a, 0, b, height)) for a, b in pieces] if cuts else [quad]


def _walls(look: Look) -> list[int]:
    """Columns at which the ground changes its shade from top to bottom, as no letter does."""
    patch, height = look.patch[:, : look.line_width], look.size[1]
    ground = np.median(patch[[1, 2, height // 2, -3, -2]], axis=0) if height > 6 else patch[0]
    ground = cv2.medianBlur(ground.astype(np.uint8)[None], height // 2 | 1)[0].astype(int)
    steps = np.abs(ground[3:] - ground[:-3])
    walls: list[int] = []
    for x in np.flatnonzero(steps > STEP).tolist():
        if steps[x] == steps[max(0, x - 3) : x + 4].max() and (not walls or x - walls[-1] > 4):
            walls.append(x + 2)
    return walls
