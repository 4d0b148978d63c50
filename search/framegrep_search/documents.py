"""What the catalogue hands to an index."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from framegrep_search.records import Line


@dataclass(frozen=True, slots=True)
class Video:
    """What an index keeps about a video, to filter by and to return with each hit."""

    id: int
    path: str
    title: str = ""
    collection: str = ""
    added: float = 0.0  # seconds since the epoch
    metadata: Mapping[str, Any] = field(default_factory=dict)  # JSON values
    offset: float = 0.0
    fps: float = 0.0
    timecode: str | None = None
    revision: int = 0  # the catalogue raises it with every change to the video or its lines


Lines = Mapping[int, Line]  # by the catalogue's id for each, in order of start, then reading order


class Catalogue(Protocol):
    """The truth that an index is derived from."""

    def revisions(self) -> Mapping[int, int]:
        """The revision of each video that should be searchable, by its id."""

    def entry(self, video_id: int) -> tuple[Video, Lines] | None:
        """A video and its searchable lines as they are now, or None if it should not be searchable."""
