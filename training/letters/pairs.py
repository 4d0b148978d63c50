"""Two looks at a stretch of a line, in which the letters are the same or differ by as little as a stroke."""

import copy

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from framegrep_indexer import geometry
from framegrep_indexer.track.look import HEIGHT
from training import fonts, phrases
from training.chance import Chance
from training.detector import scenes
from training.detector.clutter import background
from training.lettering import EM

WIDTH = 96
CANVAS = 5 * EM, 2 * EM
LEAST_CONTRAST = 45  # grey levels
LEAST_CHANGE = 14  # pixels of ink, at the size of the canvas
ALIKE = (
    "3568 0689 17 38 56 EF PRB CGO ce nh il vy bh OQ 大太犬 日目曰 人入八 未末 己已巳 士土 王玉主 二三 天夫 "
    "千干于 午牛 今令 问间 白自 木本 刀力 们门"
)


def wordings(chance: Chance) -> tuple[str, str, str]:
    """A script, a few letters, and the same with one replaced, added or taken away."""
    alike = chance.choice(ALIKE.split())
    script = "latin" if alike.isascii() else "simplified"
    if chance.maybe(0.4):
        script = phrases.pick_script(chance)
        alike = phrases.phrase(chance, script) + "  "
    one, other = chance.sample(alike, 2)
    before = phrases.phrase(chance, script)[: chance.randint(1, 4 if script == "latin" else 2)]
    after = phrases.phrase(chance, script)[:6] * chance.maybe(0.8)
    return script, before + one + after, before + other + after


def inks(chance: Chance) -> list[NDArray]:
    script, *texts = wordings(chance)
    font, masks = fonts.pick(chance, script, EM), []
    for text in texts:
        image = Image.new("L", CANVAS)
        ImageDraw.Draw(image).text((EM / 3, 1.4 * EM), text, 255, font, "ls")
        masks.append(np.asarray(image))
    return masks if all(mask.any() for mask in masks) else inks(chance)


def grounds(chance: Chance, scene: NDArray, size: geometry.Size) -> list[NDArray]:
    """What is behind the line stays, drifts, or is something else altogether."""
    room = np.subtract(scene.shape[::-1], size)
    first = room * (chance.random(), chance.random())
    reach = chance.choice([0, 2, 8, 30, 200])
    second = (first + chance.arrays().normal(0, reach, 2)).clip(0, room)
    parts = [scene[int(y) :, int(x) :][: size[1], : size[0]].astype(np.float32) for x, y in (first, second)]
    if chance.maybe(0.25):  # a plate, which may let the picture through
        level, opacity = chance.choice([0, 250, chance.randrange(256)]), chance.uniform(0.5, 1.3)
        return [part + min(opacity, 1) * (level - part) for part in parts]
    return parts


def painted(chance: Chance, masks: list[NDArray], scene: NDArray) -> list[NDArray]:
    """Both in one style, each then worn in its own way. Nothing, if the letters would hardly show."""
    em = chance.scale(12, 44)
    size = tuple(round(side * em / EM) for side in CANVAS)
    behind, plain, style = grounds(chance, scene, size), chance.maybe(0.35), Chance(chance.random())
    softness, quality = chance.scale(0.2, 0.8), chance.randint(25, 95)
    jitter, pictures = chance.choice([0, 0, 0, 0.2, 0.4]), []
    for mask, ground in zip(masks, behind, strict=True):
        move = np.float32(scenes.shift(chance.gauss(0, jitter), chance.gauss(0, jitter))[:2])
        ink = cv2.warpAffine(geometry.resize(mask, size), move, size) * np.float32(1 / 255)
        picture = _lettered(copy.copy(style), ground, behind[0], ink, em, plain)
        if chance.maybe(0.12):
            picture += chance.uniform(0, 0.5) * (ground - picture)
        picture = cv2.GaussianBlur(picture, (0, 0), softness * chance.scale(0.85, 1.15))
        if not _shows(picture - cv2.GaussianBlur(ground, (0, 0), softness), ink):
            return []
        packed = cv2.imencode(".jpg", np.uint8(picture.clip(0, 255)), [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        pictures.append(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    return pictures


def _shows(paint: NDArray, ink: NDArray) -> bool:
    """Were changes hidden in blank ground, the network would learn to suspect all blank ground."""
    relief = cv2.morphologyEx(paint, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))[ink > ink.max() / 2]
    return bool(relief.size and np.quantile(relief, 0.05) > LEAST_CONTRAST)


def _lettered(
    style: Chance, ground: NDArray, first: NDArray, ink: NDArray, em: float, plain: bool
) -> NDArray:
    """Plain letters take their shade from the first ground, whatever is behind them later."""
    picture = ground.copy()
    if plain:
        level = 250 if first.mean() < 170 and style.maybe(0.6) else scenes.apart(style, first.mean(), 60)
        return picture + ink * np.float32(level - picture)
    scenes.letter(style, picture, ink, em, plain=False)
    return picture


def window(chance: Chance, mask: NDArray) -> NDArray:
    """The line's box, as shares of the canvas, cut or drawn out to the network's width."""
    _, y, _, height = cv2.boundingRect(mask)
    top, bottom = y - EM * chance.uniform(0, 0.25), y + max(height, 0.6 * EM) + EM * chance.uniform(0, 0.25)
    left = chance.uniform(0, EM)
    return geometry.box_quad(left, top, left + (bottom - top) * WIDTH / HEIGHT, bottom) / CANVAS


def pair(chance: Chance, masks: list[NDArray], scene: NDArray) -> tuple[NDArray, bool] | None:
    """The two looks, and whether their letters differ. None if they differ too little to say."""
    masks = masks if chance.maybe(0.5) else [chance.choice(masks)] * 2
    quad = window(chance, np.maximum(*masks))
    x0, _, x1, _ = map(int, geometry.bounds(quad * CANVAS))
    change = cv2.absdiff(*masks)
    if change[:, x0:x1].any() and np.count_nonzero(change[:, x0 + 6 : x1 - 6] > 160) < LEAST_CHANGE:
        return None
    pictures = painted(chance, masks, scene)
    looks = [geometry.straighten(p, quad * p.shape[::-1], (WIDTH, HEIGHT)) for p in pictures]
    return (np.stack(looks), bool(change[:, x0:x1].any())) if looks else None


def pairs(seed: int, count: int) -> tuple[NDArray, NDArray]:
    """Setting type and drawing a scene are slow, so each serves for a few pairs."""
    chance, made = Chance(seed), []
    while len(made) < count:
        scene = background(chance, scenes.SIZE)
        for masks in (inks(chance) for _ in range(4)):
            made += filter(None, (pair(chance, masks, scene) for _ in range(3)))
    looks, labels = zip(*made[:count], strict=True)
    return np.stack(looks), np.float32(labels)
