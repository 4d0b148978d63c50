"""Arranges lines into blocks: lone lines, subtitles, paragraphs, tables and columns."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from training import phrases
from training.chance import Chance
from training.lettering import Lettering, passage

WIDEST, TALLEST = 520, 340  # no more of a block can show in a scene


@dataclass(frozen=True)
class Block:
    ink: NDArray  # uint8, with a rim for outlines and panels
    lines: NDArray  # n × 4: the boxes of the ink
    words: NDArray
    em: float


class Compositor:
    """Setting type is slow, so each passage is used many times, at other sizes, before it is replaced."""

    def __init__(self, chance: Chance) -> None:
        self.chance = chance
        self.rows = deque((passage(chance, 3) for _ in range(300)), 1500)
        self.columns = deque((passage(chance, 2, column=True) for _ in range(30)), 150)

    def block(self, em: float, rows: int) -> Block:
        column = self.chance.maybe(0.06) and em > 10
        pool = self.columns if column else self.rows
        if self.chance.maybe(0.04):
            pool.append(passage(self.chance, 3, column))
        if column:
            return assemble(self.side_by_side(em, min(rows, 3)), em, self.rim(em))
        return assemble(self.stacked(em, rows), em, self.rim(em))

    def rim(self, em: float) -> tuple[int, int]:
        return round(em * self.chance.scale(0.2, 1.2)) + 2, round(em * self.chance.scale(0.12, 0.6)) + 1

    def stacked(self, em: float, rows: int) -> list[tuple[Lettering, int, int]]:
        chance, placed, y = self.chance, [], 0
        lines, align = chance.choice(self.rows), chance.choice([0, 0, 0.5, 0.5, 1])
        stretch = chance.scale(0.7, 1.35) if chance.maybe(0.35) else 1
        leading, table, mixed = chance.scale(0.1, 0.8), chance.maybe(0.22), chance.maybe(0.4)
        for row in range(rows):
            size = max(8, em * chance.scale(0.55, 1.2)) if mixed and row else em
            line = lines[row % len(lines)].scaled(size, stretch)
            x = -round(align * line.mask.shape[1])
            cells = [(line, x, y)]
            while table and len(cells) < 4 and x < WIDEST / 2:
                least = 2.1 if line.script in phrases.UNSPACED else 1.4
                x += cells[-1][0].mask.shape[1] + round(size * stretch * chance.scale(least, 4))
                cells.append((chance.choice(lines).scaled(size, stretch), x, y))
            placed += cells
            y += max(cell.mask.shape[0] for cell, _, _ in cells) + max(2, round(leading * size))
            if y > TALLEST:
                break
            if chance.maybe(0.4 if mixed or rows > 3 else 0):
                lines = chance.choice(self.rows)
        return placed

    def side_by_side(self, em: float, count: int) -> list[tuple[Lettering, int, int]]:
        pitch = em * self.chance.uniform(1.5, 2.2)
        lines = self.chance.choice(self.columns)[:count]
        return [(line.scaled(em), round(number * pitch), 0) for number, line in enumerate(lines)]


def assemble(placed: list[tuple[Lettering, int, int]], em: float, rim: tuple[int, int]) -> Block:
    boxes = np.array([(x, y, x + line.mask.shape[1], y + line.mask.shape[0]) for line, x, y in placed])
    boxes += np.tile(rim - boxes[:, :2].min(0), 2)
    ink = np.zeros((boxes[:, 2:].max(0) + rim)[::-1], np.uint8)
    words = []
    for (line, _, _), (x0, y0, x1, y1) in zip(placed, boxes, strict=True):
        ink[y0:y1, x0:x1] = line.mask
        words.append(line.words + np.array([x0, y0, x0, y0]))
    return Block(ink, boxes, np.vstack(words), em)
