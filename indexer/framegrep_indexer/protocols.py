"""What a detector and a reader must offer. Each is built from the reading options: `Reader(options)`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from framegrep_search.records import Kind

Picture = NDArray[Any]  # uint8: height × width grey, or height × width × 3 in BGR order
Quad = NDArray[Any]  # float32, 4 × 2: corners clockwise from the top left


class Detector(Protocol):
    name: str  # recorded in the transcript

    def detect(self, picture: Picture, neighbours: Iterable[Picture] = ()) -> list[Quad]:
        """The lines of text in a colour picture, each with a margin of about an eighth of its height.

        `neighbours` yields the frames next to it in time, nearest first, grey and of the same size.
        """
        ...


@dataclass(frozen=True, slots=True)
class Crop:
    """One line, straightened, at the video's own resolution."""

    picture: Picture  # colour, from the line's best frame
    kind: Kind = "graphics"
    others: Sequence[Picture] = ()  # the same line at other moments: grey, aligned and of the same size


class Reading(NamedTuple):
    text: str
    confidence: float  # 0 to 1


class Reader(Protocol):
    name: str  # recorded in the transcript

    def read(self, crops: Sequence[Crop]) -> list[Reading]:
        """One reading for each crop; its text is empty where there is none. May be called from any thread."""
        ...
