"""Turns a line into black ink on white, for Tesseract."""

import cv2
import numpy as np

from framegrep_indexer.binarise import ink, thresholds
from framegrep_indexer.options import Binariser
from framegrep_indexer.protocols import Crop, Picture
from framegrep_search.records import Kind

HEIGHT = 64
METHODS = {
    "otsu": thresholds.otsu,
    "niblack": thresholds.niblack,
    "sauvola": thresholds.sauvola,
    "wavelet": thresholds.wavelet,
    "temporal": thresholds.otsu,  # of the frames fused over time
}
BEST: dict[Kind, Binariser] = {"graphics": "temporal", "scene": "wavelet"}  # see docs/methods.md


def binarise(crop: Crop, name: Binariser | None = None, flip: bool = False) -> Picture:
    """Without a name, the line's kind chooses the binariser. `flip` takes the less likely polarity."""
    name = name or BEST[crop.kind]
    strokes = cv2.normalize(ink.islands(_bright_line(crop, name, flip)), None, 0, 255, cv2.NORM_MINMAX)
    return np.where(METHODS[name](strokes), 0, 255).astype(np.uint8)


def second_tries(crop: Crop, name: Binariser | None = None) -> list[Picture]:
    """Other renderings of a line that was hard to read. A named binariser only gets the other polarity."""
    if name:
        return [binarise(crop, name, flip=True)]
    lines = [_bright_line(crop, BEST[crop.kind], flip) for flip in (False, True)]
    strokes = [ink.islands(line) for line in lines]
    cleaned = list(map(ink.without_pockets, strokes, lines))
    # Tesseract's mistakes in Han change with the line's width, so it gets two widths.
    return [*(_shaded(each, 0.85) for each in (*strokes, *cleaned)), _shaded(cleaned[0], 1.1)]


def _bright_line(crop: Crop, name: Binariser, flip: bool) -> Picture:
    """The line in grey at a fixed height, turned so that its ink is bright."""
    frames = [cv2.cvtColor(crop.picture, cv2.COLOR_BGR2GRAY), *(crop.others if name == "temporal" else ())]
    height, width = frames[0].shape
    size, how = (
        (max(2, width * HEIGHT // height), HEIGHT),
        cv2.INTER_AREA if height > HEIGHT else cv2.INTER_CUBIC,
    )
    lines = np.stack([cv2.resize(frame, size, interpolation=how) for frame in frames])
    return ink.fuse(255 - lines if ink.is_bright(lines[0]) == flip else lines)


def _shaded(strokes: Picture, stretch: float) -> Picture:
    """A ramp around Otsu's threshold keeps faint strokes."""
    cut = max(1, cv2.threshold(strokes, 0, 1, cv2.THRESH_OTSU)[0])
    page = 255 * np.clip(1.5 - ink.with_hairlines(strokes) / cut, 0, 1)
    return cv2.resize(page.astype(np.uint8), None, fx=stretch, fy=1)
