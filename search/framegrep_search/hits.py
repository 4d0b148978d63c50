"""What a search asks for and what it finds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Generic, TypeVar

from framegrep_search.documents import Video
from framegrep_search.records import Kind, Line, Role, Source
from framegrep_search.timecode import timecode_at

Range = tuple[int, int]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Filters:
    """None means any. An empty collection of values matches nothing."""

    kind: Kind | None = None
    role: Role | None = None
    language: str | None = None
    source: Source | None = None
    collections: Collection[str] | None = None
    videos: Collection[int] | None = None
    added_from: float | None = None  # seconds since the epoch, inclusive
    added_before: float | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)  # each key has this value, or lists it

    @property
    def exclude_all(self) -> bool:
        return any(values is not None and not values for values in (self.collections, self.videos))


class Tier(IntEnum):
    """How well a line matches; lower is better."""

    PHRASE = 0  # the whole query, as whole words in order
    WORDS = 1  # every word, in any order
    PREFIX = 2  # every word starts a word
    SPACING = 3  # the same letters, with spaces lost or added
    TYPO = 4  # one letter is wrong, missing, extra or swapped


@dataclass(frozen=True, slots=True)
class Hit:
    video: Video
    line_id: int
    line: Line  # a match across the lines of one cue joins them into one; line_id is then the first's
    tier: Tier
    highlights: tuple[Range, ...]  # slices of line.text, in order and apart
    repeats: int = 0  # further appearances in this video, of a logo or a clock, that this hit stands for
    also_at: tuple[float, ...] = ()  # when the first hundred of them start; not given for a clock

    @property
    def near(self) -> bool:
        return self.tier >= Tier.SPACING

    @property
    def timecode(self) -> str | None:
        return timecode_at(self.video, self.line.start)

    def pieces(self) -> list[tuple[str, bool]]:
        """The text cut into pieces, each with whether it is highlighted."""
        text = self.line.text
        cuts = [0, *(edge for marked in self.highlights for edge in marked), len(text)]
        pieces = [(text[cuts[i] : cuts[i + 1]], i % 2 == 1) for i in range(len(cuts) - 1)]
        return [piece for piece in pieces if piece[0]]

    def to_dict(self) -> dict[str, Any]:
        video = self.video
        return {
            "video": video.path,
            **self.line.to_dict(),
            "near": self.near,
            "highlights": [list(marked) for marked in self.highlights],
            "repeats": self.repeats,
            "also_at": list(self.also_at),
            "line_id": self.line_id,
            "video_id": video.id,
            "title": video.title,
            "collection": video.collection,
            "metadata": dict(video.metadata),
            "offset": video.offset,
            "timecode": self.timecode,
        }


@dataclass(frozen=True, slots=True)
class VideoHits:
    """The best hits in one video."""

    video: Video
    hits: list[Hit]
    more: bool


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    """There is no total: counting every match is what makes a common word slow."""

    items: list[T]
    more: bool
