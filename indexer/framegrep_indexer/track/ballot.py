"""The readings of one line, which of them wins, and whether another is worth its cost."""

from rapidfuzz import fuzz

from framegrep_indexer.track.sight import Sighting

LEGIBLE = 0.6
MOST_KEPT = 6
MOST_TRIES = 4  # for a better reading; the wait doubles after each


class Ballot:
    def __init__(self, first: Sighting) -> None:
        self.best = self.last = first
        self.tries = 1
        self._sightings = [first]

    @property
    def legible(self) -> bool:
        return self.best.spelling.confidence >= LEGIBLE and not self.best.spelling.textured

    def add(self, sighting: Sighting) -> None:
        self.last = sighting
        self.tries += 1
        self._sightings = [*sorted(self._sightings, key=lambda s: -s.weight)[: MOST_KEPT - 1], sighting]
        self.best = max(self._sightings, key=self._support)

    def is_open(self, t: float) -> bool:
        if self.best.spelling.certain or self.best.spelling.textured:
            return False
        promising = self.legible or (self.best.spelling.bulk >= 6 and self.tries < 3)
        return promising and self.tries < MOST_TRIES and t - self.last.t > 0.1 * 2**self.tries

    def _support(self, sighting: Sighting) -> float:
        """Readings err in different letters, so each backs the others as far as it is like them."""
        text = sighting.spelling.letters[0]
        likes = [fuzz.ratio(text, other.spelling.letters[0]) / 100 for other in self._sightings]
        votes = (other.weight * like**4 for other, like in zip(self._sightings, likes, strict=True))
        return sighting.weight + sum(votes)
