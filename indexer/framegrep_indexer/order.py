"""Reading order: column by column where a gutter parts them, and otherwise from the top down."""

from itertools import groupby

from framegrep_search.records import Box, Line

Placed = list[tuple[Box, Line]]


def in_reading_order(lines: list[Line]) -> list[Line]:
    """In order of start; lines that start together, as a reader takes them."""
    together = groupby(sorted(lines, key=lambda line: line.start), lambda line: line.start)
    return [
        line for start, group in together for line in _page([(line.box_at(start), line) for line in group])
    ]


def _page(placed: Placed) -> list[Line]:
    if len(placed) == 1:
        return [placed[0][1]]
    rows, columns = _bands(placed, axis=1), _bands(placed, axis=0)
    if len(columns) > 1 and (len(rows) == 1 or _are_text_columns(columns)):
        upright = all(
            box[3] - box[1] > 1.5 * (box[2] - box[0]) and len(line.text) > 1 for box, line in placed
        )
        return [line for column in (columns[::-1] if upright else columns) for line in _page(column)]
    if len(rows) == 1:
        return [line for _, line in sorted(placed, key=lambda entry: (entry[0][1], entry[0][0]))]
    return [line for block in _blocks(rows) for line in _page(block)]


def _bands(placed: Placed, axis: int) -> list[Placed]:
    """Groups that nothing bridges, along x or y. Boxes have margins, so a slight overlap does not count."""
    bands: list[Placed] = []
    reach = float("-inf")
    for box, line in sorted(placed, key=lambda entry: entry[0][axis]):
        margin = min(box[2] - box[0], box[3] - box[1]) / 4
        if box[axis] + margin > reach:
            bands.append([])
        bands[-1].append((box, line))
        reach = max(reach, box[axis + 2] - margin)
    return bands


def _blocks(rows: list[Placed]) -> list[Placed]:
    """Neighbouring rows that share a gutter stay together, as the two columns under a slide's title do."""
    blocks = [rows[0]]
    for row in rows[1:]:
        if len(_bands(blocks[-1], axis=0)) > 1 and len(_bands(blocks[-1] + row, axis=0)) > 1:
            blocks[-1] = blocks[-1] + row
        else:
            blocks.append(row)
    return blocks if len(blocks) > 1 else rows


def _are_text_columns(columns: list[Placed]) -> bool:
    """Not the cells of a table or a score, which are short and are read across."""
    return all(
        len(column) > 1 and sum((b[2] - b[0]) / max(1, b[3] - b[1]) for b, _ in column) > 5 * len(column)
        for column in columns
    )
