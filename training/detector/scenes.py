"""Paints blocks of text on backgrounds, as graphics or as signs, and wears the picture as video does."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from training import photos
from training.chance import Chance
from training.detector.blocks import Block, Compositor
from training.detector.clutter import background

SIZE = (448, 320)


@dataclass(frozen=True)
class Scene:
    picture: NDArray
    lines: NDArray  # n × 4 × 2: the corners of the ink, clockwise from the top left
    words: NDArray


def render(chance: Chance, compositor: Compositor) -> Scene:
    picture = background(chance, SIZE)
    taken = np.zeros(picture.shape, np.uint8)
    lines, words = [np.empty((0, 4, 2))], [np.empty((0, 4, 2))]
    sizes = [pick_size(chance) for _ in range(chance.choice([1, 4, 6, 8, 10, 12]))]
    for em in sorted(sizes, reverse=True):
        rows = chance.randint(4, 14) if em < 24 and chance.maybe(0.1) else chance.choice([1, 1, 1, 2, 2, 3])
        block, sign = compositor.block(em, rows), chance.maybe(0.4)
        matrix = find_room(chance, block, sign, taken)
        if matrix is not None:
            paint(chance, picture, block, matrix, sign)
            lines.append(corners(block.lines, matrix))
            words.append(corners(block.words, matrix))
    return Scene(wear(chance, picture), np.vstack(lines), np.vstack(words))


def pick_size(chance: Chance) -> float:
    return chance.scale(*chance.choices([(7.5, 14), (14, 42), (42, 90), (90, 220)], [27, 61, 10, 2])[0])


def corners(boxes: NDArray, matrix: NDArray) -> NDArray:
    points = boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2) @ matrix[:, :2].T + matrix[:, 2]
    return points[..., :2] / points[..., 2:]


def outline(block: Block, matrix: NDArray) -> NDArray:
    return corners(np.array([[0, 0, *block.ink.shape[::-1]]]), matrix)[0]


def pose(chance: Chance, block: Block) -> NDArray:
    """Slant, shear and perspective about the block's centre."""
    height, width = block.ink.shape
    angle = np.clip(chance.gauss(0, chance.choice([0.03, 0.1, 0.35])), -0.7, 0.7)
    turn = np.array([[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]])
    shear = chance.choice([0, np.tan(angle), chance.gauss(0, 0.15)])  # the second keeps uprights upright
    depth = chance.uniform(-0.25, 0.25) / max(width, height)
    lean = np.array([[chance.uniform(0.7, 1.1), shear, 0], [0, 1, 0], [depth, 0, 1]])
    return turn @ lean @ shift(-width / 2, -height / 2)


def shift(x: float, y: float) -> NDArray:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def find_room(chance: Chance, block: Block, sign: bool, taken: NDArray) -> NDArray | None:
    """Where the block goes, clear of the others; `taken` is marked."""
    height, width = block.ink.shape
    posed = pose(chance, block) if sign else shift(-(width // 2), -(height // 2))
    room = np.array([[-block.em * 0.7, 0, width + block.em * 0.7, height]])
    for _ in range(6):
        matrix = shift(chance.randrange(20, SIZE[0] - 20), chance.randrange(10, SIZE[1] - 10)) @ posed
        wanted = cv2.fillConvexPoly(np.zeros_like(taken), corners(room, matrix)[0].astype(np.int32), 1)
        if not cv2.hasNonZero(wanted & taken):
            taken |= wanted
            return matrix
    return None


def paint(chance: Chance, picture: NDArray, block: Block, matrix: NDArray, sign: bool) -> None:
    quad = outline(block, matrix)
    (x0, y0), (x1, y1) = np.clip([quad.min(0), quad.max(0) + 1], 0, SIZE).astype(int)
    matrix, size = shift(-x0 - 0.5, -y0 - 0.5) @ matrix @ shift(0.5, 0.5), (x1 - x0, y1 - y0)
    part = picture[y0:y1, x0:x1].astype(np.float32)
    ink = cv2.warpPerspective(block.ink, matrix, size) * np.float32(1 / 255)
    if chance.maybe(0.65 if sign else 0.35):
        panel(chance, part, cv2.warpPerspective(plate(chance, block), matrix, size))
    letter(chance, part, ink, block.em, plain=chance.maybe(0.85 if sign else 0.45))
    if chance.maybe(0.6 if sign else 0.1):
        blur = [chance.uniform(0.3, 0.3 + min(block.em - 7, 40) * most) for most in (0.05, 0.035)]
        part = cv2.GaussianBlur(part, (0, 0), blur[0], sigmaY=blur[1])
    if not sign and len(block.words) and chance.maybe(0.1):
        highlight(chance, part, block, matrix)
    elif chance.maybe(0.1):  # a watermark, or the middle of a fade
        part += chance.uniform(0.2, 0.55) * (picture[y0:y1, x0:x1] - part)
    picture[y0:y1, x0:x1] = part.clip(0, 255)


def highlight(chance: Chance, part: NDArray, block: Block, matrix: NDArray) -> None:
    """Turns a word, or the column that it stands in, from light on dark to dark on light."""
    box = chance.choice(block.words) + np.array([-0.25, -0.15, 0.25, 0.15]) * block.em
    (x0, y0), _, (x1, y1), _ = corners(box[None], matrix)[0].clip(0).astype(int)
    cell = part[y0:y1, x0:x1] if chance.maybe(0.5) else part[:, x0:x1]
    cell[:] = 255 - cell


def plate(chance: Chance, block: Block) -> NDArray:
    """The shape of a panel: 255 inside, and less along a border or the rules between lines."""
    mask = np.full_like(block.ink, 255)
    if chance.maybe(0.3):
        cv2.rectangle(mask, (1, 1), (mask.shape[1] - 2, mask.shape[0] - 2), 60, 1 + int(block.em / 20))
    if chance.maybe(0.12):
        mask[np.minimum(block.lines[:, 3] + int(block.em / 10), len(mask) - 1)] = 60
    return mask


def panel(chance: Chance, part: NDArray, mask: NDArray) -> None:
    level = chance.choice([10, 245, chance.uniform(0, 255), chance.uniform(0, 255)])
    opacity = chance.choice([1, 1, chance.uniform(0.5, 1)])
    part += mask * np.float32(opacity / 255) * (shaded(chance, level, part.shape, 15) - part)


def shaded(chance: Chance, level: float, shape: tuple[int, ...], spread: float) -> NDArray | float:
    if chance.maybe(0.6):
        return level
    levels = [[chance.gauss(level, spread) for _ in range(3)] for _ in range(3)]
    return cv2.resize(np.float32(levels), shape[::-1])


def letter(chance: Chance, part: NDArray, ink: NDArray, em: float, plain: bool) -> None:
    """Plain letters stand out from the ground; the others only from their own outline or shadow."""
    if em > 18 and chance.maybe(0.15):  # bolder than any installed font
        ink = spread_out(ink, em * chance.uniform(0.01, 0.035), 4) ** 3
    if plain:
        mean, deviation = (value.item() for value in cv2.meanStdDev(part))
        least = min(110, 16 + 1.5 * deviation + 320 / em)
        level = apart(chance, mean, least)
        variation = abs(level - mean) / 6
    else:
        level = chance.choice([255, 255, 235, chance.uniform(150, 255), chance.uniform(0, 255)])
        edge = 0 if level > 150 and chance.maybe(0.7) else apart(chance, level, 90)
        part += surround(chance, ink, em) * (edge - part)
        variation = abs(level - edge) / 7
    fill = shaded(chance, level, part.shape, variation)
    if em > 30 and chance.maybe(0.15):
        fill = fill + (photos.view(chance, part.shape[::-1]) - np.float32(128)) * variation / 40
    hollow = not plain and em > 24 and chance.maybe(0.05)
    part += ink * ((part.mean() if hollow else fill) - part)


def apart(chance: Chance, level: float, least: float) -> float:
    """A grey at least `least` away from `level`, and often only just."""
    sign, room = chance.choice([side for side in ((1, 255 - level), (-1, level)) if side[1] >= least])
    return level + sign * (room if chance.maybe(0.3) else chance.scale(least, room))


def spread_out(ink: NDArray, radius: float, gain: float) -> NDArray:
    return np.minimum(cv2.GaussianBlur(ink, (0, 0), max(radius, 0.45)) * gain, 1)


def surround(chance: Chance, ink: NDArray, em: float) -> NDArray:
    """An outline, a glow or a drop shadow."""
    radius = min(em, 70) * chance.scale(0.015, 0.06)
    if em < 14 or chance.maybe(0.65):
        return spread_out(ink, radius, chance.scale(2.5, 12))
    drop = np.float32(shift(radius * chance.uniform(0, 1.5), radius * chance.uniform(0, 1.5))[:2])
    return cv2.warpAffine(spread_out(ink, radius * 1.4, chance.uniform(1.2, 2.5)), drop, ink.shape[::-1])


def wear(chance: Chance, picture: NDArray) -> NDArray:
    if chance.maybe(0.3):
        zoom = chance.uniform(0.65, 1)
        small = cv2.resize(picture, None, fx=zoom, fy=zoom)
        picture = cv2.resize(small, SIZE, interpolation=cv2.INTER_CUBIC)
    elif chance.maybe(0.2):  # cameras sharpen
        picture = cv2.addWeighted(picture, 1.6, cv2.blur(picture, (3, 3)), -0.6, 0)
    if chance.maybe(0.2):
        reach = chance.randint(2, 10)
        noise = chance.arrays().integers(-reach, reach + 1, picture.shape, np.int16)
        picture = cv2.add(picture, noise, dtype=cv2.CV_8U)
    if chance.maybe(0.55):
        _, packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(20, 85)])
        picture = cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE)
    return picture
