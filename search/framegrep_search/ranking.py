"""Walk the matches best first, and no further than the page needs.

The order is by tier, then by key. That is the order an engine keeps its passages in, so nothing is sorted.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from framegrep_search.hits import Filters, Hit, Page, Tier, VideoHits
from framegrep_search.matching.phrase import Match
from framegrep_search.matching.query import Query
from framegrep_search.matching.terms import Clause
from framegrep_search.passages import CLOCK, hit_of, keys_of, video_of
from framegrep_search.stores.base import Candidate, Store

FIRST_FETCH = 32
LARGEST_FETCH = 1000


class Found(NamedTuple):
    candidate: Candidate
    match: Match
    lines: int

    @property
    def video(self) -> int:
        return video_of(self.candidate.key)

    def hit(self) -> Hit:
        return hit_of(self.candidate.record(), self.match, self.lines)


class Walk:
    """One search through a store."""

    def __init__(self, store: Store, query: Query, filters: Filters) -> None:
        self._store, self._query, self._filters = store, query, filters
        self._seen: set[int] = set()  # keys of the hits so far
        self._clocked: set[int] = set()  # videos whose clock has had its hit

    def hits(self, limit: int, offset: int) -> Page[Hit]:
        found = (hit for tier, clause in self._query.plan() for hit in self._tier(tier, clause))
        page = list(islice(found, offset, offset + limit + 1))
        return Page([one.hit() for one in page[:limit]], len(page) > limit)

    def videos(self, limit: int, offset: int, each: int) -> Page[VideoHits]:
        groups: dict[int, list[Found]] = {}
        unfilled: set[int] = set()  # videos of the page that have room for more hits

        def done_with(video: int) -> bool:
            return video not in unfilled and (video in groups or len(groups) > offset + limit)

        for tier, clause in self._query.plan():
            for found in self._tier(tier, clause, done_with):
                if found.video not in groups and offset <= len(groups) < offset + limit:
                    unfilled.add(found.video)
                groups.setdefault(found.video, []).append(found)
                if len(groups[found.video]) > each:
                    unfilled.discard(found.video)
                if len(groups) > offset + limit:
                    self._filters = replace(self._filters, videos=set(unfilled))
        page = list(groups.values())[offset : offset + limit]
        hits = [([one.hit() for one in group[:each]], len(group) > each) for group in page]
        return Page(
            [VideoHits(best[0].video, best, more) for best, more in hits], len(groups) > offset + limit
        )

    def _tier(
        self, tier: Tier, clause: Clause, done_with: Callable[[int], bool] = lambda video: False
    ) -> Iterator[Found]:
        def spent(key: int) -> bool:
            """Whether nothing more is wanted from this key's video."""
            return done_with(video_of(key)) or (bool(key & CLOCK) and video_of(key) in self._clocked)

        for candidate in self._candidates(clause, spent):
            matched = candidate.key not in self._seen and self._query.match(candidate.words.split("\n"))
            if matched and matched[0].tier == tier:
                self._seen.add(candidate.key)
                if candidate.key & CLOCK:
                    self._clocked.add(video_of(candidate.key))
                yield Found(candidate, *matched)

    def _candidates(self, clause: Clause, spent: Callable[[int], bool]) -> Iterator[Candidate]:
        start, count = 0, FIRST_FETCH
        while not self._filters.exclude_all:
            fetched = self._store.fetch(clause, self._filters, start, count)
            yield from (candidate for candidate in fetched if not spent(candidate.key))
            if len(fetched) < count:
                return
            last = fetched[-1].key
            if spent(last):
                start, count = keys_of(video_of(last)).stop, FIRST_FETCH
            else:
                start, count = last + 1, min(4 * count, LARGEST_FETCH)
