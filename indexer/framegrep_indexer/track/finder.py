"""Turns what the probe saw into read lines, asking the stock detector only where it must."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.detect import locate
from framegrep_indexer.detect.stock import StockDetector
from framegrep_indexer.presets import Effort
from framegrep_indexer.probe import Step
from framegrep_indexer.protocols import Quad
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.track.sight import CERTAIN, Sighting, first_sight
from framegrep_indexer.video import Frame

SOONEST = 0.6  # seconds between sweeps
SMALLEST = 5  # pixels
FEWEST_LETTERS = 3  # a texture can be read, with confidence, as fewer

Test = Callable[[Quad], bool]


class Finder:
    def __init__(
        self, reader: NeuralReader, stock: StockDetector | None, effort: Effort, region: geometry.Bounds
    ) -> None:
        self._reader, self._stock, self._effort, self._region = reader, stock, effort, region
        self._swept = -math.inf
        self._stale = True  # the picture has changed since the last sweep
        self._urgent = True

    def hurry(self) -> None:
        """There is text about that the probe misses."""
        self._urgent = True

    def find(self, step: Step, hints: list[Quad], is_new: Test) -> list[Sighting]:
        frame = step.frame
        hints = self._usable(hints, is_new)
        if not self._stock:
            return first_sight(self._reader, frame, hints)
        swept = []
        if self._sweep_is_due(step):
            everything = locate.sweep(self._stock, frame, self._effort.sweep_pixels)
            hints = [hint for hint in hints if not _among(hint, everything)]
            swept = first_sight(self._reader, frame, self._usable(everything, is_new))
        return swept + self._checked(self._stock, frame, first_sight(self._reader, frame, hints), is_new)

    def _checked(
        self, stock: StockDetector, frame: Frame, sightings: list[Sighting], is_new: Test
    ) -> list[Sighting]:
        """Doubtful sightings give way to what the stock detector finds there. Where it finds none, they are blank."""
        doubtful = [s for s in sightings if s.spelling.letters[0] and not _is_plain(s)]
        if not doubtful:
            return sightings
        settled = [s for s in sightings if s not in doubtful]
        located = locate.locate(stock, frame, [s.quad for s in doubtful])
        taken = [s.quad for s in settled if s.spelling.letters[0]]
        better = first_sight(
            self._reader, frame, self._usable(located, lambda q: is_new(q) and not _among(q, taken))
        )
        blank = [replace(s, spelling=s.spelling[:0]) for s in doubtful if not _among(s.quad, located)]
        return settled + better + blank

    def _sweep_is_due(self, step: Step) -> bool:
        self._stale |= step.changed
        self._urgent |= step.cut
        wait = SOONEST if self._urgent else self._effort.sweep_every
        if not (self._effort.sweep_pixels and self._stale and step.frame.t - self._swept >= wait):
            return False
        self._swept, self._stale, self._urgent = step.frame.t, False, False
        return True

    def _usable(self, quads: list[Quad], is_new: Test) -> list[Quad]:
        inside = [
            self._clip(quad) for quad in quads if geometry.shared(geometry.bounds(quad), self._region) > 0.5
        ]
        large = [quad for quad in inside if min(geometry.length(quad), geometry.height(quad)) >= SMALLEST]
        return locate.distinct([quad for quad in large if is_new(quad)])

    def _clip(self, quad: Quad) -> Quad:
        """Level boxes keep to whole pixels, so that their crops are not smeared."""
        if geometry.slant(quad):
            return quad
        return np.round(quad.clip(self._region[:2], self._region[2:])).astype(np.float32)


def _is_plain(sighting: Sighting) -> bool:
    return sighting.spelling.confidence >= CERTAIN and len(sighting.spelling.letters[0]) >= FEWEST_LETTERS


def _among(quad: Quad, others: list[Quad]) -> bool:
    return any(geometry.overlap(quad, other) > 0.5 for other in others)
