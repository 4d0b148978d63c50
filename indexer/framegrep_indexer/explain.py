"""A picture of what was read at one moment: the frame with its lines boxed, then each line's crops."""

from contextlib import suppress
from functools import cache
from typing import get_args

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from framegrep_indexer import geometry
from framegrep_indexer.binarise import binarise
from framegrep_indexer.errors import BadVideo
from framegrep_indexer.options import Binariser
from framegrep_indexer.protocols import Crop, Picture, Quad
from framegrep_indexer.video import Decoder, Frame, VideoSource, open_container
from framegrep_indexer.video.container import name_of
from framegrep_search.records import Line, VideoInfo

WIDTH, TALLEST = 1280, 1080  # of the frame as it is drawn
MARGIN = 12
CROP_HEIGHT = 36
FUSED = 0.5  # seconds of frames for the temporal binariser
PAPER, INK, FAINT = "#1b1e23", "#f0f0f0", "#9aa3ad"
COLOURS = {"graphics": "#ffd23f", "scene": "#4fd8ff"}
# Of Linux, macOS and Windows. Pillow looks in the system's font folders.
CJK_FONTS = ("NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "Arial Unicode.ttf", "msyh.ttc", "DejaVuSans.ttf")
SCRIPT_FONTS = {
    "ar": "DejaVuSans.ttf",
    "he": "DejaVuSans.ttf",
    "el": "DejaVuSans.ttf",
    "ru": "DejaVuSans.ttf",
}


def describe(line: Line) -> str:
    return f"{line.kind}, {line.role.replace('_', ' ')}" if line.role else line.kind


def draw(source: VideoSource, t: float, lines: list[Line]) -> Image.Image:
    """The lines, which all show at time t, are numbered from 1."""
    video, frames = _frames(source, t)
    blocks = [_boxed(frames[0], video, lines)]
    blocks += [_block(number, line, _crop(line, video, frames)) for number, line in enumerate(lines, 1)]
    return Image.fromarray(np.vstack([np.asarray(block) for block in blocks]))


def _frames(source: VideoSource, t: float) -> tuple[VideoInfo, list[Frame]]:
    with open_container(source) as container:
        decoder = Decoder(container, name_of(source))
        frames = [frame for number, frame in enumerate(decoder.frames(t, t + FUSED)) if number % 3 == 0]
    if not frames:
        raise BadVideo(f"the video has no frame at {t:g} s")
    return decoder.info, frames


def _quad(line: Line, t: float, video: VideoInfo, size: geometry.Size) -> Quad:
    """Where the line is at time t, in a picture of that size."""
    quad = geometry.box_quad(*line.box_at(t))
    if line.quad:
        x0, y0, x1, y1 = line.box
        quad = quad[0] + (np.array(line.quad) - (x0, y0)) / (x1 - x0, y1 - y0) * (quad[2] - quad[0])
    else:
        quad = quad.clip(0, (video.width, video.height))
    return (quad * size / (video.width, video.height)).astype(np.float32)


def _crop(line: Line, video: VideoInfo, frames: list[Frame]) -> Crop:
    pictures = []
    for frame in [frames[0], *(frame for frame in frames[1:] if frame.t < line.end and not line.path)]:
        quad = _quad(line, frame.t, video, frame.size)
        if not (geometry.length(quad) and geometry.height(quad)):  # about to come into the picture
            quad = geometry.box_quad(*quad[0], *quad[0] + 2)
        if len(line.text) > 1 and geometry.height(quad) > 1.4 * geometry.length(quad) and not line.path:
            quad = np.roll(quad, -1, axis=0)
        pictures.append(frame.crop(geometry.pad(quad, geometry.height(quad) / 4, 0)))
    return Crop(pictures[0], line.kind, [cv2.cvtColor(other, cv2.COLOR_BGR2GRAY) for other in pictures[1:]])


def _boxed(frame: Frame, video: VideoInfo, lines: list[Line]) -> Image.Image:
    zoom = min(WIDTH / video.width, TALLEST / video.height)
    size = max(1, round(video.width * zoom)), max(1, round(video.height * zoom))
    image = Image.new("RGB", (WIDTH, size[1]), PAPER)
    left = (WIDTH - size[0]) // 2
    image.paste(_image(frame.colour(frame.size)).resize(size), (left, 0))
    pen = ImageDraw.Draw(image)
    quads = [_quad(line, frame.t, video, size) + np.array([left, 0]) for line in lines]
    taken = [geometry.bounds(quad) for quad in quads]
    for number, (line, quad) in enumerate(zip(lines, quads, strict=True), 1):
        pen.polygon(quad.ravel().tolist(), outline=COLOURS[line.kind], width=2)
        font = _font(14, line.language)
        labels = (f"{number} {describe(line)}: {line.text[:60]}", f"{number} {describe(line)}", str(number))
        spots = [(text, spot) for text in labels for spot in _spots(quad, font.getlength(text) + 8, 20)]
        free = (pair for pair in spots if _is_free(pair[1], taken, image.size))
        text, spot = next(free, spots[-1])
        taken.append(spot)
        pen.rectangle(spot, COLOURS[line.kind])
        pen.text((spot[0] + 4, spot[3] - 5), text, "black", font, "ls")
    return image


def _spots(quad: Quad, width: float, height: float) -> list[geometry.Bounds]:
    """Where a label may go: above, below, right and left of its line."""
    x0, y0, x1, y1 = geometry.bounds(quad)
    x = min(x0, WIDTH - width)
    corners = (x, y0 - height), (x, y1), (x1, y0), (max(0, x0 - width), y0)
    return [(left, top, left + width, top + height) for left, top in corners]


def _is_free(spot: geometry.Bounds, taken: list[geometry.Bounds], size: geometry.Size) -> bool:
    inside = geometry.shared(spot, (0, 0, *size)) > 0.99
    return inside and all(geometry.shared(spot, other) < 0.05 for other in taken)


def _block(number: int, line: Line, crop: Crop) -> Image.Image:
    """The line's reading, over its crop and what each binariser makes of that."""
    tiles = {"crop": crop.picture} | {name: binarise(crop, name) for name in get_args(Binariser)}
    height, width = crop.picture.shape[:2]
    zoom = min(CROP_HEIGHT / height, (WIDTH - 2 * MARGIN) / width)
    size = max(1, round(width * zoom)), max(1, round(height * zoom))
    across, down = max(size[0], 60) + MARGIN, size[1] + 22
    columns = (WIDTH - MARGIN) // across
    image = Image.new("RGB", (WIDTH, 48 + down * -(-len(tiles) // columns)), PAPER)
    pen = ImageDraw.Draw(image)
    facts = f"{number}  {describe(line)}   {line.start:.2f}–{line.end:.2f} s   {line.confidence:.0%}    "
    pen.text((MARGIN, 32), facts, COLOURS[line.kind], _font(16), "ls")
    pen.text((MARGIN + _font(16).getlength(facts), 32), line.text, INK, _font(20, line.language), "ls")
    for place, (name, picture) in enumerate(tiles.items()):
        x, y = MARGIN + place % columns * across, 58 + place // columns * down
        pen.text((x, y - 4), name, FAINT, _font(12), "ls")
        image.paste(_image(picture).resize(size), (x, y))
    return image


def _image(picture: Picture) -> Image.Image:
    return Image.fromarray(picture[..., ::-1] if picture.ndim == 3 else picture)


@cache
def _font(size: int, language: str = "en") -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in filter(None, (SCRIPT_FONTS.get(language), *CJK_FONTS)):
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
