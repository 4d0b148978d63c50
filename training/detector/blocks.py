"""Arranges lines into blocks: lone lines, subtitles, paragraphs, tables and columns."""

from collections import deque
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from training import fonts, phrases
from training.chance import Chance
from training.detector.decoys import decoys, icon
from training.lettering import EM, Lettering, passage, set_line

WIDEST, TALLEST = 520, 340  # no more of a block can show in a scene


Placed = list[tuple[Lettering, int, int]]  # with the left and the top of each


@dataclass(frozen=True)
class Block:
    ink: NDArray  # uint8, with a rim for outlines and panels
    lines: NDArray  # n × 4: the boxes of the ink that is text
    words: NDArray
    em: float


class Compositor:
    """Setting type is slow, so each passage is used many times, at other sizes, before it is replaced."""

    def __init__(self, chance: Chance) -> None:
        self.chance = chance
        self.rows = deque((passage(chance, 3) for _ in range(300)), 1500)
        self.columns = deque((passage(chance, 2, column=True) for _ in range(30)), 150)

    def block(self, em: float, rows: int) -> Block:
        chance = self.chance
        column = chance.maybe(0.06) and em > 10
        if chance.maybe(0.04):
            (self.columns if column else self.rows).append(passage(chance, 3, column))
        if chance.maybe(0.28):
            placed = self.stacked(decoys(chance, min(rows, 2)), em, rows)
        elif column:
            placed = self.side_by_side(em, rows)
        elif rows > 1 and chance.maybe(0.1):
            placed = self.scoreboard(em, min(rows, 5))
        elif chance.maybe(0.25):  # a word or two, as in logos and on small signs
            lines = [line for lines in chance.choices(self.rows, k=3) for line in lines]
            placed = self.stacked(sorted(lines, key=lambda line: line.mask.shape[1])[:3], em, rows)
        else:
            placed = self.stacked(chance.choice(self.rows), em, rows)
        if chance.maybe(0.12):
            placed = self.badge(placed, em)
        rim = round(em * chance.scale(0.15, 1.2)) + 2, round(em * chance.scale(0.1, 0.6)) + 1
        return assemble(placed, em, rim)

    def stacked(self, lines: list[Lettering], em: float, rows: int) -> Placed:
        chance, placed, y = self.chance, [], 0
        align, stretch = (
            chance.choice([0, 0, 0.5, 0.5, 1]),
            chance.scale(0.7, 1.5) if chance.maybe(0.35) else 1,
        )
        leading, table, mixed = chance.scale(0.06, 0.8), chance.maybe(0.25), chance.maybe(0.4)
        for row in range(rows):
            size = max(8, em * chance.scale(0.5, 1.4)) if mixed and row else em
            cells = [lines[row % len(lines)], *chance.choices(lines, k=2 * table)]
            cells = [cell.scaled(size, stretch) for cell in cells]
            x = -round(align * cells[0].mask.shape[1])
            for cell in cells:
                if x < WIDEST / 2:
                    placed.append((cell, x, y))
                least = 1.9 if cell.script in phrases.UNSPACED else 1.2
                x += cell.mask.shape[1] + round(size * stretch * chance.scale(least, 3.5))
            y += max(cell.mask.shape[0] for cell in cells) + max(2, round(leading * size))
            if y > TALLEST:
                break
            if lines[0].text and chance.maybe(0.4 if mixed or rows > 3 else 0):
                lines = chance.choice(self.rows)
        return placed

    def side_by_side(self, em: float, count: int) -> Placed:
        pitch = em * self.chance.uniform(1.5, 2.2)
        lines = self.chance.choice(self.columns)[:count]
        return [(line.scaled(em), round(number * pitch), 0) for number, line in enumerate(lines)]

    def scoreboard(self, em: float, rows: int) -> Placed:
        """Short numbers in a grid, which must be read across and not as Chinese columns are."""
        chance = self.chance
        font, digits = fonts.pick(chance, "latin", EM), chance.choice([1, 2, 2, 3])
        across, down = em * (0.65 * digits + chance.uniform(1.1, 2.5)), em * chance.uniform(1.05, 1.8)
        cells = product(range(chance.randint(1, 3)), range(rows))
        numbers = [(set_line(str(int(chance.scale(1, 10**digits))), "latin", font), x, y) for x, y in cells]
        return [(line.scaled(em), round(x * across), round(y * down)) for line, x, y in numbers]

    def badge(self, placed: Placed, em: float) -> Placed:
        """Adds a bullet or an emblem, before or after the block."""
        chance, boxes = self.chance, boxes_of(placed)
        emblem, gap = icon(chance).scaled(em * chance.scale(0.6, 2.6)), round(em * chance.scale(0.2, 1))
        x = chance.choice([boxes[:, 0].min() - emblem.mask.shape[1] - gap, boxes[:, 2].max() + gap])
        return [*placed, (emblem, x, (chance.choice(boxes[:, 3]) - emblem.mask.shape[0]) // 2)]


def boxes_of(placed: Placed) -> NDArray:
    return np.array([(x, y, x + line.mask.shape[1], y + line.mask.shape[0]) for line, x, y in placed])


def assemble(placed: Placed, em: float, rim: tuple[int, int]) -> Block:
    boxes = boxes_of(placed)
    boxes += np.tile(rim - boxes[:, :2].min(0), 2)
    ink = np.zeros((boxes[:, 2:].max(0) + rim)[::-1], np.uint8)
    words = []
    for (line, _, _), (x0, y0, x1, y1) in zip(placed, boxes, strict=True):
        ink[y0:y1, x0:x1] = line.mask
        words.append(line.words + np.array([x0, y0, x0, y0]))
    return Block(ink, boxes[[bool(line.text) for line, _, _ in placed]], np.vstack(words), em)
