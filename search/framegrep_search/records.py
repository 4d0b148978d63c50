"""A transcript and its parts, and their JSON form."""

from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self

FORMAT_VERSION = 1

Kind = Literal["graphics", "scene"]
Role = Literal["subtitle", "lower_third", "ticker", "credits", "logo", "clock", "title", "other"]
Source = Literal["picture", "stream", "sidecar"]
Box = tuple[int, int, int, int]
Corner = tuple[int, int]

NO_BOX: Box = (0, 0, 0, 0)


class Waypoint(NamedTuple):
    t: float
    box: Box


@dataclass(frozen=True, slots=True)
class Line:
    """One appearance of one visual line. Times are seconds from the first video frame."""

    text: str
    start: float
    end: float
    kind: Kind = "graphics"
    role: Role | None = None
    language: str = "und"
    confidence: float = 1.0
    box: Box = NO_BOX  # lines from a subtitle stream or sidecar have no place in the picture
    quad: tuple[Corner, ...] = ()  # slanted text only: clockwise from the text's own top left
    path: tuple[Waypoint, ...] = ()  # moving text only
    source: Source = "picture"

    def box_at(self, t: float) -> Box:
        """Where the line is at time t."""
        if not self.path:
            return self.box
        for a, b in pairwise(self.path):
            if a.t <= t < b.t:
                share = (t - a.t) / (b.t - a.t)
                x0, y0, x1, y1 = (round(p + share * (q - p)) for p, q in zip(a.box, b.box, strict=True))
                return x0, y0, x1, y1
        return self.path[0 if t < self.path[0].t else -1].box

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "kind": self.kind,
            "role": self.role,
            "language": self.language,
            "confidence": self.confidence,
        }
        if self.box != NO_BOX:
            data["box"] = list(self.box)
        if self.quad:
            data["quad"] = [list(corner) for corner in self.quad]
        if self.path:
            data["path"] = [{"t": t, "box": list(box)} for t, box in self.path]
        if self.source != "picture":
            data["source"] = self.source
        return data

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        shapes: dict[str, Any] = {"box": tuple(data.get("box", NO_BOX))}
        if "quad" in data:
            shapes["quad"] = tuple(map(tuple, data["quad"]))
        if "path" in data:
            shapes["path"] = tuple(Waypoint(point["t"], tuple(point["box"])) for point in data["path"])
        return cls(**(data | shapes))


@dataclass(frozen=True, slots=True)
class Gap:
    """A stretch that could not be decoded."""

    start: float
    end: float
    reason: str


@dataclass(frozen=True, slots=True)
class VideoInfo:
    """The picture as a player shows it: upright, with non-square pixels stretched sideways."""

    path: str
    duration: float
    width: int
    height: int
    offset: float = 0.0  # where the first frame falls on a player's clock
    fps: float = 0.0  # nominal; 0 when the file does not say
    timecode: str | None = None  # of the first frame, as the source gives it: "10:00:00:00" or "01:00:00;02"
    checksum: str | None = None


@dataclass(frozen=True, slots=True)
class Transcript:
    video: VideoInfo
    lines: list[Line]  # in order of start, then reading order
    unread: list[Gap] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what the user should know, such as a script left unread
    made_by: dict[str, Any] = field(default_factory=dict)  # version, models and options

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
            "video": asdict(self.video),
            "lines": [line.to_dict() for line in self.lines],
            "unread": [asdict(gap) for gap in self.unread],
            "notes": self.notes,
            "made_by": self.made_by,
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(
            VideoInfo(**data["video"]),
            [Line.from_dict(line) for line in data["lines"]],
            [Gap(**gap) for gap in data.get("unread", ())],
            data.get("notes", []),
            data.get("made_by", {}),
        )
