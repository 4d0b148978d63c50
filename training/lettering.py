"""Sets a line of text as a mask, with the box of its ink and of each word or Chinese character."""

import re
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from framegrep_indexer.geometry import resize
from training import fonts, phrases
from training.chance import Chance

EM = 40  # pixels; masks are set once at this size and scaled from it
PIECES = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]|[^\s\u2e80-\u9fff\uff00-\uffef]+|\s")
SHAPED = ("arabic", "hebrew", "devanagari", "thai")  # their letters cannot be set one by one


@dataclass(frozen=True)
class Lettering:
    text: str
    script: str
    mask: NDArray  # uint8, cut to the ink
    words: NDArray  # n × 4: x0, y0, x1, y1 in the mask

    def scaled(self, em: float, stretch: float = 1) -> "Lettering":
        zoom = np.array([stretch, 1]) * em / EM
        size = np.maximum(1, np.rint(self.mask.shape[::-1] * zoom)).astype(int)
        mask = resize(self.mask, tuple(size.tolist()))
        if em > 1.3 * EM:  # enlarging blurred the edges
            mask = cv2.addWeighted(mask, em / EM, mask, 0, 128 * (1 - em / EM))
        return Lettering(self.text, self.script, mask, self.words * np.tile(zoom, 2))


def set_line(
    text: str, script: str, font: ImageFont.FreeTypeFont, tracking: float = 0, column: bool = False
) -> Lettering:
    """`tracking` is extra room after each letter, in ems. A column runs from top to bottom."""
    length = round((len(text) * (1.3 + tracking) + 2) * EM)
    image = Image.new("L", (2 * EM, length) if column else (length, 2 * EM))
    draw, along, marks = ImageDraw.Draw(image), EM / 2, []
    for piece in PIECES.findall(text):
        start = along
        for part in piece if tracking or column else [piece]:
            place, anchor = ((EM, along + 0.88 * EM), "ms") if column else ((round(along), 1.4 * EM), "ls")
            draw.text(place, part, 255, font, anchor)
            along += (EM if column else font.getlength(part)) + tracking * EM
        marks.append(slice(round(start), round(along)))
    mask = np.asarray(image)
    x, y, width, height = cv2.boundingRect(mask)
    words = ink_boxes(mask.T, marks)[:, [1, 0, 3, 2]] if column else ink_boxes(mask, marks)
    return Lettering(text, script, mask[y : y + height, x : x + width].copy(), words - [x, y, x, y])


def ink_boxes(mask: NDArray, marks: list[slice]) -> NDArray:
    rects = [(mark.start, *cv2.boundingRect(mask[:, mark])) for mark in marks]
    return np.array([(at + x, y, at + x + w, y + h) for at, x, y, w, h in rects if w]).reshape(-1, 4)


def passage(chance: Chance, lines: int, column: bool = False) -> list[Lettering]:
    """Random lines in one script and font."""
    script = chance.choice(phrases.UNSPACED) if column else phrases.pick_script(chance)
    font = fonts.pick(chance, script, EM)
    tracking = chance.scale(0.04, 0.6) if script not in SHAPED and chance.maybe(0.16) else 0
    tracking = -0.05 if script == "latin" and chance.maybe(0.08) else tracking
    made = [set_line(phrases.phrase(chance, script), script, font, tracking, column) for _ in range(lines)]
    return [
        line for line in made if min(line.mask.shape) > EM / 8 and line.mask.shape[0] > EM / 3
    ] or passage(chance, lines, column)
