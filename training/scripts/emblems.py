"""Logos: odd lettering among icons and small print, which is easily taken for another script."""

import cv2
import numpy as np
from numpy.typing import NDArray

from training import fonts, photos, phrases
from training.chance import Chance
from training.detector.decoys import icon
from training.lettering import EM
from training.scripts.samples import inked, painted, side_by_side, worn

ORNATE = (0x1D56C, 0x1D4D0)  # where Unicode's black-letter and script alphabets begin


def name(chance: Chance) -> NDArray:
    word = chance.choice([str.upper, str.upper, str.capitalize])(chance.choice(phrases.dictionary()))
    word = word[: chance.randint(1, 7)]
    if chance.maybe(0.12):
        first = chance.choice(ORNATE)
        ornate = "".join(chr(first + ord(c) - (ord("A") if c.isupper() else ord("a") - 26)) for c in word)
        return inked(chance, ornate, "FreeSerif.*")
    mask = np.pad(inked(chance, word, fonts.FAMILIES["latin"], spaced=True), 2)
    mask = cv2.dilate(mask, np.ones((chance.randint(1, 4), chance.randint(1, 4))))
    if chance.maybe(0.3):  # cut like a stencil
        mask[chance.randrange(len(mask)) :][: chance.randint(2, 5)] = 0
    return cv2.resize(mask, None, fx=chance.scale(0.8, 1.8), fy=1)


def badge(chance: Chance) -> NDArray:
    side = round(EM * chance.scale(0.6, 1.3))
    mask = cv2.resize(
        icon(chance).mask if chance.maybe(0.6) else chance.choice(photos.cutouts())[..., 0], (side, side)
    )
    if chance.maybe(0.6):
        return mask
    return cv2.circle(
        np.zeros((side + 12,) * 2, np.uint8), (side // 2 + 6,) * 2, side // 2 + 6, 255, -1
    ) & ~np.pad(mask, 6)


def emblem(seed: int) -> tuple[NDArray, NDArray]:
    chance = Chance(-seed - 1)
    makers = chance.choice(
        [[name], [name], [name], [badge], [badge, name], [name, badge], [badge, name, badge]]
    )
    mask, labels = side_by_side([(make(chance), False) for make in makers])
    if chance.maybe(0.35):
        other = chance.choice([name(chance), inked(chance, phrases.phrase(chance, "latin"), fonts.PLAIN)])
        other = cv2.resize(other, (mask.shape[1], round(EM * chance.scale(0.15, 0.8))))
        mask = np.vstack([mask, 0 * mask[:3], other][:: chance.choice([1, -1])])
    return worn(chance, painted(chance, np.pad(mask, chance.randint(2, 12))), 10), labels
