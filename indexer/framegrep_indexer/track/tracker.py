"""Feed steps, get finished tracks, flush."""

from itertools import product

from framegrep_indexer import geometry
from framegrep_indexer.probe import Step
from framegrep_indexer.protocols import Quad
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.track import crawl
from framegrep_indexer.track.finder import Finder
from framegrep_indexer.track.follow import follow, is_same_line
from framegrep_indexer.track.history import History
from framegrep_indexer.track.look import Look
from framegrep_indexer.track.parting import part
from framegrep_indexer.track.rows import join_pieces
from framegrep_indexer.track.sight import Sighting
from framegrep_indexer.track.track import LEGIBLE, Track

FEW = 16  # with more lines than this on screen, as on a page of text, blinks are not looked for
TYPING = 1.0  # seconds: a line that grows again within this time is being typed


class Tracker:
    def __init__(self, finder: Finder, reader: NeuralReader) -> None:
        self._finder, self._reader = finder, reader
        self._history = History()
        self._live: list[Track] = []
        self._lost: list[Track] = []  # in the step at hand

    def feed(self, step: Step) -> list[Track]:
        """The tracks that end within this step, or at damage before it."""
        steps = self._history.steps
        done = self.flush() if steps and step.frames[0].t > steps[-1].frame.end else []
        self._history.add(step)
        hints = [found.quad for found in step.found]
        kept = follow(self._reader, self._history, self._live, hints) if self._live else []
        self._live, self._lost = kept, [track for track in self._live if track not in kept]
        leads = self._leads(step, hints)
        outgrown = [track for track in self._live if track.outgrown and track.legible]
        sightings = self._finder.find(
            step, leads, self._vacated(hints) + [t.quad for t in outgrown], self._is_new
        )
        sightings = _rebox(step, outgrown, sightings)
        fresh = [s for s in sightings if not self._enlarges(step, s) and not self._revives(step, s)]
        done += self._split_at_blinks() + self._lost
        for track in self._lost:
            self._history.finish(track)
        for track in self._live:
            track.record(step, track.quad)
        self._live += [self._begin(step, sighting, hints) for sighting in fresh]
        self._live = join_pieces(self._reader, step, self._live)
        self._claim(leads if sightings else [])
        return done

    def flush(self) -> list[Track]:
        for track in self._live:
            track.end = self._history.steps[-1].frame.end
        done, self._live, self._history = self._live, [], History()
        return done

    def _leads(self, step: Step, hints: list[Quad]) -> list[Quad]:
        """The hints that may be new text."""
        for track, lost in product(self._live, self._lost):
            if lost.legible:
                track.release(lost.quad)
        new = [piece for hint in filter(self._is_new, hints) for piece in part(hint, step.frames)]
        known = [hint for hint in hints if not self._is_new(hint)]
        return crawl.feed_tapes(step, self._live, known + new)

    def _vacated(self, hints: list[Quad]) -> list[Quad]:
        """Where a caption has gone and the probe sees no other. The next may be there, short or faint."""
        places = [track.quad for track in self._lost if track.legible and not track.moving]
        return [
            quad
            for quad in places
            if len(places) <= 2 and all(geometry.overlap(quad, h) < 0.3 for h in hints)
        ]

    def _is_new(self, quad: Quad) -> bool:
        return not any(track.explains(quad) for track in self._live)

    def _claim(self, hints: list[Quad]) -> None:
        """A hint that has been looked into is not looked into again while the line that it touches lasts."""
        for hint in filter(self._is_new, hints):
            nearest = max(self._live, key=lambda track: geometry.overlap(track.quad, hint), default=None)
            if nearest and geometry.overlap(nearest.quad, hint) > 0.3:
                nearest.claim(hint)

    def _enlarges(self, step: Step, sighting: Sighting) -> bool:
        """Whether the sighting is of a live line, with or without more to it."""
        within = [track for track in self._live if sighting.rivals(track.quad, track.best.spelling)]
        legible = [track for track in within if track.legible]
        if not legible:
            self._live = [track for track in self._live if track not in within]
            return False
        main = max(legible, key=lambda track: geometry.length(track.quad))
        spelling, known = sighting.spelling, [track.best.spelling for track in legible]
        merit = sum(each.merit for each in known)
        poor = not main.best.spelling.certain and spelling.merit > merit + 0.5
        longer = poor or (spelling.extends(main.best.spelling) and spelling.merit > merit - len(known) + 0.5)
        if (
            main.tape
            or not longer
            or spelling.confidence < max(LEGIBLE, main.best.spelling.confidence - 0.15)
        ):
            if not main.tape and main.best.clipped and spelling.agrees(main.best.spelling):
                main.add(step.frame, sighting)
            main.claim(sighting.quad)
            return True
        self._live = [track for track in self._live if track not in within]
        if not main.moving and step.frame.t - main.grown > TYPING and self._has_just_come(step, sighting):
            self._lost.append(main)
            return False
        main.restart(step.frame, sighting)
        self._live.append(main)
        return True

    def _has_just_come(self, step: Step, sighting: Sighting) -> bool:
        before = self._history.frames()[0]
        return Look(step.frame.grey, sighting.quad).compare(before.grey, sighting.quad).worst > 0.5

    def _revives(self, step: Step, sighting: Sighting) -> bool:
        """Whether the sighting is of a line that the pixels have just lost."""
        frame = step.frame
        near = [
            t for t in self._lost if t.legible and geometry.overlap(t.expected(frame.t), sighting.quad) > 0.3
        ]
        for track in near:
            if track.tape and track.tape.right - track.tape.left > 1.2 * geometry.length(sighting.quad):
                continue
            growing = track.moving or frame.t - track.grown < TYPING * (
                1 if _anchored(track, sighting) else 0.5
            )
            if growing and sighting.spelling.extends(track.best.spelling):
                track.tape = None
                track.restart(frame, sighting)
            elif is_same_line(track, sighting, track.moving):
                track.tape = None
                track.shift_to(frame.t, sighting.quad)
                track.add(frame, sighting)
            else:
                continue
            self._lost.remove(track)
            self._live.append(track)
            return True
        return False

    def _split_at_blinks(self) -> list[Track]:
        """A line said twice may be gone only between two probes."""
        still = [track for track in self._live if track.legible and not track.moving]
        if not still or len(still) > FEW:
            return []
        frames = self._history.frames()
        blinks = [(track, track.gauge(frames[0]).blink(frames)) for track in still]
        return [track.split(blink[0].t, blink[1].t) for track, blink in blinks if blink]

    def _begin(self, step: Step, sighting: Sighting, hints: list[Quad]) -> Track:
        track = Track(step.frame, sighting)
        track.probed = any(geometry.covered(sighting.quad, hint) > 0.5 for hint in hints)
        if track.legible and not track.probed:
            self._finder.hurry()
        self._history.begin(track)
        return track


def _rebox(step: Step, tracks: list[Track], sightings: list[Sighting]) -> list[Sighting]:
    """Gives each track the new box that reads like it, and returns the other sightings."""
    for track in tracks:
        same = [
            s
            for s in sightings
            if geometry.overlap(s.quad, track.quad) > 0.5 and s.spelling.resembles(track.best.spelling)
        ]
        if same:
            track.add(step.frame, max(same, key=lambda s: s.spelling.merit))
        track.boxed_at = geometry.height(track.quad)
        sightings = [s for s in sightings if s not in same]
    return sightings


def _anchored(track: Track, sighting: Sighting) -> bool:
    """It starts where it did, as typing does."""
    return abs(geometry.measure(track.quad, sighting.quad)[0]) < 0.4 * geometry.height(track.quad)
