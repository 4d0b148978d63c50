"""One line, from the frame in which it is found to the one in which it is lost."""

import copy
import math

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.classify.kind import Evidence
from framegrep_indexer.geometry import Bounds
from framegrep_indexer.probe import Step
from framegrep_indexer.protocols import Picture, Quad
from framegrep_indexer.track.ballot import Ballot
from framegrep_indexer.track.look import Edges, Look
from framegrep_indexer.track.sight import Sighting, is_clipped
from framegrep_indexer.track.tape import Tape
from framegrep_indexer.track.timing import Gauge
from framegrep_indexer.video import Frame

MOST_VIEWS = 4
MOST_TRUST = 8
NEARER = 1.25  # times the height at which it was boxed
FADE = 1.5  # seconds that a line may take to reach its full strength
SLACK = 0.6  # heights by which a detector's box may overhang the line that it stands for


class Track:
    def __init__(self, frame: Frame, sighting: Sighting, probed: bool) -> None:
        self.start = self.end = frame.t
        self.path: list[tuple[float, Quad]] = []
        self.velocity = np.zeros((4, 2), np.float32)  # of each corner
        self.travel = 0.0  # in heights
        self._moves: list[float] = []  # in the last few steps
        self.evidence = Evidence()
        self.popped_in: bool | None = None
        self.popped_out: bool | None = None
        self.seen_by_both = probed and sighting.confirmed
        self.restart(frame, sighting)

    def restart(self, frame: Frame, sighting: Sighting) -> None:
        """Earlier readings, if any, were of a part of the line."""
        self.ballot = Ballot(sighting)
        self.boxed = sighting  # the last one whose box came from a detector
        self.grown = frame.t
        self.tape: Tape | None = None
        self.views: list[Picture] = []  # of a line that stands still, for binarising over time
        self._claims: list[Bounds] = []
        self._settle(frame, sighting)

    def add(self, frame: Frame, sighting: Sighting) -> None:
        self.ballot.add(sighting)
        if self.best is sighting:
            self.views = []
        self._settle(frame, sighting)

    def _settle(self, frame: Frame, sighting: Sighting) -> None:
        self.remember(frame, sighting.quad)
        self.read = self.look  # as it was when last read
        self.trust = min(MOST_TRUST, 2 * self.ballot.tries)  # changes of look that pass without a reading

    def remember(self, frame: Frame, quad: Quad) -> None:
        self.quad = quad
        self.look = Look(frame.grey, quad)
        self._gauge: Gauge | None = None

    @property
    def best(self) -> Sighting:
        return self.ballot.best

    @property
    def legible(self) -> bool:
        """An illegible track is a texture, followed only so that it is not read again and again."""
        return self.ballot.legible

    @property
    def moving(self) -> bool:
        return self.tape is not None or sum(self._moves) > 0.05

    def gauge(self, frame: Frame) -> Gauge:
        self._gauge = self._gauge or Gauge(self.look, self.quad, frame.size)
        return self._gauge

    def expected(self, t: float) -> Quad:
        """Where the line will be if it goes on as it has."""
        return self.quad + self.velocity * (t - self.path[-1][0])

    def was_at(self, t: float, quad: Quad) -> bool:
        places = (place for when, place in self.path[-20:] if when == t)
        return self.legible and any(geometry.covered(place, quad) > 0.6 for place in places)

    def move(self, t: float, quad: Quad) -> None:
        if self.tape:
            self.tape.move(t, float(quad[0, 0] - self.quad[0, 0]))
        self.velocity = (quad - self.quad) / (t - self.path[-1][0])
        self._moves = [*self._moves[-2:], math.dist(quad[0], self.quad[0]) / geometry.height(quad)]
        self.travel += self._moves[-1]
        if quad is not self.quad:
            self.quad, self._gauge = quad, None

    def record(self, step: Step, quad: Quad) -> None:
        frame, best = step.frame, self.best
        self.path.append((frame.t, quad))
        if self.legible or len(self.path) == 1:
            self.evidence.add(frame.t, frame.grey, quad, step.cut)
        if self.legible and len(self.views) < MOST_VIEWS and quad is best.quad and frame.t != best.t:
            size = best.picture.shape[1], best.picture.shape[0]
            self.views.append(geometry.straighten(frame.grey, best.around, size))

    def split(self, end: float, start: float) -> "Track":
        """Takes off what lies before a blink."""
        before = copy.copy(self)
        before.end, before.popped_out, before.views = end, True, list(self.views)
        self.start, self.popped_in, self.path, self.evidence = start, True, [], Evidence()
        return before

    def wants_box(self, frame: Frame) -> bool:
        """A detector would box it better now: it has come nearer, or wholly into view."""
        if self.tape or not self.moving:
            return False
        entered = self.boxed.clipped and not is_clipped(self.quad, frame.size)
        return entered or geometry.height(self.quad) > NEARER * geometry.height(self.boxed.quad)

    def has_cleared(self, frame: Frame) -> bool:
        """It was last read as it faded in."""
        if frame.t - self.grown > FADE:
            return False
        return Edges(self.look.sample(frame.grey, self.quad)).contrast > 1.6 * self.read.edges.contrast

    def explains(self, quad: Quad) -> bool:
        """Whether a detector's box shows nothing but this line."""
        if not geometry.touch(geometry.bounds(quad), geometry.bounds(self.quad)):
            return False
        box, height = geometry.measure(self.quad, quad), geometry.height(self.quad)
        own = 0, 0, geometry.length(self.quad), height
        if self.tape:  # which takes in by itself whatever else is on its row
            return min(box[2], own[2]) - max(box[0], 0) > height / 2 and 0 < (box[1] + box[3]) / 2 < height
        if not self.legible and geometry.area(box) < 0.4 * geometry.area(own):
            return False  # text may come up in front of a texture
        return any(_stands_for(box, known, SLACK * height) for known in [own, *self._claims])

    def claim(self, quad: Quad) -> None:
        """This box turned out to hold nothing new."""
        self._claims = [*self._claims[-2:], geometry.measure(self.quad, quad)]

    def release(self, quad: Quad) -> None:
        """A line has gone from here, so a claim on the place no longer holds."""
        self._claims = [c for c in self._claims if not geometry.touch(c, geometry.measure(self.quad, quad))]


def _stands_for(box: Bounds, known: Bounds, slack: float) -> bool:
    (x0, y0, x1, y1), (left, top, right, bottom) = box, known
    within = max(left - x0, top - y0, x1 - right, y1 - bottom) < slack
    return within and top < (y0 + y1) / 2 < bottom and y1 - y0 > 0.45 * (bottom - top)
