"""A decoded frame, seen upright and with square pixels. Nothing is converted until it is looked at."""

import av
import cv2
import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.geometry import Size
from framegrep_indexer.protocols import Picture, Quad

PLANAR = ("yuv420p", "yuvj420p")
TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
TALLEST_CROP = 96  # no reader gains from more


class Frame:
    """Shows from `t` until `end`. `size` is the size that we work at, the same for every frame of a video."""

    def __init__(self, raw: av.VideoFrame, t: float, end: float, size: Size, turns: int) -> None:
        self.t, self.end, self.size = t, end, size
        self._turns = turns
        self._stored = size[::-1] if turns % 2 else size
        # A frame larger than we work at is reduced at once, so that looking back does not hold it.
        self._raw = self._planar(raw) if raw.width * raw.height > size[0] * size[1] else raw
        self._planes: list[Picture] = []

    @property
    def grey(self) -> Picture:
        return self.planes[0]

    @property
    def planes(self) -> list[Picture]:
        """Luma, and the two colour planes at half its size."""
        if not self._planes:
            self._raw = self._planar(self._raw)
            planes = [_pixels(plane) for plane in self._raw.planes]
            self._planes = [cv2.rotate(p, TURNS[self._turns]) for p in planes] if self._turns else planes
        return self._planes

    def colour(self, size: Size) -> Picture:
        return _bgr(*(geometry.resize(plane, size) for plane in self.planes))

    def crop(self, quad: Quad) -> Picture:
        """The quad straightened, in colour."""
        size = geometry.size_at(quad, TALLEST_CROP)
        luma, *chroma = self.planes
        return _bgr(
            geometry.straighten(luma, quad, size), *(geometry.straighten(p, quad / 2, size) for p in chroma)
        )

    def _planar(self, raw: av.VideoFrame) -> av.VideoFrame:
        if raw.format.name in PLANAR and (raw.width, raw.height) == self._stored:
            return raw
        return raw.reformat(*self._stored, "yuv420p", interpolation="AREA")


def _pixels(plane: av.video.plane.VideoPlane) -> Picture:
    return np.ndarray((plane.height, plane.width), np.uint8, plane, strides=(plane.line_size, 1))


def _bgr(luma: Picture, blue: Picture, red: Picture) -> Picture:
    return cv2.cvtColor(cv2.merge([luma, red, blue]), cv2.COLOR_YCrCb2BGR)
