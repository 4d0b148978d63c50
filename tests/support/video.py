"""Renders small videos whose text and timing are known exactly."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONT = "NotoSansCJK-Regular.ttc"  # Debian's fonts-noto-cjk; Pillow looks in the system's font folders


@dataclass
class Caption:
    """`text` and `at` (the centre, as fractions of the picture) may be functions of time."""

    text: str | Callable
    start: float
    end: float
    at: tuple | Callable = (0.5, 0.87)
    size: int = 28
    fill: str = "white"
    outline: int = 2
    font: str = FONT

    def draw(self, image, t):
        if not self.start <= t + 1e-6 < self.end:
            return
        text = self.text(t) if callable(self.text) else self.text
        x, y = self.at(t) if callable(self.at) else self.at
        style = {"anchor": "mm", "stroke_width": self.outline, "stroke_fill": "black"}
        place = (round(x * image.width), round(y * image.height))
        ImageDraw.Draw(image).text(place, text, self.fill, load_font(self.font, self.size), **style)


@cache
def load_font(name, size):
    return ImageFont.truetype(name, size)


@cache
def landscape(width, height, seed):
    """Soft coloured shapes, twice as wide as the picture so that it can pan."""
    blobs = np.random.default_rng(seed).integers(30, 200, (9, 32, 3), np.uint8)
    return cv2.resize(blobs, (2 * width, height), interpolation=cv2.INTER_CUBIC)


def panning(seed=0):
    """A background: a function of time and size that gives an RGB array."""

    def background(t, size):
        left = round(30 * t) % size[0]
        return landscape(*size, seed)[:, left : left + size[0]]

    return background


def draw_frame(captions, t, size=(640, 360), background=None):
    image = Image.fromarray(np.ascontiguousarray((background or panning())(t, size)))
    for caption in captions:
        caption.draw(image, t)
    return image


def render(path, captions, duration, size=(640, 360), fps=25, background=None):
    """Write an H.264 video and return its path."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(
            "libx264", Fraction(fps), {"preset": "ultrafast", "crf": "20", "g": "50"}
        )
        stream.cctx.width, stream.cctx.height = size
        for number in range(round(duration * fps)):
            image = draw_frame(captions, float(number / fps), size, background)
            container.mux(stream.encode(av.VideoFrame.from_image(image)))
        container.mux(stream.encode())
    return path


def plain(shade):
    """A background of one grey."""
    return lambda t, size: np.full((size[1], size[0], 3), shade, np.uint8)


def shots(*cuts):
    """A background that cuts to another view at each of these times."""
    return lambda t, size: panning(sum(t + 1e-6 >= cut for cut in cuts))(t, size)


def timed(lines, fps=25):
    """The text of each line or caption, with its first frame and the first frame without it."""
    return [(line.text, round(line.start * fps), round(line.end * fps)) for line in lines]
