"""What an engine must do. Matching, ranking and highlighting are not among it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from framegrep_search.documents import Video
from framegrep_search.errors import FramegrepError
from framegrep_search.hits import Filters
from framegrep_search.matching.terms import Clause
from framegrep_search.passages import Passage

FORMAT = 1  # raise it when folding, terms or records change

Batch = Sequence[tuple[Video, list[Passage]]]


class IndexUnavailable(FramegrepError):
    """The index is down or overloaded. Try later: `sync` catches up."""


class IndexRefused(FramegrepError):
    """The index is damaged, or the server refuses the credentials or a document. Waiting will not help."""


class Candidate(NamedTuple):
    key: int
    words: str
    record: Callable[[], dict[str, Any]]  # with its video; decoded only for the hits that are shown


class Store(Protocol):
    def fetch(self, clause: Clause, filters: Filters, start: int, count: int) -> list[Candidate]:
        """The first passages, by key from `start` on, that have the terms and pass the filters."""

    def write(self, batch: Batch) -> None:
        """Replace each video's passages, unless a later revision is stored."""

    def remove(self, video_id: int) -> None: ...

    def revisions(self) -> dict[int, int]:
        """The revision of each video; an earlier one if it is half written."""

    def rebuilt(self, batches: Iterable[Batch]) -> AbstractContextManager["Store"]:
        """A new store with these videos, which takes this one's place if the block succeeds."""

    def health(self) -> str: ...

    def close(self) -> None: ...
