"""Text that is laid over a picture, or that is the picture: each function makes one sort."""

import cv2
import numpy as np
from numpy.typing import NDArray

from training import photos
from training.chance import Chance
from training.kind.layers import BLACK, WHITE, Layer, Style, block, colour, move, turn


def bright(chance: Chance) -> tuple:
    grey = (chance.uniform(190, 250),) * 3
    return chance.choice([*[WHITE] * 6, grey, grey, (0, 230, 255), colour(chance, 150, 240)])


def bare(chance: Chance, edged: float) -> Style:
    if chance.maybe(0.08):
        return Style(colour(chance, 0, 110), edge=WHITE)
    edge = chance.choice([BLACK, BLACK, BLACK, colour(chance, 20, 90)])
    return Style(bright(chance), edge=edge if chance.maybe(edged) else None, shadow=chance.maybe(0.3))


def plated(chance: Chance) -> Style:
    if chance.maybe(0.25):
        return Style(colour(chance, 0, 50, chance.choice([0, 1])), bright(chance))
    plate = chance.choice([BLACK, colour(chance, 5, 50, 0.2), colour(chance, 30, 150)])
    return Style(bright(chance), plate, chance.choice([1, 1, chance.uniform(0.4, 0.9)]))


def text(
    chance: Chance, size: NDArray, count: int, style: Style, centred: bool, ems: tuple, share: float
) -> Layer:
    return block(
        chance, count, chance.scale(*ems), style, centred, int(size[0] * share), chance.uniform(0.2, 0.6)
    )


def pin(layer: Layer, size: NDArray, x: float, y: float, velocity: tuple = (0, 0)) -> Layer:
    """x and y run from 0 to 1 over the places where the layer fits in the frame."""
    home = np.round((size - layer.size) * (x, y))
    layer.place = lambda t: move(*home + np.multiply(velocity, t))
    return layer


def timed(chance: Chance, layer: Layer, pops: float, fades: float) -> Layer:
    """It pops in and out, or fades, or is there throughout."""
    if chance.maybe(pops):
        layer.pops = (chance.choice([True, True, True, None]), chance.choice([True, True, None]))
    elif chance.maybe(fades):
        start, length, end = chance.uniform(0.3, 1), chance.uniform(0.3, 2.5), chance.uniform(1, 6)
        layer.pops = (chance.choice([False, False, None]), None)
        layer.opacity = lambda t: min(1, start + t / length, max(0.3, 1 + (end - t) / length))
    return layer


def subtitle(chance: Chance, size: NDArray) -> Layer:
    style = plated(chance) if chance.maybe(0.2) else bare(chance, 0.75)
    layer = text(chance, size, chance.choice([1, 1, 2]), style, True, (13, 48), 0.9)
    y = chance.uniform(0.8, 1) if chance.maybe(0.8) else chance.random()
    return timed(chance, pin(layer, size, 0.5, y), 0.72, 0.65)


def lower_third(chance: Chance, size: NDArray) -> Layer:
    style = plated(chance) if chance.maybe(0.7) else bare(chance, 0.5)
    layer = text(chance, size, chance.choice([1, 2]), style, False, (11, 44), chance.uniform(0.15, 0.7))
    pin(layer, size, chance.choice([chance.uniform(0, 0.4), chance.random()]), chance.uniform(0.7, 0.98))
    if chance.maybe(0.15):  # it is still sliding in
        rest, lead = layer.place, chance.uniform(-60, 60)
        layer.pops = (False, None)
        layer.place = lambda t: move(lead * max(0, 1 - 2 * t) ** 2, 0) @ rest(t)
    return timed(chance, layer, 0.3, 0.55)


def logo(chance: Chance, size: NDArray) -> Layer:
    """Or a clock, a score or a watermark."""
    style = plated(chance) if chance.maybe(0.35) else bare(chance, 0.4)
    layer = text(chance, size, chance.choice([1, 1, 2]), style, False, (10, 40), chance.uniform(0.1, 0.35))
    x, y = (abs(chance.choice([0, 1, far]) - chance.uniform(0, 0.12)) for far in (1, 0))
    drift = chance.arrays().normal(0, 15, 2) * chance.maybe(0.03)
    pin(layer, size, chance.random() if chance.maybe(0.15) else x, y, tuple(drift))
    if chance.maybe(0.1):
        level, slant = layer.place, turn(layer.size / 2, chance.gauss(0, 12), 1)
        layer.place = lambda t: level(t) @ slant
    opacity = chance.choice([1, 1, chance.uniform(0.35, 0.9)])
    layer.opacity = lambda t: opacity
    return timed(chance, layer, 0.12, 0)


def title(chance: Chance, size: NDArray, style: Style | None = None) -> Layer:
    layer = text(chance, size, chance.randint(1, 3), style or bare(chance, 0.4), True, (14, 80), 0.8)
    pin(layer, size, 0.5 if chance.maybe(0.7) else chance.random(), chance.uniform(0.1, 0.9))
    if chance.maybe(0.25):  # it glows
        layer.sprite = cv2.GaussianBlur(layer.sprite, None, chance.scale(0.5, 1.6))
    if chance.maybe(0.12):
        still, rate = layer.place, chance.gauss(0, 0.05)
        layer.place = lambda t: still(t) @ turn(layer.size / 2, 0, np.exp(rate * t))
    return timed(chance, layer, 0.3, 0.8)


def ticker(chance: Chance, size: NDArray) -> Layer:
    """On a band, or flying across the picture as viewers' comments do."""
    banded = chance.maybe(0.7)
    layer = text(chance, size, 1, plated(chance) if banded else bare(chance, 0.8), False, (13, 34), 1)
    y = chance.uniform(0.9, 1) if banded else chance.random()
    pin(layer, size, chance.uniform(0.5, 1.3), y, (-chance.scale(25, 220), 0))
    if banded:
        layer.sprite = np.pad(layer.sprite, ((0, 0), (size[0], size[0]), (0, 0)), "edge")
        layer.lines = [quad + np.float32([size[0], 0]) for quad in layer.lines]
        short = layer.place
        layer.place = lambda t: short(t) @ move(-size[0], 0)
    return layer


def roll(chance: Chance, size: NDArray, style: Style | None = None) -> Layer:
    layer = text(chance, size, chance.randint(3, 6), style or bare(chance, 0.5), True, (13, 34), 0.7)
    return pin(layer, size, 0.5 if chance.maybe(0.7) else chance.random(), 1, (0, -chance.scale(15, 130)))


def page(chance: Chance, size: NDArray, style: Style) -> Layer:
    """The body of a slide, or a window that may scroll or be dragged."""
    layer = text(chance, size, chance.randint(3, 6), style, False, (10, 32), 0.7)
    velocity = chance.choice([(0, 0), (0, 0), (0, 0), (0, chance.gauss(0, 60))])
    return timed(chance, pin(layer, size, chance.random(), chance.random(), velocity), 0.2, 0.1)


def card(chance: Chance, size: NDArray) -> tuple[NDArray, Layer]:
    """A slide, screen or title card that fills the frame, and its text."""
    is_light, vivid = chance.maybe(0.55), chance.choice([0, 0, 0, 0.3, 1])
    paper = chance.choice(
        [WHITE, colour(chance, 200, 250, vivid / 2)] if is_light else [BLACK, colour(chance, 10, 110, vivid)]
    )
    corners = chance.arrays().normal(0, chance.choice([0, 0, 0, 12]), (2, 2, 1)) + paper
    picture = cv2.resize(corners.clip(0, 255).astype(np.uint8), size.tolist())
    style = Style(
        colour(chance, 0, 130, vivid)
        if is_light
        else chance.choice([bright(chance), colour(chance, 140, 220, vivid)])
    )
    if chance.maybe(0.2):
        picture = cv2.addWeighted(picture, 0.7, photos.view(chance, size.tolist(), colour=True), 0.3, 0)
    make = chance.choice([page, page, page, title, title, roll])
    layer = make(chance, size, style)
    layer.name = f"{make.__name__} on a card"
    (x0, y0), (x1, y1) = layer.bounds(0).clip(0)
    behind = picture[y0:y1, x0:x1].copy()
    for _ in range(chance.choice([0, 1, 2, 3]) if make is page else 0):
        x, y = (size * chance.arrays().uniform(0, 0.8, 2)).astype(int)
        part = picture[y : y + chance.randint(20, 250), x : x + chance.randint(60, 500)]
        part[:] = (
            photos.view(chance, part.shape[1::-1], colour=True)
            if chance.maybe(0.5)
            else colour(chance, 0, 255)
        )
    picture[y0:y1, x0:x1] = behind
    return picture, layer


def overlay(chance: Chance, size: NDArray) -> Layer:
    make = chance.choices([subtitle, lower_third, logo, title, ticker, roll], [28, 18, 28, 16, 8, 2])[0]
    layer = make(chance, size)
    layer.name = make.__name__
    return layer
