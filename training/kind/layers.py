"""Blocks of text as sprites that can be placed in a frame under any perspective."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer.geometry import box_quad
from training.chance import Chance
from training.lettering import passage

Colour = tuple[float, float, float]
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


@dataclass
class Style:
    ink: Colour
    plate: Colour | None = None
    plate_opacity: float = 1
    edge: Colour | None = None  # of the outline or shadow
    shadow: bool = False


@dataclass
class Layer:
    sprite: NDArray  # float32 BGRA, premultiplied
    lines: list[NDArray]  # quads in the sprite
    place: Callable[[float], NDArray] = lambda t: np.eye(3)  # from the sprite to the frame
    opacity: Callable[[float], float] = lambda t: 1.0
    pops: tuple[bool | None, bool | None] = (None, None)
    name: str = "sign"

    @property
    def size(self) -> NDArray:
        return np.array(self.sprite.shape[1::-1])

    def quads(self, t: float) -> list[NDArray]:
        return [cv2.perspectiveTransform(quad[None], self.place(t))[0] for quad in self.lines]

    def bounds(self, t: float) -> NDArray:
        corners = cv2.perspectiveTransform(box_quad(0, 0, *self.size)[None], self.place(t))[0]
        return np.array([np.floor(corners.min(axis=0)), np.ceil(corners.max(axis=0))], int)

    def draw(self, frame: NDArray, t: float) -> None:
        (x0, y0), (x1, y1) = self.bounds(t).clip(0, frame.shape[1::-1])
        if x0 < x1 and y0 < y1 and self.opacity(t):
            part = frame[y0:y1, x0:x1]
            placed = cv2.warpPerspective(self.sprite, move(-x0, -y0) @ self.place(t), part.shape[1::-1])
            placed *= self.opacity(t)
            part[:] = (part * (1 - placed[..., 3:]) + placed[..., :3]).clip(0, 255)


def move(x: float, y: float) -> NDArray:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def turn(centre: NDArray, degrees: float, zoom: float) -> NDArray:
    return np.vstack([cv2.getRotationMatrix2D(np.float32(centre), degrees, zoom), [0, 0, 1]])


def colour(chance: Chance, low: float, high: float, vivid: float = 1) -> Colour:
    """A colour whose luma is between the two."""
    tint = chance.arrays().normal(0, 60 * vivid, 3)
    return tuple((chance.uniform(low, high) + tint - tint @ (0.114, 0.587, 0.299)).clip(0, 255))


def block(
    chance: Chance, count: int, em: float, style: Style, centred: bool, widest: int, pad: float
) -> Layer:
    """`count` lines, cut off at `widest` pixels, with `pad` ems around them."""
    stretch, pitch = chance.scale(0.8, 1.15), chance.uniform(1.1, 1.8) * em
    masks = [line.scaled(em, stretch).mask[: int(1.1 * em), :widest] for line in passage(chance, count)]
    margin, width = round(pad * em) + 3, max(mask.shape[1] for mask in masks)
    ink = np.zeros(
        (round(pitch * (len(masks) - 1)) + len(masks[-1]) + 2 * margin + 2, width + 2 * margin), "f"
    )
    lines = []
    for row, mask in enumerate(masks):
        x, y = margin + (width - mask.shape[1]) // 2 * centred, margin + round(row * pitch)
        ink[y : y + len(mask), x : x + mask.shape[1]] = mask[: len(ink) - y] / 255
        lines.append(box_quad(x, y, x + mask.shape[1], y + len(mask)))
    if chance.maybe(0.6):  # lettering that is meant to be read from afar is bold
        ink = np.minimum(1, cv2.blur(ink, (2, 2)) * 2) if em > 20 else np.minimum(1, ink * 1.5)
    return Layer(_painted(chance, ink, em, style), lines)


def _painted(chance: Chance, ink: NDArray, em: float, style: Style) -> NDArray:
    coats = [(np.full_like(ink, style.plate_opacity), style.plate)]
    if style.edge is not None:
        reach = max(1, round(em * chance.uniform(0.03, 0.1)))
        grown = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2))
        shadow = cv2.GaussianBlur(np.roll(ink, (reach, reach), (0, 1)), None, chance.uniform(0.3, 2))
        coats.append((shadow if style.shadow else grown * chance.choice([1, 1, 0.6]), style.edge))
    sprite = np.zeros((*ink.shape, 4), np.float32)
    for cover, paint in [*coats, (ink, style.ink)]:
        if paint is not None:
            sprite += cover[..., None] * (np.float32([*paint, 1]) - sprite)
    return sprite
