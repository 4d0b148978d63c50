"""Text that fades, turns, crawls or is filmed. Each is drawn as a `Caption` is, or is a background."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image, ImageDraw

from support.video import FONT, Caption, landscape, load_font


@dataclass
class Fading:
    caption: Caption
    seconds: float

    def draw(self, image, t):
        full = image.copy()
        self.caption.draw(full, t)
        strength = np.clip(min(t - self.caption.start, self.caption.end - t) / self.seconds, 0, 1)
        image.paste(Image.blend(image, full, strength))


@dataclass
class Karaoke:
    caption: Caption

    def draw(self, image, t):
        self.caption.draw(image, t)
        sung = image.copy()
        replace(self.caption, fill="#ffb020").draw(sung, t)
        share = np.clip((t - self.caption.start) / (self.caption.end - self.caption.start), 0, 1)
        image.paste(sung.crop((0, 0, round((0.2 + 0.6 * share) * image.width), image.height)))


@dataclass
class Turned:
    """Anticlockwise, about the middle of the picture."""

    caption: Caption
    degrees: float

    def draw(self, image, t):
        layer = Image.new("RGBA", image.size)
        self.caption.draw(layer, t)
        layer = layer.rotate(self.degrees, Image.Resampling.BICUBIC)
        image.paste(layer, mask=layer)


@dataclass
class Typed:
    text: str
    start: float
    end: float
    rate: float = 12  # characters a second

    def draw(self, image, t):
        if self.start <= t + 1e-6 < self.end:
            so_far = self.text[: 1 + int((t + 1e-6 - self.start) * self.rate)]
            style = {"stroke_width": 2, "stroke_fill": "black"}
            ImageDraw.Draw(image).text((60, 290), so_far, "white", load_font(FONT, 28), **style)


@dataclass
class Ticker:
    """Crawls from `right` to `left` on a band, whose ends are plates of other colours."""

    items: list
    between: str = " " * 12
    left: int = 0
    right: int = 640
    speed: float = 200  # pixels a second

    def draw(self, image, t):
        draw = ImageDraw.Draw(image)
        draw.rectangle((0, 312, image.width, 352), "#ebebeb")
        x = round(self.right - self.speed * t)
        draw.text((x, 332), self.between.join(self.items), "black", load_font(FONT, 24), anchor="lm")
        draw.rectangle((-1, 312, self.left - 1, 352), "#b40000")
        draw.rectangle((self.right, 312, image.width, 352), "#00005a")

    def times(self):
        """When each item comes into view, and when it has left."""
        width = load_font(FONT, 24).getlength
        ends = [width(self.between.join(self.items[: n + 1])) for n in range(len(self.items))]
        return [
            ((end - width(item)) / self.speed, (end + self.right - self.left) / self.speed)
            for item, end in zip(self.items, ends, strict=True)
        ]


@dataclass
class Page:
    """Rows of dark print from a left margin. `scrolled` gives the pixels by which they have moved up."""

    rows: list
    start: float
    end: float
    left: int = 40
    top: int = 20
    size: int = 20
    scrolled: object = lambda t: 0

    def draw(self, image, t):
        for number, row in enumerate(self.rows if self.start <= t + 1e-6 < self.end else ()):
            y = round(self.top + 1.6 * self.size * number - self.scrolled(t))
            if -2 * self.size < y < image.height:
                ImageDraw.Draw(image).text((self.left, y), row, "black", load_font(FONT, self.size))


def column(text, start, end, x):
    return [Caption(char, start, end, (x, 0.2 + 0.11 * n), 36) for n, char in enumerate(text)]


def rolling(rows, speed=0.4):
    """Credits that come up from below, a row every half second. The speed is in picture heights a second."""
    return [
        Caption(row, 0, 1e9, lambda t, n=n: (0.5, 1.05 + speed * (n / 2 - t)), outline=0)
        for n, row in enumerate(rows)
    ]


def filmed(text, camera):
    """A background with a sign in it. `camera` says how far each corner of the view strays at a time."""
    ground = landscape(960, 540, 3)[:, :960].astype(int)
    grain = np.random.default_rng(0).integers(-45, 45, (68, 120, 1)).repeat(8, 0).repeat(8, 1)[:540]
    street = Image.fromarray(np.uint8((ground + grain).clip(0, 255)))
    ImageDraw.Draw(street).rectangle((340, 200, 620, 270), "#28553c")
    Caption(text, 0, 1, (0.5, 0.435), 34, "#d2d2c8", outline=0).draw(street, 0)
    street = cv2.GaussianBlur(np.array(street), None, 0.8)

    def background(t, size):
        corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.float32(size)
        view = cv2.getPerspectiveTransform(np.float32(corners + np.array([160, 90]) + camera(t)), corners)
        return cv2.warpPerspective(street, view, size, borderMode=cv2.BORDER_REFLECT)

    return background
