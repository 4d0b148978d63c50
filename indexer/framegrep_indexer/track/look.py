"""What a line's strokes look like, and whether another frame shows the same.

Strokes are compared by the direction of their strong edges. That is blind to polarity, to fades and to
most of what moves behind the text, but not to one changed digit.
"""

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
SAME = 0.10  # of a window's edges may change in the same line
SIMILAR = 0.35  # of all edges may change in what might be the same line
NOISE = 6  # grey levels


class Change(NamedTuple):
    """Shares of the edges that came or went."""

    worst: float  # in any one window
    overall: float

    @property
    def same(self) -> bool:
        return self.worst <= SAME

    @property
    def similar(self) -> bool:
        return self.overall <= SIMILAR


UNCHANGED, GONE = Change(0.0, 0.0), Change(1.0, 1.0)


class Edges:
    def __init__(self, patch: Picture) -> None:
        self.x, self.y = cv2.Sobel(patch, cv2.CV_32F, 1, 0), cv2.Sobel(patch, cv2.CV_32F, 0, 1)
        self.strength = cv2.magnitude(self.x, self.y)
        sample = self.strength.ravel()[::3]
        rank = int(0.93 * len(sample))
        self.contrast = max(4.0 * NOISE, float(np.partition(sample, rank)[rank]))


class Look:
    def __init__(self, grey: Picture, quad: Quad) -> None:
        self.quad = quad
        self.line_width, height = geometry.size_at(quad, HEIGHT)
        self.size = self.line_width + round(AHEAD * height), height
        self.patch = self.sample(grey, quad)
        self.edges = Edges(self.patch)
        self._visible = self._inside(grey, quad)
        self.strokes = (self.edges.strength > STRONG * self.edges.contrast) & self._visible
        self.strokes[:, self.line_width :] = False

    def extent(self, quad: Quad) -> Quad:
        """What the patch covers when the line is at `quad`."""
        extent = quad.copy()
        extent[1:3] += (quad[1] - quad[0]) * (self.size[0] / self.line_width - 1)
        return extent

    def sample(self, grey: Picture, quad: Quad) -> Picture:
        return geometry.straighten(grey, self.extent(quad), self.size)

    def compare(self, grey: Picture, quad: Quad) -> Change:
        changed, visible = self.changes(grey, quad)
        if changed is None:
            return UNCHANGED
        strokes = np.count_nonzero(self.strokes & visible)
        if strokes < max(8, 0.3 * np.count_nonzero(self.strokes)):
            return GONE
        window = max(2, round(WINDOW * self.size[1]))
        worst = np.convolve(changed.sum(axis=0), np.ones(window), "valid").max()
        usual = strokes * min(1.0, window / np.count_nonzero((self.strokes & visible).any(axis=0)))
        return Change(worst / usual, np.count_nonzero(changed) / strokes)

    def changes(self, grey: Picture, quad: Quad) -> tuple[NDArray[Any] | None, Any]:
        """Where a strong edge has come or gone (None if no pixel moved), and what lies within the frame."""
        patch = self.sample(grey, quad)
        if cv2.norm(patch, self.patch, cv2.NORM_INF) <= NOISE:
            return None, True
        old, new = self.edges, Edges(patch)
        aligned = old.x * new.x + old.y * new.y > 0.5 * old.strength * new.strength
        floor = FAINT * max(min(old.contrast, new.contrast), 0.7 * old.contrast)
        gone = self.strokes & ~(aligned & (new.strength > floor))
        come = (new.strength > STRONG * max(old.contrast, new.contrast)) & ~(aligned & (old.strength > floor))
        visible = self._inside(grey, quad) & self._visible
        return (gone | come) & visible, visible

    def _inside(self, grey: Picture, quad: Quad) -> Any:
        """Which pixels of the patch lie within the frame; plain True if all do."""
        extent = self.extent(quad)
        x0, y0, x1, y1 = geometry.bounds(extent)
        rows, columns = grey.shape
        if x0 >= 0 and y0 >= 0 and x1 <= columns and y1 <= rows:
            return True
        x, y = self.to_frame(quad, np.arange(self.size[0])[None], np.arange(self.size[1])[:, None])
        return (x > 1.5) & (y > 1.5) & (x < columns - 1.5) & (y < rows - 1.5)

    def to_frame(self, quad: Quad, x: Any, y: Any) -> tuple[Any, Any]:
        """Where pixels of the patch lie in the frame."""
        along, across = (quad[1] - quad[0]) / self.line_width, (quad[3] - quad[0]) / self.size[1]
        across_x, across_y = quad[0, 0] + (y + 0.5) * across[0], quad[0, 1] + (y + 0.5) * across[1]
        return across_x + (x + 0.5) * along[0], across_y + (x + 0.5) * along[1]
