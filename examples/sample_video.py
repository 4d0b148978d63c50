"""Draws a short harbour news clip to try framegrep on.

python examples/sample_video.py sample.mp4
"""

import math
import random
import sys
from functools import cache

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

WIDTH, HEIGHT, FPS, SECONDS = 1280, 720, 25, 15
PAN = 24  # pixels a second
WORLD = (WIDTH + PAN * SECONDS, HEIGHT)
HORIZON = 385
NAVY, GOLD, RED = "#10263f", "#ffc53d", "#c8442f"

SUBTITLES = [
    (0.6, 3.6, "The fog has lifted over the harbour.", "港口的雾已经散了"),
    (4.0, 7.2, "The first ferry leaves at seven.", "第一班渡轮七点出发"),
    (7.6, 10.8, "Tickets are sold at the north pier.", "船票在北码头出售"),
    (11.2, 14.4, "The last ferry comes back at nine.", "末班渡轮九点返回"),
]
TICKER = [
    "High tide at 11:42",
    "Light winds from the west",
    "Lighthouse open on Sunday",
    "Fish market until noon",
]


@cache
def latin(size):
    return ImageFont.load_default(size)


@cache
def chinese(size):
    try:
        return ImageFont.truetype("NotoSansCJK-Regular.ttc", size, index=2)  # Simplified
    except OSError:
        return None


class Canvas:
    """Draws shapes at twice the size, which gives them smooth edges."""

    def __init__(self, size):
        self.image = Image.new("RGBA", (2 * size[0], 2 * size[1]))
        self.draw = ImageDraw.Draw(self.image)

    def shape(self, kind, colour, *coordinates):
        getattr(self.draw, kind)([2 * value for value in coordinates], colour)

    def finished(self):
        return self.image.reduce(2)


def sky_and_sea():
    stops = {0: (62, 118, 178), 210: (156, 190, 214), HORIZON: (255, 214, 160)}
    stops |= {HORIZON + 1: (110, 158, 180), 520: (40, 100, 138), HEIGHT: (16, 54, 86)}
    channels = [np.interp(range(HEIGHT), list(stops), values) for values in zip(*stops.values(), strict=True)]
    return Image.fromarray(np.stack(channels, -1)[:, None].astype(np.uint8)).resize(WORLD)


def distance(chance):
    """Sun, clouds, hills and ripples."""
    canvas = Canvas(WORLD)
    canvas.shape("ellipse", "#fff4d6", 560, 215, 660, 315)
    for x, y in (330, 130), (800, 90), (1080, 190), (1420, 120):
        for dx, dy, radius in (0, 0, 20), (34, -14, 30), (76, -4, 24), (108, 4, 15):
            canvas.shape("ellipse", "#f3f3f1", x + dx - 2 * radius, y + dy - radius, x + dx + radius, y + 20)
    for colour, rise, wave in ("#97a5bd", 75, 170), ("#66849f", 38, 115):
        ridge = [
            (x, HORIZON - rise * (1 + 0.6 * math.sin(x / wave + rise) + 0.2 * math.sin(x / 47)))
            for x in range(0, WORLD[0] + 8, 8)
        ]
        canvas.shape("polygon", colour, *np.ravel([(0, HORIZON), *ridge, (WORLD[0], HORIZON)]).tolist())
    for _ in range(260):
        x, depth = chance.uniform(0, WORLD[0]), chance.random() ** 1.6
        y, colour = HORIZON + 6 + 300 * depth, (255, 236, 205, round(130 - 105 * depth))
        canvas.shape("ellipse", colour, x, y, x + chance.uniform(20, 50) * (1 + 2 * depth), y + 1 + 2 * depth)
    return canvas.finished()


def shore():
    """A lighthouse on the left, and on the right a quay with houses and a sign."""
    canvas = Canvas(WORLD)
    canvas.shape("polygon", "#2f4457", 0, 470, 0, 392, 150, 380, 250, 396, 330, 432, 380, 470)
    for band, colour in enumerate(["#f6f1e7", RED] * 3):
        top, half = 210 + 30 * band, 17 + 2 * band
        corners = 190 - half, top, 190 + half, top, 192 + half, top + 30, 188 - half, top + 30
        canvas.shape("polygon", colour, *corners)
    canvas.shape("rectangle", GOLD, 178, 182, 202, 206)
    canvas.shape("rectangle", NAVY, 166, 204, 214, 211)
    canvas.shape("polygon", NAVY, 170, 183, 190, 162, 210, 183)
    for number, colour in enumerate(["#d9694b", "#efc46a", "#5f9c94", "#eadfcb"]):
        left, top = 1230 + 104 * number, 300 - 34 * (number % 2)
        canvas.shape("rectangle", colour, left, top, left + 100, 462)
        canvas.shape("polygon", "#3c3744", left - 6, top, left + 50, top - 46, left + 106, top)
        for x, y in ((left + x, y) for x in (18, 60) for y in (top + 24, top + 88)):
            canvas.shape("rectangle", "#35506a", x, y, x + 22, y + 36)
    for x in range(930, WORLD[0], 84):
        canvas.shape("rectangle", "#33291f", x, 470, x + 14, 535)
    canvas.shape("rectangle", "#765a41", 905, 460, WORLD[0], 482)
    for x in 975, 1165:
        canvas.shape("rectangle", "#3d3128", x, 330, x + 9, 460)
    canvas.shape("polygon", "#1d5a48", 945, 318, 1203, 304, 1203, 382, 945, 388)
    words = Image.new("RGBA", (520, 160))
    ImageDraw.Draw(words).text((260, 80), "NORTH PIER", "#efe6cf", latin(76), "mm", stroke_width=1)
    canvas.image.alpha_composite(words.rotate(2.2, Image.Resampling.BICUBIC), (2 * 944, 2 * 308))
    return canvas.finished()


def boat():
    canvas = Canvas((330, 150))
    canvas.shape("ellipse", (255, 255, 255, 90), 0, 128, 320, 144)
    canvas.shape("polygon", RED, 120, 8, 150, 8, 156, 44, 118, 44)
    canvas.shape("polygon", "#e9e6dd", 84, 38, 216, 38, 232, 66, 84, 66)
    canvas.shape("polygon", "#fbfaf5", 48, 64, 254, 64, 274, 100, 48, 100)
    canvas.shape("polygon", "#35506a", 150, 46, 213, 46, 220, 58, 150, 58)
    canvas.shape("polygon", "#35506a", 62, 74, 250, 74, 257, 87, 62, 87)
    canvas.shape("polygon", NAVY, 26, 98, 322, 92, 288, 136, 40, 136)
    canvas.shape("polygon", GOLD, 28, 105, 316, 99, 313, 103, 29, 109)
    return canvas.finished()


def draw_lower_third(draw):
    draw.rectangle((60, 468, 400, 552), NAVY)
    draw.rectangle((52, 468, 60, 552), GOLD)
    draw.text((78, 496), "Harbour Office", "white", latin(36), "lm")
    draw.text((78, 533), "Morning shipping report", GOLD, latin(22), "lm")


def draw_ticker(draw, t):
    draw.rectangle((0, 676, WIDTH, HEIGHT), NAVY)
    x = 700 - 130 * t
    for item in TICKER:
        draw.text((round(x), 698), item, "white", latin(25), "lm")
        x += latin(25).getlength(item) + 130


def draw_graphics(picture, t):
    draw = ImageDraw.Draw(picture)
    draw.rounded_rectangle((1070, 36, 1236, 82), 8, RED)
    draw.text((1153, 59), "COAST TV", "white", latin(28), "mm")
    if 1.2 <= t < 6.4:
        draw_lower_third(draw)
    draw_ticker(draw, t)
    outlined = {"fill": "white", "anchor": "mm", "stroke_width": 2, "stroke_fill": "black"}
    for start, end, english, mandarin in SUBTITLES:
        if start <= t < end:
            draw.text((WIDTH / 2, 638), english, font=latin(36), **outlined)
            if chinese(34):
                draw.text((WIDTH / 2, 591), mandarin, font=chinese(34), **outlined)


def frames():
    world, ferry = sky_and_sea(), boat()
    for layer in distance(random.Random(1)), shore():
        world.paste(layer, mask=layer)
    world = world.filter(ImageFilter.GaussianBlur(0.7))  # no lens is as sharp as a caption
    for number in range(SECONDS * FPS):
        t = number / FPS
        left = round(PAN * t)
        picture = world.crop((left, 0, left + WIDTH, HEIGHT))
        picture.paste(ferry, (round(400 + 12 * t) - left, 318 + round(2 * math.sin(2 * t))), ferry)
        draw_graphics(picture, t)
        yield av.VideoFrame.from_ndarray(np.asarray(picture), "rgb24")


def render(path):
    with av.open(f"file:{path}", "w", "mp4") as container:
        stream = container.add_stream("libx264", FPS, {"preset": "superfast", "crf": "20", "g": "50"})
        stream.cctx.width, stream.cctx.height = WIDTH, HEIGHT
        for frame in frames():
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


if __name__ == "__main__":
    render(sys.argv[1] if sys.argv[1:] else "sample.mp4")
