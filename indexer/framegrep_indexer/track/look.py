"""What a line's strokes look like, and whether another frame shows the same.

Strokes are compared by the direction of their strong edges. That is blind to polarity, to fades and to
most of what moves behind the text, but not to one changed digit.
"""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Picture, Quad

HEIGHT = 32  # taller lines are reduced to this
AHEAD = 0.5  # heights past the line's end in which a newly typed letter would show
STRONG = 0.6  # an edge of the text has at least this share of the line's contrast
FAINT = 0.15  # and is still there with this share
WINDOW = 0.6  # heights: about one character
NOISE = 6  # grey levels


class Change(NamedTuple):
    worst: float  # the share of the edges that came or went, in any one window
    overall: float  # the same for the whole line
    likeness: float  # the correlation of all edges, which blur and a poor fit lower less

    @property
    def same(self) -> bool:
        return self.worst <= 0.1

    @property
    def slight(self) -> bool:
        return self.worst <= 0.4 and self.overall <= 0.1

    @property
    def similar(self) -> bool:
        """It may be the same line, if it stands still."""
        return self.overall <= 0.35

    @property
    def rewritten(self) -> bool:
        """Somewhere it differs by a whole letter, which blur and a poor fit seldom explain."""
        return self.worst >= 0.8

    @property
    def alike(self) -> bool:
        """It may be the same line, if it moves."""
        return self.similar or self.likeness >= 0.6


UNCHANGED, GONE = Change(0.0, 0.0, 1.0), Change(1.0, 1.0, 0.0)


class Edges:
    def __init__(self, patch: Picture) -> None:
        self.x, self.y = cv2.Sobel(patch, cv2.CV_32F, 1, 0), cv2.Sobel(patch, cv2.CV_32F, 0, 1)
        self.strength = cv2.magnitude(self.x, self.y)
        sample = self.strength.ravel()[::5]
        rank = int(0.93 * len(sample))
        self.contrast = max(4.0 * NOISE, float(np.partition(sample, rank)[rank]))


class Look:
    def __init__(self, grey: Picture, quad: Quad) -> None:
        self.line_width, height = geometry.size_at(quad, HEIGHT)
        self.size = self.line_width + round(AHEAD * height), height
        self.patch = self.sample(grey, quad)
        self.edges = Edges(self.patch)
        self._visible = self._inside(grey, quad)
        self.strokes = (self.edges.strength > STRONG * self.edges.contrast) & self._visible
        self.strokes[:, self.line_width :] = False
        self._reduced: dict[int, Picture] = {}

    def sample(self, grey: Picture, quad: Quad) -> Picture:
        return geometry.straighten(grey, self._extent(quad), self.size, rough=True)

    def reduced(self, height: int) -> Picture:
        """The line alone, no taller than this."""
        if height not in self._reduced:
            rows = min(height, self.size[1])
            columns = max(2, round(self.line_width * rows / self.size[1]))
            line = self.patch[:, : self.line_width]
            self._reduced[height] = cv2.resize(line, (columns, rows), interpolation=cv2.INTER_AREA)
        return self._reduced[height]

    def compare(self, grey: Picture, quad: Quad) -> Change:
        patch = self.sample(grey, quad)
        if cv2.norm(patch, self.patch, cv2.NORM_INF) <= NOISE:
            return UNCHANGED
        visible = self._inside(grey, quad) & self._visible
        strokes = self.strokes & visible
        count = np.count_nonzero(strokes)
        if count < max(8, 0.3 * np.count_nonzero(self.strokes)):
            return GONE
        changed, likeness = self._differences(Edges(patch), visible)
        window = max(2, round(WINDOW * self.size[1]))
        worst = np.convolve(changed.sum(axis=0), np.ones(window), "valid").max()
        usual = count * min(1.0, window / np.count_nonzero(strokes.any(axis=0)))
        return Change(worst / usual, np.count_nonzero(changed) / count, likeness)

    def changes(self, grey: Picture, quad: Quad) -> NDArray[Any]:
        """Where in the patch a strong edge has come or gone."""
        return self._differences(Edges(self.sample(grey, quad)), self._visible)[0]

    def to_frame(self, quad: Quad, x: Any, y: Any) -> tuple[Any, Any]:
        """Where pixels of the patch lie in the frame."""
        along, across = (quad[1] - quad[0]) / self.line_width, (quad[3] - quad[0]) / self.size[1]
        row_x, row_y = quad[0, 0] + (y + 0.5) * across[0], quad[0, 1] + (y + 0.5) * across[1]
        return row_x + (x + 0.5) * along[0], row_y + (x + 0.5) * along[1]

    def _differences(self, new: Edges, visible: Any) -> tuple[NDArray[Any], float]:
        old = self.edges
        dot = old.x * new.x + old.y * new.y
        aligned = dot > 0.5 * old.strength * new.strength
        floor = FAINT * max(min(old.contrast, new.contrast), 0.7 * old.contrast)
        gone = self.strokes & ~(aligned & (new.strength > floor))
        come = (new.strength > STRONG * max(old.contrast, new.contrast)) & ~(aligned & (old.strength > floor))
        mask = None if visible is True else visible.view(np.uint8)
        before, after = (cv2.norm(edges.strength, cv2.NORM_L2SQR, mask) for edges in (old, new))
        likeness = float(dot.sum(where=visible)) / math.sqrt(1 + before * max(after, 0.1 * before))
        return (gone | come) & visible, likeness

    def _extent(self, quad: Quad) -> Quad:
        """What the patch covers when the line is at `quad`."""
        extent = quad.copy()
        extent[1:3] += (quad[1] - quad[0]) * (self.size[0] / self.line_width - 1)
        return extent

    def _inside(self, grey: Picture, quad: Quad) -> Any:
        """Which pixels of the patch lie within the frame; plain True if all do."""
        x0, y0, x1, y1 = geometry.bounds(self._extent(quad))
        rows, columns = grey.shape
        if x0 >= 0 and y0 >= 0 and x1 <= columns and y1 <= rows:
            return True
        width, height = self.size
        x, y = self.to_frame(quad, np.arange(width, dtype="f")[None], np.arange(height, dtype="f")[:, None])
        return (x > 1.5) & (y > 1.5) & (x < columns - 1.5) & (y < rows - 1.5)
