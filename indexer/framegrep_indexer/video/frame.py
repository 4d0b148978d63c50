"""A decoded frame, seen upright and with square pixels. Nothing is converted until it is looked at."""

from typing import NamedTuple

import av

from framegrep_indexer import geometry
from framegrep_indexer.geometry import Size
from framegrep_indexer.protocols import Picture, Quad
from framegrep_indexer.video.planes import Colours, Orientation, planes_of

FULL_HD = 1920 * 1088
HEAVY_BITS = 12 * FULL_HD  # what a frame of ordinary HD takes
TALLEST_CROP = 96  # no reader gains from more


class View(NamedTuple):
    """The size that we work at, the same for every frame of a video, and the way up."""

    size: Size
    orientation: Orientation


class Frame:
    """Shows from `t` until `end`. Threads may share it: at worst, two of them make the same plane."""

    def __init__(
        self, raw: av.VideoFrame, previous: av.VideoFrame | None, t: float, end: float, view: View
    ) -> None:
        self.t, self.end, self.size = t, end, view.size
        self.colours = Colours.of(raw)
        self._orientation = view.orientation
        self._raw, self._previous = raw, previous if raw.interlaced_frame else None
        self._luma: list[Picture] = []
        self._chroma: list[Picture] = []
        # A heavy frame is reduced at once, so that looking back does not hold it.
        if raw.width * raw.height * raw.format.padded_bits_per_pixel > HEAVY_BITS:
            self._luma, self._chroma = [self.grey], self.chroma
            del self._raw, self._previous

    @property
    def grey(self) -> Picture:
        self._luma = self._luma or self._planes(range(1), self.size)
        return self._luma[0]

    @property
    def chroma(self) -> list[Picture]:
        """The blue and red planes, at half the size."""
        self._chroma = self._chroma or self._planes(
            range(1, 3), ((self.size[0] + 1) // 2, (self.size[1] + 1) // 2)
        )
        return self._chroma

    def colour(self, size: Size) -> Picture:
        return self.colours.bgr(*(geometry.resize(plane, size) for plane in (self.grey, *self.chroma)))

    def crop(self, quad: Quad, size: Size | None = None) -> Picture:
        """The quad straightened, in colour."""
        size = size or geometry.size_at(quad, TALLEST_CROP)
        chroma = (geometry.straighten(plane, quad / 2, size) for plane in self.chroma)
        return self.colours.bgr(geometry.straighten(self.grey, quad, size), *chroma)

    def _planes(self, numbers: range, size: Size) -> list[Picture]:
        stored = planes_of(self._raw, self._previous, numbers, self._orientation.turn(size))
        return [self._orientation.apply(plane) for plane in stored]
