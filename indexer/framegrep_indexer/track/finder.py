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
from framegrep_indexer.read.spelling import LEAST_BULK
from framegrep_indexer.track.parting import part
from framegrep_indexer.track.sight import Sighting, first_sight
from framegrep_indexer.video import Frame

SOONEST = 0.6  # seconds between sweeps
SMALLEST = 5  # pixels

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

    def find(self, step: Step, hints: list[Quad], places: list[Quad], is_new: Test) -> list[Sighting]:
        frame, hints = step.frame, self._usable(hints, is_new)
        if not self._stock:
            return _best(self._read(frame, hints, confirmed=True))
        swept = self._sweep(self._stock, step, is_new) if self._sweep_is_due(step) else []
        sightings = self._read(frame, swept, confirmed=True)
        plain = [s.quad for s in sightings if s.spelling.certain]
        sightings += self._read(frame, [h for h in hints if not _is_covered(h, plain)], confirmed=False)
        doubtful = [s for s in _best(sightings) if _is_doubtful(s)]
        located = locate.locate(self._stock, frame, [s.quad for s in doubtful] + places)
        sightings = [_judged(s, [*swept, *located]) for s in sightings]
        located = [piece for quad in located for piece in part(quad, step.frames)]
        sightings += self._read(frame, self._usable(located, is_new), confirmed=True)
        plain = [s.quad for s in sightings if s.spelling.confidence > 0.95]
        halves = [half for s in sightings for half in _halves(s) if not _is_covered(half, plain)]
        halves = self._usable(halves, is_new)
        return _best(sightings + [s for s in self._read(frame, halves, True) if s.spelling.confidence > 0.95])

    def _sweep(self, stock: StockDetector, step: Step, is_new: Test) -> list[Quad]:
        boxes = self._usable(locate.sweep(stock, step.frame, self._effort.sweep_pixels), is_new)
        return self._usable([piece for quad in boxes for piece in part(quad, step.frames)], is_new)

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
    confidence, short = sighting.spelling.confidence, sighting.spelling.bulk < LEAST_BULK
    if sighting.confirmed:
        return not short and 0.3 < confidence < 0.9
    return confidence > 0.3 and (short or confidence < 0.97)


def _judged(sighting: Sighting, located: list[Quad]) -> Sighting:
    """What only the probe saw is blank, unless it reads well enough to stand alone."""
    spelling = sighting.spelling
    if sighting.confirmed or _among(sighting.quad, located):
        return replace(sighting, confirmed=True)
    stands = spelling.confidence >= (0.9 if spelling.bulk >= LEAST_BULK else 0.98)
    return sighting if stands else replace(sighting, spelling=spelling[:0])


def _halves(sighting: Sighting) -> list[Quad]:
    """Large lines that touch are often taken for one."""
    length, height = geometry.length(sighting.quad), geometry.height(sighting.quad)
    if (
        not sighting.confirmed
        or height < 30
        or length > 12 * height
        or not 0.3 < sighting.spelling.confidence < 0.85
    ):
        return []
    return [
        geometry.place(sighting.quad, (0, a * height, length, b * height))
        for a, b in ((0.05, 0.54), (0.46, 0.95))
    ]


def _best(sightings: list[Sighting]) -> list[Sighting]:
    """Of those that overlap, the ones that read best."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda s: -s.spelling.merit - 0.1 * s.confirmed):
        if not any(sighting.rivals(other.quad, other.spelling) for other in kept):
            kept.append(sighting)
    return kept


def _is_covered(hint: Quad, quads: list[Quad]) -> bool:
    """Along nearly all its length."""
    middle = geometry.pad(hint, 0, -0.35 * geometry.height(hint))
    return sum(geometry.covered(middle, quad) for quad in quads) > 0.85


def _among(quad: Quad, others: list[Quad]) -> bool:
    return any(geometry.overlap(quad, other) > 0.5 for other in others)
