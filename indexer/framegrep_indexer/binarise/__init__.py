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
    frames = [cv2.cvtColor(crop.picture, cv2.COLOR_BGR2GRAY), *(crop.others if name == "temporal" else ())]
    lines = np.stack([_scaled(frame) for frame in frames])
    if ink.ink_is_bright(lines[0]) == flip:
        lines = 255 - lines
    # Ink stays bright in every frame, while the picture behind it is dark in some.
    line = cv2.normalize(ink.islands(lines.min(axis=0)), None, 0, 255, cv2.NORM_MINMAX)
    return np.where(METHODS[name](line), 0, 255).astype(np.uint8)


def _scaled(grey: Picture) -> Picture:
    size = (max(1, round(grey.shape[1] * HEIGHT / len(grey))), HEIGHT)
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if len(grey) > HEIGHT else cv2.INTER_CUBIC)
