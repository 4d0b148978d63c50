"""Feed steps, get finished tracks, flush."""

from framegrep_indexer import geometry
from framegrep_indexer.probe import Step
from framegrep_indexer.protocols import Quad
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.track import crawl
from framegrep_indexer.track.finder import Finder
from framegrep_indexer.track.follow import follow, read_again
from framegrep_indexer.track.history import History
from framegrep_indexer.track.letters import Comparer
from framegrep_indexer.track.parting import part
from framegrep_indexer.track.roster import Roster
from framegrep_indexer.track.rows import join_pieces
from framegrep_indexer.track.sight import Sighting
from framegrep_indexer.track.track import Track

FEW = 16  # with more lines than this on screen, as on a page of text, blinks are not looked for


class Tracker:
    def __init__(self, finder: Finder, reader: NeuralReader, comparer: Comparer, hasty: bool) -> None:
        self._finder, self._reader, self._comparer, self._hasty = finder, reader, comparer, hasty
        self._history = History(comparer)
        self._live: list[Track] = []

    def feed(self, step: Step) -> list[Track]:
        """The tracks that end within this step, or at damage before it."""
        done = self.flush() if self._history.breaks_before(step) else []
        self._history.add(step)
        roster = self._follow(step)
        leads = _leads(step, roster)
        places = roster.places(step, self._history.slots())
        sightings = self._finder.find(step, leads, places, roster.is_new)
        fresh = roster.unmatched(sightings)
        done += self._split_at_blinks(roster.live) + roster.lost
        for track in roster.lost:
            self._history.finish(track)
        for track in roster.live:
            track.record(step, track.quad)
        begun = [self._begin(step, sighting, roster.live) for sighting in fresh]
        self._live = roster.live = join_pieces(self._reader, step, roster.live + begun)
        roster.claim(leads if sightings else [])
        return done

    def flush(self) -> list[Track]:
        for track in self._live:
            track.end = self._history.steps[-1].frame.end
        done, self._live, self._history = self._live, [], History(self._comparer)
        return done

    def _follow(self, step: Step) -> Roster:
        if not self._live:
            return Roster(step.frame, step.frame, [], [])
        kept = follow(self._reader, self._comparer, self._history, self._live)
        if not self._hasty:
            read_again(self._reader, self._history, kept)
        return Roster(self._history.frames()[0], step.frame, kept, [t for t in self._live if t not in kept])

    def _split_at_blinks(self, tracks: list[Track]) -> list[Track]:
        """A line said twice may be gone only between two probes."""
        still = [track for track in tracks if track.legible and not track.moving]
        if not 0 < len(still) <= FEW:
            return []
        frames = self._history.frames()
        blinks = [(track, track.gauge(frames[0]).blink(frames)) for track in still]
        return [track.split(blink[0].t, blink[1].t) for track, blink in blinks if blink]

    def _begin(self, step: Step, sighting: Sighting, others: list[Track]) -> Track:
        probed = any(geometry.covered(sighting.quad, hint) > 0.4 for hint in step.hints)
        track = Track(step.frame, sighting, probed)
        if not probed and sighting.spelling.merit > 1.5:
            self._finder.sweeps.hurry()
        self._history.begin(track, others)
        return track


def _leads(step: Step, roster: Roster) -> list[Quad]:
    """The probe's boxes, with tickers parted from their neighbours and taken out."""
    pieces = [part(hint, step.frames) if roster.is_new(hint) else [hint] for hint in step.hints]
    return crawl.feed_tapes(step, roster.live, [piece for each in pieces for piece in each])
