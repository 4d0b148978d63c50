"""Renders the clips that reading.py adds to the measured ones, once, into the user's cache folder.

`python benchmarks/clips.py NAME...` prints their paths. Delete a file to have it rendered again.
"""

import io
import math
import random
import sys
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw
from platformdirs import user_cache_path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.video import FONT, Caption, draw_frame, landscape, load_font

FOLDER = user_cache_path("framegrep-benchmarks", appauthor=False)
HD, FULL_HD, UHD = (1280, 720), (1920, 1080), (3840, 2160)
SECONDS = 8
WORDS = (
    "the ferry harbour morning leaves before after island weather report tickets crew bridge northern "
    "passengers timetable winter summer route engine captain market station open closed every from with"
)
SUBTITLES = (
    "The first ferry leaves at seven.",
    "第一班渡轮七点出发",
    "Bring a coat, it will rain.",
    "港口的雾已经散了",
)
SIGNS = ("HARBOUR ROAD", "Fresh Fish Daily", "渡轮码头", "Tickets 200 m", "NO PARKING", "Lighthouse Cafe")

Size = tuple[int, int]
Draw = Callable[[float], Image.Image]  # the picture at a time


def encode(draw: Draw, seconds: float, fps: int = 25) -> bytes:
    """H.264 with B-frames and deblocking, so that it costs as much to decode as ordinary video."""
    file = io.BytesIO()
    with av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", fps, {"preset": "veryfast", "crf": "23"})
        stream.cctx.width, stream.cctx.height = draw(0).size
        for number in range(round(seconds * fps)):
            container.mux(stream.encode(av.VideoFrame.from_image(draw(number / fps))))
        container.mux(stream.encode())
    return file.getvalue()


def splice(path: Path, pieces: Iterable[bytes]) -> None:
    """Copy the packets of like pieces one after another: hours of video with no more encoding."""
    with av.open(path, "w", "mp4") as output:
        start = 0
        for piece in pieces:
            with av.open(io.BytesIO(piece)) as source:
                video = source.streams.video[0]
                if not start:
                    stream = output.add_stream_from_template(video)
                for packet in filter(lambda packet: packet.size, source.demux(video)):
                    packet.pts, packet.dts, packet.stream = packet.pts + start, packet.dts + start, stream
                    output.mux(packet)
                start += video.duration


@cache
def ground(size: Size) -> np.ndarray:
    """The tests' landscape with detail at several scales, which gives the decoder and detectors work."""
    picture, chance = landscape(*size, 0), np.random.default_rng(0)
    for rows in (45, 135, 540):
        detail = cv2.resize(chance.integers(0, 40, (rows, 4 * rows), np.uint8), picture.shape[1::-1])
        picture = cv2.addWeighted(picture, 1, cv2.cvtColor(detail, cv2.COLOR_GRAY2RGB), 1, -20)
    return picture


def pan(t: float, size: Size) -> np.ndarray:
    left = round(size[0] * t / 24)
    return ground(size)[:, left : left + size[0]]


def film(size: Size, subtitles: Iterable[str] = SUBTITLES) -> Draw:
    style = {"size": size[1] // 20, "outline": size[1] // 360}
    captions = [Caption(text, 2 * n, 2 * n + 1.6, **style) for n, text in enumerate(subtitles)]
    return partial(draw_frame, captions, size=size, background=pan)


def page(size: Size, rows: int, words: int, seed: int = 0) -> Image.Image:
    chance, image, step = random.Random(seed), Image.new("RGB", size, "white"), size[1] // (rows + 1)
    for row in range(rows):
        text = " ".join(chance.sample(WORDS.split(), words)).capitalize()
        ImageDraw.Draw(image).text((120, step * (row + 0.5)), text, "black", load_font(FONT, 0.6 * step))
    return image


def scrolling() -> Draw:
    """Thirty lines on a screen that scrolls by five lines a second."""
    whole = page((1920, 36 * 73), rows=72, words=12)
    return lambda t: whole.crop((0, round(180 * t), 1920, round(180 * t) + 1080))


def shaky_signs() -> Draw:
    """Six signs before a hand-held camera that sways, rolls and zooms."""
    street = Image.fromarray(ground(FULL_HD)[:, :1920])
    pen = ImageDraw.Draw(street)
    for n, text in enumerate(SIGNS):
        x, y = 690 + 540 * (n % 2), 320 + 85 * n
        pen.rectangle((x - 210, y - 40, x + 210, y + 40), ("#14532d", "#7f1d1d", "#1e3a8a")[n % 3])
        pen.text((x, y), text, "#eeeeee", load_font(FONT, 44), "mm")
    scene = cv2.GaussianBlur(np.asarray(street), (0, 0), 0.9)

    def draw(t: float) -> Image.Image:
        camera = cv2.getRotationMatrix2D((960, 540), 3 * math.sin(2 * t) + math.sin(11 * t), 0.9 + t / 40)
        camera[0, 2] += 40 * math.sin(1.3 * t) + 7 * math.sin(17 * t) - 320
        camera[1, 2] += 20 * math.sin(1.9 * t) + 6 * math.sin(23 * t) - 180
        return Image.fromarray(cv2.warpAffine(scene, camera, HD))

    return draw


def slide(number: int) -> bytes:
    picture = page(FULL_HD, rows=10, words=6, seed=number)
    return encode(lambda t: picture, 2)


@cache
def reel() -> bytes:
    return encode(film(FULL_HD), SECONDS)


CLIPS: dict[str, Callable[[], list[bytes]]] = {
    "start-up": lambda: [encode(film((640, 360)), 0.4)],
    "4k": lambda: [encode(film(UHD), SECONDS)],
    "60-fps": lambda: [encode(film(FULL_HD), SECONDS, fps=60)],
    "scrolling-screen": lambda: [encode(scrolling(), SECONDS)],
    "shaky-signs": lambda: [encode(shaky_signs(), SECONDS)],
    "no-text": lambda: [encode(film(FULL_HD, subtitles=()), 10)] * 30,
    "still-slides": lambda: [piece for number in range(10) for piece in [slide(number)] * 15],
    "twelve-minutes": lambda: [reel()] * (12 * 60 // SECONDS),
    "two-hours": lambda: [reel()] * (120 * 60 // SECONDS),
}


def rendered(name: str) -> Path:
    path = FOLDER / f"{name}.mp4"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        splice(unfinished := path.with_suffix(".part"), CLIPS[name]())
        unfinished.rename(path)
    return path


if __name__ == "__main__":
    for name in sys.argv[1:] or CLIPS:
        print(rendered(name))
