"""A decoded picture of any pixel format as planes of 8-bit luma and colour."""

import threading
from functools import cache
from typing import NamedTuple, Self

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, ColorTrc, VideoReformatter

from framegrep_indexer import geometry
from framegrep_indexer.geometry import Size
from framegrep_indexer.protocols import Picture

# FFmpeg's number for each colour matrix, and the weights of red and blue in its luma.
BT709, BT601, BT2020 = 1, 6, 9
WEIGHTS = {BT709: (0.2126, 0.0722), 5: (0.299, 0.114), BT601: (0.299, 0.114), BT2020: (0.2627, 0.0593)}
# HDR signal levels and the ordinary ones they become. The curves never level off: white text must stay
# apart from a bright sky.
HDR_CURVES = {
    ColorTrc.SMPTE2084: ([0, 0.15, 0.3, 0.58, 1], [0, 0.08, 0.27, 0.8, 1]),
    ColorTrc.ARIB_STD_B67: ([0, 0.75, 1], [0, 0.86, 1]),
}
HDR_SATURATION = 1.5  # stands in for the move from the wide gamut
MOTION = 12  # grey levels

_thread = threading.local()


class Orientation(NamedTuple):
    transposed: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, raw: av.VideoFrame) -> Self:
        matrix = raw.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def turn(self, size: Size) -> Size:
        return (size[1], size[0]) if self.transposed else size

    def apply(self, picture: Picture) -> Picture:
        if self.transposed:
            picture = cv2.transpose(picture)
        if self.flip_x or self.flip_y:
            picture = cv2.flip(picture, -1 if self.flip_x and self.flip_y else int(self.flip_x))
        return picture


class Colours(NamedTuple):
    """How the planes make colours."""

    matrix: int
    full_range: bool

    @classmethod
    def of(cls, raw: av.VideoFrame) -> Self:
        if not _depth(raw.format.name):
            return cls(BT601, False)  # as `_planar` makes them
        usual = BT709 if raw.height > 576 else BT601
        return cls(raw.colorspace if raw.colorspace in WEIGHTS else usual, raw.color_range == ColorRange.JPEG)

    def bgr(self, luma: Picture, blue: Picture, red: Picture) -> Picture:
        return cv2.transform(cv2.merge([luma, blue, red]), _to_bgr(self))


@cache
def _to_bgr(colours: Colours) -> Picture:
    r, b = WEIGHTS[colours.matrix]
    g = 1 - r - b
    black, gains = (0, (1, 1, 1)) if colours.full_range else (16, (255 / 219, 255 / 224, 255 / 224))
    mix = (
        np.array([[1, 2 - 2 * b, 0], [1, -2 * b * (1 - b) / g, -2 * r * (1 - r) / g], [1, 0, 2 - 2 * r]])
        * gains
    )
    return np.column_stack([mix, -mix @ (black, 128, 128)]).astype(np.float32)


@cache
def _depth(name: str) -> int:
    """The bits in a sample if the format is planar YUV, which can be used in place; otherwise 0."""
    layout = av.VideoFormat(name)
    return layout.components[0].bits if name.startswith("yuv") and not layout.is_big_endian else 0


def _planar(raw: av.VideoFrame) -> av.VideoFrame:
    if not hasattr(_thread, "reformatter"):
        _thread.reformatter = VideoReformatter()  # costly to set up, and unsafe to share
    return _thread.reformatter.reformat(
        raw,
        format="yuv420p",
        dst_colorspace="ITU601",
        src_color_range=raw.color_range,
        dst_color_range=ColorRange.MPEG,
        threads=1,
    )


def planes_of(
    raw: av.VideoFrame, previous: av.VideoFrame | None, numbers: range, size: Size
) -> list[Picture]:
    """The planes with these numbers (0 is luma) at that size. The usual video's are not even copied."""
    planes = _samples(raw, numbers)
    if raw.interlaced_frame:
        alike = previous and (previous.width, previous.height) == (raw.width, raw.height)
        earlier = _samples(previous, numbers) if previous and alike else [None] * len(planes)
        planes = list(map(_deinterlace, planes, earlier))
    planes = [plane if plane.shape[::-1] == size else geometry.resize(plane, size) for plane in planes]
    if raw.color_trc in HDR_CURVES:
        return [cv2.LUT(plane, _hdr_table(raw.color_trc, numbers[0] == 0)) for plane in planes]
    return planes


def _samples(raw: av.VideoFrame, numbers: range) -> list[Picture]:
    bits = _depth(raw.format.name)
    planes = (raw if bits else _planar(raw)).planes[numbers.start : numbers.stop]
    kind, step = (np.uint16, 2) if bits > 8 else (np.uint8, 1)
    views: list[Picture] = [
        np.ndarray((p.height, p.width), kind, p, strides=(p.line_size, step))  # type: ignore[arg-type]
        for p in planes
    ]
    return [cv2.convertScaleAbs(view, alpha=2 ** (8 - bits)) for view in views] if bits > 8 else views


def _deinterlace(plane: Picture, earlier: Picture | None) -> Picture:
    """Where the picture moves, keep each odd row between its neighbours. Still text keeps all its detail."""
    if len(plane) < 3:
        return plane
    above, odd, below = plane[:-2:2], plane[1:-1:2], plane[2::2]
    between = cv2.max(cv2.min(above, below), cv2.min(cv2.max(above, below), odd))
    result = plane.copy()
    if earlier is None:
        result[1:-1:2] = between
    else:
        change = cv2.max(cv2.absdiff(odd, earlier[1:-1:2]), cv2.absdiff(above, earlier[:-2:2]))
        moving = cv2.threshold(cv2.dilate(change, np.ones((3, 7), np.uint8)), MOTION, 255, cv2.THRESH_BINARY)[
            1
        ]
        cv2.copyTo(between, moving, result[1:-1:2])
    return result


@cache
def _hdr_table(transfer: ColorTrc, luma: bool) -> Picture:
    codes = np.arange(256)
    if luma:
        levels = 16 + 219 * np.interp((codes - 16) / 219, *HDR_CURVES[transfer])
    else:
        levels = 128 + HDR_SATURATION * (codes - 128)
    return levels.round().clip(0, 255).astype(np.uint8)
