"""Reads binarised lines with Tesseract: the second reader, and the way to scripts that the first lacks."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import pytesseract

from framegrep_indexer.binarise import binarise, second_tries
from framegrep_indexer.errors import BadOption
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.protocols import Crop, Picture, Reading
from framegrep_indexer.read import scripts
from framegrep_search.errors import FramegrepError

SURE = 0.92  # a line read this well is not tried again
LOWEST = 40  # pixels for a page, so that a flat line such as 一 is not blown up
CONFIG = "--psm 13 --dpi 300 -c tessedit_create_tsv=1 -c tessedit_do_invert=0 -c preserve_interword_spaces=1"
WIDE = "\u3000-\u9fff\uff00-\uffef"  # Han, kana and their punctuation
NOTHING = Reading("", 0.0)


class TesseractReader:
    """Tries one language at a time, since Tesseract mixes scripts up when it is given several."""

    name = "tesseract"

    def __init__(self, options: ReadOptions) -> None:
        self._packs = scripts.packs(options.lang)
        self._binariser = options.binariser
        _check_installed(self._packs)
        os.environ.setdefault("OMP_THREAD_LIMIT", "1")  # its own threads only slow it down

    def read(self, crops: Sequence[Crop]) -> list[Reading]:
        best = [NOTHING] * len(crops)
        self._improve(best, [(n, binarise(crop, self._binariser)) for n, crop in enumerate(crops)])
        doubtful = [n for n, reading in enumerate(best) if reading.confidence < SURE]
        self._improve(best, [(n, page) for n in doubtful for page in second_tries(crops[n], self._binariser)])
        return best

    def _improve(self, best: list[Reading], pages: list[tuple[int, Picture]]) -> None:
        """Read numbered pages in each language in turn, keeping the surest reading of each number."""
        for pack in self._packs:
            pages = [(n, page) for n, page in pages if best[n].confidence < SURE]
            for (n, _), reading in zip(pages, recognise([page for _, page in pages], pack), strict=True):
                best[n] = max(best[n], reading, key=lambda r: r.confidence)


def recognise(lines: Sequence[Picture], pack: str) -> list[Reading]:
    """Each call starts a process, so all the lines go in as the pages of one TIFF."""
    if not lines:
        return []
    with TemporaryDirectory(prefix="framegrep-") as folder:
        base = Path(folder, "lines")
        base.write_bytes(cv2.imencodemulti(".tiff", [_framed(line) for line in lines])[1].tobytes())
        try:
            pytesseract.pytesseract.run_tesseract(str(base), str(base), "txt", pack, CONFIG)
        except pytesseract.TesseractError as error:
            raise FramegrepError(f"Tesseract failed with the {pack} pack: {error.message}") from error
        # Only the plain text has the right spaces, and only the table has confidences.
        texts = base.with_suffix(".txt").read_text("utf-8").split("\f")
        scores = _confidences(base.with_suffix(".tsv").read_text("utf-8"), len(lines))
    return [Reading(_tidy(text), score) for text, score in zip(texts, scores, strict=False)]


def _framed(line: Picture) -> Picture:
    """Cut to the ink. Tesseract scales a page to one height, and finds punctuation in space at its ends."""
    x, y, width, height = cv2.boundingRect((line < 128).view(np.uint8))
    above = max(round(height / 5), (LOWEST - height) // 2)
    return np.pad(line[y : y + height, x : x + width], ((above, above), (3, 3)), constant_values=255)


def _confidences(table: str, pages: int) -> list[float]:
    """For each page, the mean over its letters of their word's confidence."""
    letters: list[list[float]] = [[] for _ in range(pages)]
    for row in table.splitlines()[1:]:
        _, page, *_, confidence, word = row.split("\t")
        letters[int(page) - 1] += [float(confidence) / 100] * sum(map(str.isalnum, word))
    return [sum(scores) / max(1, len(scores)) for scores in letters]


def _tidy(text: str) -> str:
    text = " ".join(re.sub("[\u200e\u200f]", "", text).split())
    text = re.sub(r"(?<!\S)\|(?='| [a-z])", "I", text)  # a sans-serif I is a bare bar
    return re.sub(f"(?<=[{WIDE}]) (?=[{WIDE}])", "", text)


def _check_installed(packs: list[str]) -> None:
    try:
        installed = pytesseract.get_languages()
    except pytesseract.TesseractNotFoundError:
        raise BadOption(f"Tesseract is not installed; {_how_to_install(packs)}") from None
    if missing := [pack for pack in packs if pack not in installed]:
        raise BadOption(f"Tesseract has no {', '.join(missing)} language pack; {_how_to_install(missing)}")


def _how_to_install(packs: list[str]) -> str:
    packages = " ".join(f"tesseract-ocr-{pack.replace('_', '-')}" for pack in packs)
    return f"run `apt install tesseract-ocr {packages}`, or on macOS `brew install tesseract tesseract-lang`"
