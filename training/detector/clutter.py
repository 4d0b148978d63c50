"""Backgrounds: photographs, and drawn things that look a little like text and are not."""

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer.geometry import resize
from training import photos
from training.chance import Chance


def background(chance: Chance, size: tuple[int, int]) -> NDArray:
    picture = photos.view(chance, size) if chance.maybe(0.85) else wash(chance, size)
    for _ in range(chance.choice([0, 0, 1, 2])):
        inset(chance, picture)
    for draw in chance.choices([repeats, bars, doodles, shapes, things, horizon], k=chance.randint(0, 5)):
        layer = picture.copy()
        draw(chance, layer)
        if chance.maybe(0.4):
            layer = cv2.blur(layer, (3, 3), layer) if chance.maybe(0.3) else layer
            opacity = chance.uniform(0.3, 0.9)
            layer = cv2.addWeighted(layer, opacity, picture, 1 - opacity, 0)
        picture = layer
    return picture


def wash(chance: Chance, size: tuple[int, int]) -> NDArray:
    """Flat or gently shaded, as slides and title cards are."""
    level = chance.choice([0, 16, 235, 255, chance.randrange(256)])
    corners = chance.arrays().normal(level, chance.choice([0, 0, 10, 40]), (2, 3))
    return cv2.resize(corners.clip(0, 255).astype(np.uint8), size)


def somewhere(chance: Chance, picture: NDArray) -> NDArray:
    return np.array([chance.randrange(picture.shape[1]), chance.randrange(picture.shape[0])])


def inset(chance: Chance, picture: NDArray) -> None:
    x, y = somewhere(chance, picture) * 3 // 4
    part = picture[y : y + chance.randint(30, 250), x : x + chance.randint(40, 400)]
    part[:] = (photos.view if chance.maybe(0.7) else wash)(chance, part.shape[::-1])


def repeats(chance: Chance, picture: NDArray) -> None:
    """Rows of one shape: windows, railings, lamps, keys, tiles."""
    cell = np.array([chance.scale(4, 40), chance.scale(6, 50)])
    corners = chance.choice([4, 4, 4, 3, 12])
    turns = (np.arange(corners) + 0.5) * 2 * np.pi / corners
    shape = np.c_[np.cos(turns), np.sin(turns)] * [chance.uniform(0.1, 0.55), chance.uniform(0.3, 0.6)]
    grid = np.mgrid[: chance.randint(3, 16), : chance.choice([1, 1, 2, 4, 7])].reshape(2, -1).T
    grid = grid + chance.arrays().normal(0, chance.choice([0, 0, 0.08]), grid.shape)
    skew = np.eye(2) + chance.arrays().normal(0, chance.choice([0, 0.2]), (2, 2))
    outlines = ((grid[:, None] + shape) * cell @ skew + somewhere(chance, picture) - 40) * 16
    level, spread = chance.randrange(256), chance.choice([0, 0, 40])
    filled, framed = chance.choice([(True, False), (True, False), (False, True), (True, True)])
    for outline in outlines.astype(np.int32):
        if filled:
            cv2.fillConvexPoly(picture, outline, chance.gauss(level, spread), cv2.LINE_AA, 4)
        if framed:
            cv2.polylines(picture, [outline], True, 255 - level, 1, cv2.LINE_AA, 4)


def bars(chance: Chance, picture: NDArray) -> None:
    """Fences, blinds, rules and the lines of a court."""
    start, level, width = somewhere(chance, picture), chance.randrange(256), round(chance.scale(1, 5))
    angle = chance.choice([0, np.pi / 2, chance.uniform(0, np.pi)])
    along = np.array([np.cos(angle), np.sin(angle)]) * chance.scale(12, 400)
    step = np.array([np.sin(angle), -np.cos(angle)]) * (width + chance.scale(2, 30))
    count, jitter = round(chance.scale(1, 24)), chance.choice([0, 0, 0.25])
    starts = start + step * (np.arange(count) + chance.arrays().normal(0, jitter, count))[:, None]
    lines = list(np.stack([starts, starts + along], 1))
    if chance.maybe(0.4):
        lines += [starts[[0, -1]] + along * share for share in (0.1, chance.random())]
    cv2.polylines(picture, np.int32(lines), False, level, width, cv2.LINE_AA)


def doodles(chance: Chance, picture: NDArray) -> None:
    """Curved strokes, as in cartoons, cables and twigs."""
    centre, reach = somewhere(chance, picture), chance.scale(12, 120)
    level, width = chance.choice([0, 20, 255, chance.randrange(256)]), round(chance.scale(1, 4))
    t = np.linspace(0, 1, 10)[:, None]
    bezier = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    curves = bezier @ chance.arrays().normal(centre, reach, (chance.randint(1, 8), 4, 2))
    cv2.polylines(picture, np.int32(curves), chance.maybe(0.2), level, width, cv2.LINE_AA)


def shapes(chance: Chance, picture: NDArray) -> None:
    for _ in range(chance.randint(1, 5)):
        centre, radius = somewhere(chance, picture), chance.scale(3, 70)
        axes = np.array([radius, radius * chance.scale(0.3, 1.5)]).astype(int)
        level, width = chance.randrange(256), chance.choice([-1, -1, 1, 2])
        if chance.maybe(0.5):
            cv2.rectangle(picture, centre - axes, centre + axes, level, width)
        else:
            cv2.ellipse(picture, centre, axes, chance.randrange(180), 0, 360, level, width, cv2.LINE_AA)


def things(chance: Chance, picture: NDArray) -> None:
    """Cut-out animals, cars and houses: one, or a row of them."""
    (x, y), height = somewhere(chance, picture), round(chance.scale(10, 130))
    for cutout in chance.choices(photos.cutouts(), k=chance.choice([1, 2, 4, 8])):
        width = max(2, height * cutout.shape[1] // cutout.shape[0])
        part = picture[y : y + height, x : x + width]
        cutout = resize(cutout, (width, height))[: part.shape[0], : part.shape[1]]
        part[:] = part + cutout[..., 1] / 255 * (cutout[..., 0].astype(np.int16) - part)
        x += round(width * chance.uniform(0.7, 1.3))


def horizon(chance: Chance, picture: NDArray) -> None:
    """A strip of a photograph, pressed flat as distance presses a street or a crowd."""
    x, y = somewhere(chance, picture) * [0.5, 1]
    part = picture[int(y) :, int(x) :][: round(chance.scale(6, 60)), : chance.randint(60, 450)]
    height, width = part.shape
    strip = resize(photos.view(chance, (width, round(height * chance.scale(1, 4)))), (width, height))
    strip = cv2.equalizeHist(strip) if chance.maybe(0.4) else strip
    part[:] = part + np.hanning(height)[:, None] ** chance.choice([0, 0.5]) * (strip.astype(np.int16) - part)
