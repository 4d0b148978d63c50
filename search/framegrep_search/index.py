"""A search index, on SQLite or on a server."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from framegrep_search.documents import Catalogue, Lines, Video
from framegrep_search.errors import FramegrepError
from framegrep_search.hits import Filters, Hit, Page, VideoHits


class IndexUnavailable(FramegrepError):
    """The index is down or overloaded. Try later: `sync` catches up."""


class IndexRefused(FramegrepError):
    """The index is damaged, or the server refuses the credentials or a document. Waiting will not help."""


class BadQuery(FramegrepError):
    """The query or the page asked for is past a limit."""


@dataclass(frozen=True, slots=True)
class Server:
    """Where Elasticsearch is. Basic credentials go in the URL."""

    url: str
    index: str = "framegrep"
    api_key: str | None = None
    ca_file: Path | None = None


class Index(ABC):
    """Safe to share between threads. Opening one connects to nothing."""

    @abstractmethod
    def replace(self, video: Video, lines: Lines) -> None:
        """Replace a video and its lines, unless the index has a later revision. Searchable on return."""

    @abstractmethod
    def describe(self, video: Video) -> None:
        """Change a video's path, title, collection or metadata, and keep its lines."""

    @abstractmethod
    def remove(self, video_id: int) -> None: ...

    @abstractmethod
    def out_of_step(self, catalogue: Catalogue) -> list[int]:
        """The videos that the index lacks, holds at another revision, or should not hold."""

    @abstractmethod
    def sync(self, catalogue: Catalogue) -> int:
        """Mend what is out of step, and return how many videos that was."""

    @abstractmethod
    def rebuild(self, catalogue: Catalogue) -> int:
        """Build afresh beside the live index, swap, catch up, and return the number of videos."""

    @abstractmethod
    def search(
        self, query: str, filters: Filters | None = None, limit: int = 20, offset: int = 0
    ) -> Page[Hit]:
        """Best first. Paging ends at 10,000 hits."""

    @abstractmethod
    def search_videos(
        self, query: str, filters: Filters | None = None, limit: int = 10, offset: int = 0, each: int = 3
    ) -> Page[VideoHits]:
        """Videos in order of their best hit, with up to `each` hits in each."""

    @abstractmethod
    def health(self) -> str:
        """One line on what serves the index. Raises IndexUnavailable or IndexRefused."""

    @abstractmethod
    def close(self) -> None: ...


def open_index(place: Path | Server) -> Index:
    """The index in this SQLite file, or on this server."""
    raise NotImplementedError
