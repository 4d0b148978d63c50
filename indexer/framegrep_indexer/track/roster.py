"""The lines that are on screen or have just gone, and which of them a new sighting belongs to."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.probe import Step
from framegrep_indexer.protocols import Quad
from framegrep_indexer.track.ballot import LEGIBLE
from framegrep_indexer.track.follow import is_same_line
from framegrep_indexer.track.look import Look
from framegrep_indexer.track.sight import Sighting
from framegrep_indexer.track.track import Track
from framegrep_indexer.video import Frame

TYPING = 1.0  # seconds: a line that grows again within this time is being typed


@dataclass
class Roster:
    """For one step, from the frame probed `before` to this `frame`."""

    before: Frame
    frame: Frame
    live: list[Track]
    lost: list[Track]

    def __post_init__(self) -> None:
        self.unboxed = [track for track in self.live if track.wants_box(self.frame)]
        for track, gone in product(self.live, (track for track in self.lost if track.legible)):
            track.release(gone.quad)
        for track in self.lost:
            track.tape = track.tape if track.tape and track.tape.lasting else None

    def is_new(self, quad: Quad) -> bool:
        return not any(track.explains(quad) and track not in self.unboxed for track in self.live)

    def places(self, step: Step, slots: list[Quad]) -> list[Quad]:
        """Worth a closer look: lines that want a better box, and places that captions have just left.

        The probe can miss the next caption there if it is short or faint.
        """
        gone = [track.quad for track in self.lost if track.legible and not track.moving]
        taken = step.hints + [track.quad for track in self.live if track.legible]
        slots = [] if len(gone) > 2 else gone or slots
        vacant = [quad for quad in slots if all(geometry.overlap(quad, other) < 0.3 for other in taken)]
        return [track.quad for track in self.unboxed if track.legible] + list(filter(step.is_warm, vacant))

    def unmatched(self, sightings: list[Sighting]) -> list[Sighting]:
        """Hands sightings to the lines that they are of, and returns those of new lines."""
        for track in self.unboxed:
            sightings = self._rebox(track, sightings)
        self.unboxed = []
        return [s for s in sightings if not self._is_of_live(s) and not self._is_of_lost(s)]

    def claim(self, hints: list[Quad]) -> None:
        """A hint that has been looked into is not looked into again while the line that it touches lasts."""
        for hint in filter(self.is_new, hints):
            nearest = max(self.live, key=lambda track: geometry.overlap(track.quad, hint), default=None)
            if nearest and geometry.overlap(nearest.quad, hint) > 0.3:
                nearest.claim(hint)

    def _rebox(self, track: Track, sightings: list[Sighting]) -> list[Sighting]:
        there = [s for s in sightings if geometry.overlap(s.quad, track.quad) > 0.5]
        same = [s for s in there if s.spelling.resembles(track.best.spelling)]
        if same:
            track.add(self.frame, max(same, key=lambda s: s.spelling.merit))
        track.boxed = replace(track.boxed, quad=track.quad, clipped=False)
        return [s for s in sightings if s not in same]

    def _is_of_live(self, sighting: Sighting) -> bool:
        rivals = [track for track in self.live if sighting.rivals(track.quad, track.best.spelling)]
        lines = [track for track in rivals if track.legible]
        main = max(lines, key=lambda track: geometry.length(track.quad), default=None)
        if main and not _outdoes(sighting, main, lines):
            main.claim(sighting.quad)
            return True
        self.live = [track for track in self.live if track not in rivals]
        if not main:
            return False
        if not main.moving and self.frame.t - main.grown > TYPING and self._has_just_come(sighting):
            self.lost.append(main)  # "Gate 1" has given way to "Gate 12"
            return False
        main.restart(self.frame, sighting)
        self.live.append(main)
        return True

    def _has_just_come(self, sighting: Sighting) -> bool:
        return Look(self.frame.grey, sighting.quad).compare(self.before.grey, sighting.quad).worst > 0.5

    def _is_of_lost(self, sighting: Sighting) -> bool:
        for track in self.lost:
            near = track.legible and geometry.overlap(track.expected(self.frame.t), sighting.quad) > 0.3
            holds_more = track.tape and track.tape.length > 1.2 * geometry.length(sighting.quad)
            if near and not holds_more and self._revives(track, sighting):
                self.lost.remove(track)
                self.live.append(track)
                return True
        return False

    def _revives(self, track: Track, sighting: Sighting) -> bool:
        height = geometry.height(track.quad)
        anchored = abs(geometry.measure(track.quad, sighting.quad)[0]) < 0.4 * height
        typing = self.frame.t - track.grown < (TYPING if anchored else TYPING / 2)
        typing = typing and not sighting.spelling.foreign  # any row of marks extends a shorter one
        if (
            (track.moving or typing)
            and sighting.spelling.merit > track.best.spelling.merit - 0.2
            and sighting.spelling.extends(track.best.spelling)
        ):
            track.restart(self.frame, sighting)
            return True
        if not is_same_line(track, sighting, track.moving):
            return False
        # A detector's box is less exact than the pixels, so only a clear shift counts as a move.
        shift = (sighting.quad - track.quad).mean(axis=0)
        moved = track.moving or np.abs(shift).max() > 0.4 * height
        track.tape = None
        track.move(self.frame.t, track.quad + shift if moved else track.quad)
        track.add(self.frame, sighting)
        return True


def _outdoes(sighting: Sighting, main: Track, lines: list[Track]) -> bool:
    """Whether it holds more than the lines that it covers, or reads clearly better."""
    spelling, known = sighting.spelling, main.best.spelling
    if main.tape or spelling.confidence < max(LEGIBLE, known.confidence - 0.15):
        return False
    parts = [line.best.spelling for line in lines]
    if spelling.merit > known.merit - 0.5 and all(spelling.extends(part) for part in parts):
        return True
    return not known.certain and spelling.merit > sum(part.merit for part in parts) + 0.5
