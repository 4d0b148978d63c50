"""Stitches a crawling line, which may be far wider than the frame, into one picture."""

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Picture, Quad
from framegrep_indexer.video import Frame

HEIGHT = 48
SLIDE = 1.0  # seconds
UNSEEN = 4.0  # heights that a tape may travel before it is found or after it is lost
RIM = 1.0  # heights at the edge of a view, which may be cut or shaded and so are taken from the next view


class Tape:
    """Places on the tape are x in the frame that it began with."""

    def __init__(self, t: float, picture: Picture, quad: Quad) -> None:
        self.left, self.top, self.right, self.bottom = geometry.bounds(quad)
        self.window = self.left, self.right  # the part of the frame in which it shows
        self.shifts = [(t, 0.0)]  # how far it has moved, at each time
        self._scale = min(1.0, HEIGHT / self.height)
        self._pieces = [(self.left, geometry.resize(picture, self._size(self.left, self.right)))]

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def length(self) -> float:
        return self.right - self.left

    @property
    def lasting(self) -> bool:
        """A caption that slides into place crawls too, but only for a moment."""
        return self.shifts[-1][0] - self.shifts[0][0] > SLIDE

    def move(self, t: float, by: float) -> None:
        self.shifts.append((t, self.shifts[-1][1] + by))

    def extend(self, frame: Frame, x0: float, x1: float) -> None:
        """Take in what this frame shows between x0 and x1, if it is new."""
        shift, rim = self.shifts[-1][1], RIM * self.height
        self.window = min(self.window[0], x0), max(self.window[1], x1)
        if x1 - shift > self.right:
            self._take(frame, max(0.0, max(self.left, self.right - rim) + shift), x1)
        if x0 - shift < self.left:
            self._take(frame, x0, min(frame.size[0], min(self.right, self.left + rim) + shift))
        self.left, self.right = min(self.left, x0 - shift), max(self.right, x1 - shift)

    def shifts_around(self, start: float, end: float) -> list[tuple[float, float]]:
        """The shifts from start to end, and beyond if the tape was then creeping in or out, unfollowed."""
        (first, a), (last, b) = self.shifts[0], self.shifts[-1]
        speed = (b - a) / (last - first) or 1.0
        crossings = sorted(
            [(self.window[0] - self.right - a) / speed, (self.window[1] - self.left - a) / speed]
        )
        comes, goes = first + crossings[0], first + crossings[1]
        slack = UNSEEN * self.height / max(abs(speed), self.height)
        start = min(first, comes if 0 < start - comes < slack else start)
        end = max(last, goes if 0 < goes - end < slack else end)
        return [(start, a + speed * (start - first)), *self.shifts, (end, b + speed * (end - last))]

    def picture(self) -> Picture:
        width, height = self._size(self.left, self.right)
        canvas = np.zeros((height, width + 2, 3), np.uint8)
        for x, piece in self._pieces:
            column = round((x - self.left) * self._scale)
            canvas[:, column : column + piece.shape[1]] = piece
        return canvas[:, :width]

    def _take(self, frame: Frame, x0: float, x1: float) -> None:
        picture = frame.crop(geometry.box_quad(x0, self.top, x1, self.bottom), self._size(x0, x1))
        self._pieces.append((x0 - self.shifts[-1][1], picture))

    def _size(self, x0: float, x1: float) -> geometry.Size:
        return max(1, round((x1 - x0) * self._scale)), round(self.height * self._scale)
