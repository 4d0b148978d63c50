"""One line, from the frame in which it is found to the one in which it is lost."""

import copy
import math

import numpy as np
from rapidfuzz import fuzz

from framegrep_indexer import geometry
from framegrep_indexer.classify.kind import Evidence
from framegrep_indexer.probe import Step
from framegrep_indexer.protocols import Picture, Quad
from framegrep_indexer.track.look import Edges, Look
from framegrep_indexer.track.sight import Sighting, is_clipped
from framegrep_indexer.track.tape import Tape
from framegrep_indexer.track.timing import Gauge
from framegrep_indexer.video import Frame

LEGIBLE = 0.6
MOST_SIGHTINGS = 6
MOST_VIEWS = 4
OUTGROWN = 1.25
SLACK = 0.6  # heights by which a detector's box may overhang the line that it stands for


class Track:
    def __init__(self, frame: Frame, sighting: Sighting) -> None:
        self.start = self.end = frame.t
        self.path: list[tuple[float, Quad]] = []
        self.velocity = np.zeros((4, 2), np.float32)  # of each corner
        self.travel = 0.0  # in heights
        self._moves: list[float] = []  # in the last few steps
        self.evidence = Evidence()
        self.popped_in: bool | None = None
        self.popped_out: bool | None = None
        self.tape: Tape | None = None
        self.views: list[Picture] = []  # of a line that stands still, for binarising over time
        self.trust = 0  # how many more changes of look pass without a reading
        self.probed = False  # the probe has seen it, and not only a sweep
        self.confirmed = sighting.confirmed
        self.restart(frame, sighting)

    def restart(self, frame: Frame, sighting: Sighting) -> None:
        """The line has grown: earlier readings were of a part."""
        self.sightings: list[Sighting] = []
        self.views.clear()
        self.grown = frame.t
        self.boxed_at = geometry.height(sighting.quad)
        self.tries = 0
        self.claims: list[geometry.Bounds] = []
        self.add(frame, sighting)

    def add(self, frame: Frame, sighting: Sighting) -> None:
        self.remember(frame, sighting.quad)
        self._contrast = self.look.edges.contrast
        self.tries += 1
        self.trust = min(8, 2 * self.tries)
        best = sorted(self.sightings, key=lambda s: -s.weight)[: MOST_SIGHTINGS - 1]
        self.sightings = [*best, sighting]
        self.best = max(self.sightings, key=self._support)
        self.legible = self.best.spelling.confidence >= LEGIBLE

    def _support(self, sighting: Sighting) -> float:
        """Readings err in different letters, so each backs the others as far as it is like them."""
        text = sighting.spelling.letters[0]
        votes = (
            other.weight * (fuzz.ratio(text, other.spelling.letters[0]) / 100) ** 4
            for other in self.sightings
        )
        return sighting.weight + sum(votes)

    def remember(self, frame: Frame, quad: Quad) -> None:
        self.quad = quad
        self.look = Look(frame.grey, quad)
        self._gauge: Gauge | None = None

    def gauge(self, frame: Frame) -> Gauge:
        self._gauge = self._gauge or Gauge(self.look, self.quad, frame.size)
        return self._gauge

    def move(self, t: float, quad: Quad) -> None:
        if self.tape:
            self.tape.move(t, float(quad[0, 0] - self.quad[0, 0]))
        self.velocity = (quad - self.quad) / (t - self.path[-1][0])
        self._moves = [*self._moves[-2:], _distance(quad, self.quad)]
        self.travel += self._moves[-1]
        if quad is not self.quad:
            self.quad, self._gauge = quad, None

    def shift_to(self, t: float, found: Quad) -> None:
        """A detector's box is less exact than the pixels: only a clear shift counts as a move."""
        shift = (found - self.quad).mean(axis=0)
        moved = self.moving or np.abs(shift).max() > 0.4 * geometry.height(found)
        self.move(t, self.quad + shift if moved else self.quad)

    def record(self, step: Step, quad: Quad) -> None:
        frame = step.frame
        self.path.append((frame.t, quad))
        if self.legible or len(self.path) < 4:
            self.evidence.add(frame.t, frame.grey, quad, step.cut and len(self.path) > 1)
        if len(self.views) < MOST_VIEWS and quad is self.best.quad and frame.t != self.best.t:
            self.views.append(
                geometry.straighten(frame.grey, self.best.around, self.best.picture.shape[1::-1])
            )

    def split(self, end: float, start: float) -> "Track":
        """Takes off what lies before a blink."""
        before = copy.copy(self)
        before.end, before.popped_out, before.views = end, True, list(self.views)
        self.start, self.popped_in, self.path, self.evidence = start, True, [], Evidence()
        return before

    @property
    def moving(self) -> bool:
        return self.tape is not None or sum(self._moves) > 0.05

    @property
    def outgrown(self) -> bool:
        """It has come so much nearer that a detector would now box it better."""
        return self.moving and geometry.height(self.quad) > OUTGROWN * self.boxed_at

    def expected(self, t: float) -> Quad:
        """Where the line will be if it goes on as it has."""
        return self.quad + self.velocity * (t - self.path[-1][0])

    def explains(self, quad: Quad) -> bool:
        """Whether a detector's box shows nothing but this line."""
        if not geometry.touch(geometry.bounds(quad), geometry.bounds(self.quad)) or self.outgrown:
            return False
        x0, y0, x1, y1 = geometry.measure(self.quad, quad)
        height = geometry.height(self.quad)
        slack = SLACK * height
        return any(
            a - slack < x0
            and x1 < c + slack
            and b - slack < y0 < (y0 + y1) / 2 < d
            and b < (y0 + y1) / 2
            and y1 < d + slack
            and y1 - y0 > 0.45 * (d - b)
            for a, b, c, d in [(0, 0, geometry.length(self.quad), height), *self.claims]
        )

    def claim(self, quad: Quad) -> None:
        """This box turned out to hold nothing new."""
        self.claims = [*self.claims[-2:], geometry.measure(self.quad, quad)]

    def release(self, quad: Quad) -> None:
        """A line has gone from here, so a claim on the place no longer holds."""
        if self.claims:
            self.claims = [
                box for box in self.claims if not geometry.shared(box, geometry.measure(self.quad, quad))
            ]

    def has_cleared(self, frame: Frame) -> bool:
        """It was read as it faded in."""
        return (
            len(self.path) < 12
            and Edges(self.look.sample(frame.grey, self.quad)).contrast > 1.6 * self._contrast
        )

    def wants_reading(self, frame: Frame) -> bool:
        """Whether another reading might be better: the line is nearer, clearer or wholly in view now."""
        last = self.sightings[-1]
        height = geometry.height(last.quad)
        if self.tape or self.outgrown or self.tries > 12:
            return False
        if (self.tries < 3 and self.has_cleared(frame)) or (
            last.clipped and not is_clipped(self.quad, frame.size)
        ):
            return True
        if self.best.spelling.certain and height >= 20:
            return False
        promising = self.legible or (len(self.best.spelling.text) >= 4 and self.tries < 4)
        return (
            promising
            and not (self.best.spelling.certain and self.tries > 1)
            and frame.t - last.t > 0.1 * 2**self.tries
        )


def _distance(a: Quad, b: Quad) -> float:
    """Between the lines' first corners, in heights."""
    return 0.0 if a is b else math.dist(a[0], b[0]) / geometry.height(a)
