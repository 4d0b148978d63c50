"""Bands that are no text, yet are set, placed and painted just as lines are.

Without them the network learns that any level band of fine detail is text.
"""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from training import fonts, photos
from training.chance import Chance
from training.lettering import EM, Lettering, set_line


def wordless(mask: NDArray) -> Lettering:
    return Lettering("", "symbols", mask, np.empty((0, 4)))


def decoys(chance: Chance, count: int) -> list[Lettering]:
    make = chance.choice([texture, texture, motif, motif, windows, specks])
    sizes = [(round(EM * chance.scale(1.2, 14)), round(EM * chance.scale(0.45, 1.2))) for _ in range(count)]
    return [wordless(make(chance, *size)) for size in sizes]


def texture(chance: Chance, width: int, height: int) -> NDArray:
    """The light or the dark parts of a strip of a photograph."""
    zoom = chance.uniform(1, 2.5)
    strip = photos.view(chance, (round(width / zoom), round(height / zoom * chance.scale(1, 3))))
    strip = cv2.resize(strip, (width, height)).astype(np.float32)
    detail = strip - cv2.blur(strip, (EM, EM))
    ink = detail / (detail.std() + 0.5) * chance.choice([-1, 1]) * chance.scale(80, 400)
    fade = np.hanning(height)[:, None] ** chance.choice([0, 0.5, 1])
    return ((ink + chance.uniform(-80, 130)).clip(0, 255) * fade).astype(np.uint8)


def motif(chance: Chance, width: int, height: int) -> NDArray:
    """One shape again and again: stitches, balusters, stars, dashes."""
    size = (round(height * chance.scale(0.2, 1.6)), height)
    shape = cv2.resize(icon(chance).mask, size) if chance.maybe(0.6) else texture(chance, *size)
    if chance.maybe(0.3):
        shape = cv2.ellipse(np.zeros_like(shape), (np.divide(size, 2), size, 0), 255, chance.choice([-1, 4]))
    cell = np.pad(shape, ((0, 0), (0, round(size[0] * chance.scale(0.05, 1)))))
    return np.hstack(
        [cell * (number < 4 or chance.maybe(0.9)) for number in range(4 + width // cell.shape[1])]
    )


def windows(chance: Chance, width: int, height: int) -> NDArray:
    """Upright panes of uneven width and light."""
    mask, x = np.zeros((height, width), np.uint8), 0
    pane, wall, uneven = chance.scale(4, 45), chance.scale(3, 20), chance.uniform(1, 2.2)
    while x < width:
        end, top = x + round(pane * chance.scale(1 / uneven, uneven)), int(chance.random() * 8 * (uneven - 1))
        mask[top:, x:end] = 255 / chance.scale(1, uneven)
        x = end + round(wall * chance.scale(1 / uneven, uneven))
    if chance.maybe(0.4):
        mask[chance.randrange(height) :][:3] = 0
    return 255 - mask if chance.maybe(0.4) else mask


def specks(chance: Chance, width: int, height: int) -> NDArray:
    """Distant lights, flowers, a crowd."""
    noise = chance.arrays().normal(size=(chance.randint(2, 7), 2 + int(width / chance.scale(4, 16))))
    blobs = cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC) - chance.uniform(-0.2, 1)
    fade = np.hanning(height)[:, None] ** chance.choice([0, 0.5])
    return ((blobs * chance.scale(120, 500)).clip(0, 255) * fade).astype(np.uint8)


@cache
def dingbats() -> list[NDArray]:
    font = fonts.pick(Chance(0), "symbols", EM)
    made = (set_line(chr(code), "symbols", font) for code in (*range(0x21, 0x7B), *range(0xD4, 0xFF)))
    return [line.mask for line in made if line.mask.size]


def icon(chance: Chance) -> Lettering:
    return wordless(chance.choice(dingbats()))
