"""Pictures of single lines of text, for the parts that work on crops and frames."""

import cv2
import numpy as np
from PIL import Image, ImageDraw

from framegrep_indexer import geometry
from support.video import FONT, load_font


def texture(width, height, seed=0, low=30, high=200):
    """Coloured blotches a few pixels wide, in BGR order."""
    blobs = np.random.default_rng(seed).integers(low, high, (height // 8 + 1, width // 8 + 1, 3), np.uint8)
    return cv2.resize(blobs, (width, height), interpolation=cv2.INTER_CUBIC)


def write(picture, text, at, fill=(255, 255, 255), outline=None, size=30, font=FONT):
    """The picture with a line centred on `at`, and the line's quad with the margin that detectors leave."""
    image = Image.fromarray(picture)
    draw, style = ImageDraw.Draw(image), {"font": load_font(font, size), "anchor": "mm"}
    style["stroke_width"] = 2 if outline else 0
    draw.text(at, text, fill, stroke_fill=outline, **style)
    quad = geometry.box_quad(*draw.textbbox(at, text, **style))
    margin = round(geometry.height(quad) / 8)
    return np.array(image), geometry.pad(quad, margin, margin)


def cut(picture, quad):
    return geometry.straighten(picture, quad, geometry.size_at(quad, 96))


def grey(picture):
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
