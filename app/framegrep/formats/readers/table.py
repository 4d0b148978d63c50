"""A table of titles, collections and metadata, as a spreadsheet saves it: one row for each video."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from framegrep.formats.readers.text import read_text
from framegrep_search.errors import FramegrepError

# The first one present counts.
PATH_COLUMNS = ("path", "file path", "file_path", "file", "filename", "file name", "file_name", "video")
DELIMITERS = ",;\t|"
PREAMBLE = 50  # rows that may stand above the header


class Row(NamedTuple):
    number: int
    video: str
    cells: dict[str, str]  # by column name in lower case; empty ones are left out


def read_table(path: Path) -> list[Row]:
    lines = io.StringIO(read_text(path), newline="").readlines()
    skipped, delimiter = _find_header(lines, path)
    reader = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        header = _names(next(reader))
        if twice := {name for name in header if name and header.count(name) > 1}:
            raise FramegrepError(f"{path}: two columns are called {min(twice)!r}")
        rows = ((skipped + reader.line_num, cells) for cells in reader if _names(cells) != header)
        return list(_rows(header, rows, path))
    except csv.Error as error:
        raise FramegrepError(
            f"{path}, line {skipped + reader.line_num}: {error}; is a quote missing?"
        ) from None


def _find_header(lines: list[str], path: Path) -> tuple[int, str]:
    """The header's line, and the delimiter that parts it."""
    for number, line in enumerate(lines[:PREAMBLE]):
        for delimiter in DELIMITERS:
            names = _names(line.replace('"', "").split(delimiter))
            if sum(map(bool, names)) > 1 and set(names) & set(PATH_COLUMNS):
                return number, delimiter
    raise FramegrepError(f"{path}: a table needs a header with a column called path, and at least one other")


def _rows(header: list[str], rows: Iterator[tuple[int, list[str]]], path: Path) -> Iterator[Row]:
    key = next((name for name in PATH_COLUMNS if name in header), "path")
    for number, values in rows:
        if any(value.strip() for value in values[len(header) :]):
            raise FramegrepError(f"{path}, line {number}: more cells than columns; is a quote missing?")
        tidy = (" ".join(value.split()) for value in values)
        cells = {name: value for name, value in zip(header, tidy, strict=False) if name and value}
        video = values[header.index(key)].strip() if cells.pop(key, None) else ""
        if cells:
            yield Row(number, video, cells)


def _names(cells: list[str]) -> list[str]:
    return [" ".join(cell.lower().split()) for cell in cells]
