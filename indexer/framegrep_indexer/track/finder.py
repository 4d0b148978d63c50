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
from framegrep_indexer.track.sight import Sighting, first_sight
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
            return _best(self._read(frame, hints, confirmed=True))
        swept = (
            locate.sweep(self._stock, frame, self._effort.sweep_pixels) if self._sweep_is_due(step) else []
        )
        first = self._read(frame, self._usable(swept, is_new), confirmed=True)
        plain = [s.quad for s in first if s.spelling.certain]
        first += self._read(frame, [hint for hint in hints if not _is_covered(hint, plain)], confirmed=False)
        doubtful = [s for s in _best(first) if _is_doubtful(s)]
        located = locate.locate(self._stock, frame, [s.quad for s in doubtful])
        first = [
            _blank(s)
            if _is_refuted(s, [*swept, *located])
            else replace(s, confirmed=True)
            if _among(s.quad, located)
            else s
            for s in first
        ]
        rows = [half for s in doubtful if _may_be_two_rows(s) for half in _halves(s.quad)]
        second = self._read(frame, self._usable(located, is_new), confirmed=True)
        second += [
            s for s in self._read(frame, self._usable(rows, is_new), confirmed=True) if s.spelling.certain
        ]
        return _best(first + second)

    def _read(self, frame: Frame, quads: list[Quad], confirmed: bool) -> list[Sighting]:
        return [replace(s, confirmed=confirmed) for s in first_sight(self._reader, frame, quads)]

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
        return [quad for quad in large if is_new(quad)]

    def _clip(self, quad: Quad) -> Quad:
        """Level boxes keep to whole pixels, so that their crops are not smeared."""
        if geometry.slant(quad):
            return quad
        return np.round(quad.clip(self._region[:2], self._region[2:])).astype(np.float32)


def _is_doubtful(sighting: Sighting) -> bool:
    spelling = sighting.spelling
    short = len(spelling.letters[0]) < FEWEST_LETTERS
    if sighting.confirmed:
        return not short and 0.4 < spelling.confidence < 0.9
    return spelling.confidence > 0.4 and (short or not spelling.certain)


def _is_refuted(sighting: Sighting, located: list[Quad]) -> bool:
    """Only the probe saw it, and it does not read well enough to stand alone."""
    spelling = sighting.spelling
    readable = len(spelling.letters[0]) >= FEWEST_LETTERS and spelling.confidence >= 0.9
    return not (sighting.confirmed or readable or _among(sighting.quad, located))


def _blank(sighting: Sighting) -> Sighting:
    return replace(sighting, spelling=sighting.spelling[:0])


def _may_be_two_rows(sighting: Sighting) -> bool:
    return sighting.confirmed and geometry.height(sighting.quad) > 30 and len(sighting.spelling.text) < 20


def _halves(quad: Quad) -> list[Quad]:
    length, height = geometry.length(quad), geometry.height(quad)
    return [
        geometry.place(quad, (0, a * height, length, b * height)) for a, b in ((0.05, 0.54), (0.46, 0.95))
    ]


def _best(sightings: list[Sighting]) -> list[Sighting]:
    """Of those that overlap, the ones that read best."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda s: -s.spelling.merit - 0.1 * s.confirmed):
        if not _among(sighting.quad, [other.quad for other in kept]):
            kept.append(sighting)
    return kept


def _is_covered(hint: Quad, quads: list[Quad]) -> bool:
    """Along nearly all its length."""
    middle = geometry.pad(hint, 0, -0.35 * geometry.height(hint))
    return sum(geometry.covered(middle, quad) for quad in quads) > 0.85


def _among(quad: Quad, others: list[Quad]) -> bool:
    return any(geometry.overlap(quad, other) > 0.5 for other in others)
