"""Tells letters that changed from a picture that moved behind them, for a twentieth of a reading's cost.

training/letters/ makes the network.
"""

from pathlib import Path

import cv2
import numpy as np

from framegrep_indexer.inference import Network
from framegrep_indexer.protocols import Picture
from framegrep_indexer.track.look import HEIGHT

WEIGHTS = Path(__file__).with_name("letters.onnx")
MULTIPLE = 128  # of the width, so that there are few shapes


class Comparer:
    name = "letters-1"

    def __init__(self, threads: int) -> None:
        self._network = Network(WEIGHTS, threads, lean=True)

    def odds(self, before: Picture, after: Picture) -> float:
        """The log odds that the letters differ between two patches of one size."""
        width = round(before.shape[1] * HEIGHT / len(before))
        looks = [cv2.resize(patch, (width, HEIGHT)) for patch in (before, after)]
        padded = [cv2.copyMakeBorder(look, 0, 0, 0, -width % MULTIPLE, cv2.BORDER_REFLECT) for look in looks]
        return float(self._network(np.array([padded]))[0])
