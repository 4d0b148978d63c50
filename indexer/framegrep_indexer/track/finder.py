"""Turns what the probe saw into read lines, asking the stock detector only where it must.

Reading a box costs about as much as checking it, so boxes are read first. Where a reading is doubtful,
other boxes for the same place are read too, and the readings decide between them.
"""

from collections.abc import Callable
from dataclasses import replace

import cv2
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
from framegrep_indexer.track.sweeps import Sweeps

SAME_BOX = 0.8  # of intersection over union
SMALLEST = 5  # pixels
HOPELESS, LIKELY, FAIR, GOOD = 0.35, 0.75, 0.9, 0.96  # confidences

Test = Callable[[Quad], bool]


class Finder:
    def __init__(
        self, reader: NeuralReader, stock: StockDetector | None, effort: Effort, region: geometry.Bounds
    ) -> None:
        self._reader, self._stock, self._effort, self._region = reader, stock, effort, region
        self.sweeps = Sweeps(effort.sweep_every)

    def find(self, step: Step, hints: list[Quad], places: list[Quad], is_new: Test) -> list[Sighting]:
        """The lines at the probe's hints and at these other places, and any that a sweep finds."""

        def read(quads: list[Quad], confirmed: bool = True) -> list[Sighting]:
            quads = [quad for quad in map(self._clip, filter(self._is_wanted, quads)) if is_new(quad)]
            return [replace(s, confirmed=confirmed) for s in first_sight(self._reader, step.frame, quads)]

        def parted(quads: list[Quad]) -> list[Quad]:
            return [piece for quad in filter(is_new, quads) for piece in part(quad, step.frames)]

        if not self._stock:
            return _best(read(hints))
        due = self.sweeps.take_turn(step, sum(map(is_new, hints)))
        swept = locate.sweep(self._stock, step.frame, self._effort.sweep_pixels) if due else []
        sightings = read(parted(swept))
        sightings += read(_unread(hints, sightings), confirmed=False)
        doubtful = [s.quad for s in _best(sightings) if _is_doubtful(s)]
        located = locate.locate(self._stock, step.frame, doubtful + places)
        halves = [row for s in sightings for row in _rows(s)]
        sightings = [_judged(s, swept + located) for s in sightings]
        sightings += (found := read(parted(_unlike(located, sightings))))
        rows = read(_unread(halves + [row for s in found for row in _rows(s)], sightings))
        return _best(sightings + [s for s in rows if s.spelling.confidence > FAIR])

    def _is_wanted(self, quad: Quad) -> bool:
        box = geometry.bounds(quad)
        x0, y0, x1, y1 = geometry.intersect(box, self._region)
        return (
            min(x1 - x0, y1 - y0, geometry.height(quad)) >= SMALLEST
            and geometry.shared(box, self._region) > 0.5
        )

    def _clip(self, quad: Quad) -> Quad:
        """Level boxes keep to whole pixels, so that their crops are not smeared."""
        if geometry.slant(quad):
            return quad
        return np.round(quad.clip(self._region[:2], self._region[2:])).astype(np.float32)


def _unlike(quads: list[Quad], sightings: list[Sighting]) -> list[Quad]:
    """Those that differ from every box that has been read."""
    tried = [geometry.bounds(s.quad) for s in sightings]
    return [q for q in quads if all(geometry.iou(geometry.bounds(q), box) < SAME_BOX for box in tried)]


def _unread(quads: list[Quad], sightings: list[Sighting]) -> list[Quad]:
    """Those that good readings do not cover along nearly all their length."""
    quads = _unlike(quads, sightings)
    read = [s.quad for s in sightings if s.spelling.confidence >= GOOD]
    if not read:
        return quads
    spines = [geometry.pad(quad, 0, -0.35 * geometry.height(quad)) for quad in quads]
    shares = [sum(geometry.covered(spine, other) for other in read) for spine in spines]
    return [quad for quad, share in zip(quads, shares, strict=True) if share < 0.85]


def _is_doubtful(sighting: Sighting) -> bool:
    """Worth the stock detector's opinion: neither plainly text nor plainly none."""
    confidence = sighting.spelling.confidence
    if sighting.spelling.textured:
        return False
    if sighting.spelling.bulk < LEAST_BULK:
        return not sighting.confirmed and confidence > LIKELY
    return HOPELESS < confidence < (FAIR if sighting.confirmed else GOOD)


def _judged(sighting: Sighting, located: list[Quad]) -> Sighting:
    """What only the probe saw is blank, unless it reads well enough to stand alone."""
    spelling = sighting.spelling
    if sighting.confirmed or any(geometry.overlap(sighting.quad, quad) > 0.5 for quad in located):
        return replace(sighting, confirmed=True)
    stands = spelling.confidence >= (FAIR if spelling.bulk >= LEAST_BULK else GOOD)
    return sighting if stands else replace(sighting, spelling=spelling[:0])


def _rows(sighting: Sighting) -> list[Quad]:
    """Lines that nearly touch are often boxed as one. A valley in the strokes shows where to part them."""
    length, height = geometry.length(sighting.quad), geometry.height(sighting.quad)
    if not HOPELESS < sighting.spelling.confidence < FAIR or height < 48 or len(sighting.spelling.text) < 2:
        return []
    strokes = np.abs(cv2.Sobel(sighting.picture, cv2.CV_32F, 1, 0)).mean(axis=(1, 2))
    profile = cv2.resize(strokes[:, None], (1, 20), interpolation=cv2.INTER_AREA)[:, 0]
    valley = 7 + int(profile[7:13].argmin())
    if profile[valley] > 0.8 * min(profile[:valley].max(), profile[valley:].max()):
        return []
    middle = (valley + 0.5) / 20
    shares = (0.04, middle + 0.04), (middle - 0.04, 0.96)
    return [geometry.place(sighting.quad, (0, a * height, length, b * height)) for a, b in shares]


def _best(sightings: list[Sighting]) -> list[Sighting]:
    """Of those that overlap, the ones that read best."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda s: -s.spelling.merit - 0.1 * s.confirmed):
        if not any(sighting.rivals(other.quad, other.spelling) for other in kept):
            kept.append(sighting)
    return kept
