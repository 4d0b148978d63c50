"""A search index, on SQLite or on a server."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from framegrep_search.documents import Catalogue, Lines, Video
from framegrep_search.errors import FramegrepError
from framegrep_search.hits import Filters, Hit, Page, VideoHits
from framegrep_search.matching.query import Query
from framegrep_search.passages import passages
from framegrep_search.ranking import Walk
from framegrep_search.stores.base import Batch, IndexRefused, IndexUnavailable, Store
from framegrep_search.stores.sqlite import SqliteStore

__all__ = ["BadQuery", "Index", "IndexRefused", "IndexUnavailable", "Server", "open_index", "parse"]

MAX_QUERY = 500  # characters
MAX_HITS = 10_000
MAX_VIDEOS = 1_000
BATCH = 5_000  # lines written at once


class BadQuery(FramegrepError):
    """The query or the page asked for is past a limit."""


@dataclass(frozen=True, slots=True)
class Server:
    """Where Elasticsearch is. Basic credentials go in the URL."""

    url: str = field(repr=False)
    index: str = "framegrep"
    api_key: str | None = field(default=None, repr=False)
    ca_file: Path | None = None


class Index:
    """Safe to share between threads. Opening one connects to nothing."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def search(
        self, query: str, filters: Filters | None = None, limit: int = 20, offset: int = 0
    ) -> Page[Hit]:
        """Best first."""
        _check_page(limit, offset, MAX_HITS, "hits")
        return Walk(self._store, parse(query), filters or Filters()).hits(limit, offset)

    def search_videos(
        self, query: str, filters: Filters | None = None, limit: int = 10, offset: int = 0, each: int = 3
    ) -> Page[VideoHits]:
        """Videos in order of their best hit, with up to `each` hits in each."""
        _check_page(limit, offset, MAX_VIDEOS, "videos")
        _check_page(limit * each, 0, MAX_HITS, "hits")
        return Walk(self._store, parse(query), filters or Filters()).videos(limit, offset, each)

    def replace(self, video: Video, lines: Lines) -> None:
        """Replace a video and its lines, unless the index has a later revision. Searchable on return."""
        self._store.write([(video, passages(video, lines))])

    def remove(self, video_id: int) -> None:
        self._store.remove(video_id)

    def update(self, catalogue: Catalogue, video_id: int) -> None:
        """Follow any change to one video: its lines, its path or metadata, or its removal."""
        if entry := catalogue.entry(video_id):
            self.replace(*entry)
        else:
            self.remove(video_id)

    def out_of_step(self, catalogue: Catalogue) -> list[int]:
        """The videos that the index lacks, holds at another revision, or should not hold."""
        return list(_differences(self._store, catalogue))

    def sync(self, catalogue: Catalogue) -> int:
        """Mend what is out of step, and return how many videos that was."""
        return _sync(self._store, catalogue)

    def rebuild(self, catalogue: Catalogue) -> int:
        """Build afresh beside the live index, swap, catch up, and return the number of videos."""
        videos = catalogue.revisions()
        with self._store.rebuilt(_batches(catalogue, videos)) as fresh:
            _sync(fresh, catalogue)  # what was written during the build
        _sync(self._store, catalogue)  # and during the swap
        return len(videos)

    def health(self) -> str:
        """One line on what serves the index. Raises IndexUnavailable or IndexRefused."""
        return self._store.health()

    def close(self) -> None:
        self._store.close()


def open_index(place: Path | Server) -> Index:
    """The index in this SQLite file, or on this server."""
    if isinstance(place, Path):
        return Index(SqliteStore(place))
    from framegrep_search.stores.connection import Connection
    from framegrep_search.stores.elastic import ElasticStore

    return Index(ElasticStore(Connection(place.url, place.api_key, place.ca_file), place.index))


def parse(query: str) -> Query:
    if len(query) > MAX_QUERY:
        raise BadQuery(f"The query has {len(query):,} characters, and the limit is {MAX_QUERY}.")
    return Query(query)


def _check_page(limit: int, offset: int, most: int, things: str) -> None:
    if limit < 1 or offset < 0 or offset + limit > most:
        raise BadQuery(f"A page must lie within the first {most:,} {things}; filters can narrow the search.")


def _differences(store: Store, catalogue: Catalogue) -> dict[int, bool]:
    """The videos that differ, each with whether the stored one must go rather than give way to a later."""
    stored = store.revisions()  # first, so that a video written meanwhile never looks ahead of the catalogue
    wanted = catalogue.revisions()
    differing = sorted(video for video in {*stored, *wanted} if stored.get(video) != wanted.get(video))
    return {video: video not in wanted or stored.get(video, -1) > wanted[video] for video in differing}


def _sync(store: Store, catalogue: Catalogue) -> int:
    differences = _differences(store, catalogue)
    for video in filter(differences.get, differences):
        store.remove(video)
    for batch in _batches(catalogue, differences):
        store.write(batch)
    return len(differences)


def _batches(catalogue: Catalogue, videos: Iterable[int]) -> Iterator[Batch]:
    """In order of key, which is the order that engines write fastest."""
    batch, size = [], 0
    for video, lines in filter(None, map(catalogue.entry, sorted(videos, reverse=True))):
        batch.append((video, passages(video, lines)))
        size += len(lines) + 10  # a video costs something too
        if size >= BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
