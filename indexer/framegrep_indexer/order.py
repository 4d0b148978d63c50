"""Reading order: column by column where a gutter parts them, and otherwise from the top down."""

from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from framegrep_search.records import Box, Line

ACROSS, DOWN = 0, 1  # the axes, as a box counts them
SLACK = 0.25  # of a line's height: boxes have margins, so a slight overlap does not count
UPRIGHT = 1.5  # times as tall as it is wide, in text that runs downwards
RUNNING = 5  # times as wide as it is tall, in running text; the cells of a table or a score are shorter


class Placed(NamedTuple):
    box: Box
    line: Line

    @property
    def shape(self) -> float:
        """Width over height."""
        return (self.box[2] - self.box[0]) / max(1, self.box[3] - self.box[1])


Group = list[Placed]


def in_reading_order(lines: list[Line]) -> list[Line]:
    """In order of start; lines that start together, as a reader takes them."""
    together = groupby(sorted(lines, key=lambda line: line.start), lambda line: line.start)
    pages = ([Placed(line.box_at(start), line) for line in group] for start, group in together)
    return [placed.line for page in pages for placed in _ordered(page)]


def _ordered(page: Group) -> Group:
    parts = _parts(page) if len(page) > 1 else []
    if len(parts) < 2:
        return sorted(page, key=lambda placed: (placed.box[DOWN], placed.box, placed.line.text))
    return [placed for part in parts for placed in _ordered(part)]


def _parts(page: Group) -> list[Group]:
    """Columns or rows, in the order in which they are read."""
    rows, columns = _bands(page, DOWN), _bands(page, ACROSS)
    if len(columns) > 1 and all(p.shape < 1 / UPRIGHT and len(p.line.text) > 1 for p in page):
        return columns[::-1]
    if len(rows) == 1 or _are_running_text(columns):
        return columns
    blocks = _blocks(rows)
    return blocks if len(blocks) > 1 else rows


def _bands(page: Group, axis: int) -> list[Group]:
    """Groups that nothing bridges along an axis."""
    bands: list[Group] = []
    reach = float("-inf")
    for start, end, placed in sorted(((*_core(p.box, axis), p) for p in page), key=lambda core: core[:2]):
        if start > reach:
            bands.append([])
        bands[-1].append(placed)
        reach = max(reach, end)
    return bands


def _core(box: Box, axis: int) -> tuple[float, float]:
    slack = SLACK * min(box[2] - box[0], box[3] - box[1])
    return box[axis] + slack, box[axis + 2] - slack


def _blocks(rows: list[Group]) -> list[Group]:
    """Neighbouring rows that share a gutter stay together, as the two columns under a slide's title do."""
    blocks = [rows[0]]
    for row in rows[1:]:
        if len(_bands(blocks[-1], ACROSS)) > 1 and len(_bands(blocks[-1] + row, ACROSS)) > 1:
            blocks[-1] = blocks[-1] + row
        else:
            blocks.append(row)
    return blocks


def _are_running_text(columns: list[Group]) -> bool:
    return len(columns) > 1 and all(
        len(column) > 1 and fmean(placed.shape for placed in column) > RUNNING for column in columns
    )
