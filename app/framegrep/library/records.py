"""What a library tells its callers."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from framegrep.catalogue.schema import ACTIVE
from framegrep_search.records import Gap, VideoInfo

State = Literal["queued", "reading", "done", "failed", "cancelled"]


@dataclass(frozen=True, slots=True)
class Video:
    id: int
    path: str  # fit to show; to read the video, use `library.videos.open`
    paths: list[str]  # of every copy
    state: State
    error: str | None
    title: str
    collection: str
    metadata: dict[str, Any]
    added: float  # seconds since the epoch
    uploaded: bool  # the library owns a copy, which goes when the video is removed
    checksum: str | None
    revision: int  # rises with every change
    lines: int
    info: VideoInfo | None  # None until it has been read
    unread: list[Gap]
    notes: list[str]
    options: dict[str, Any] | None

    @property
    def name(self) -> str:
        return self.title or self.path.rpartition("/")[2]

    def to_dict(self) -> dict[str, Any]:
        data = asdict(self)
        info = data.pop("info") or {}
        return data | {
            name: info.get(name) for name in ("duration", "width", "height", "offset", "fps", "timecode")
        }


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    video_id: int  # changes if the file proves to be a copy of a video that the library has
    path: str
    collection: str
    state: State
    progress: float  # 0 to 1
    error: str | None
    priority: int
    attempts: int  # of the step that has needed most; 0 once done
    workers: list[str]
    was_read: bool  # False if the video was known already
    created: float
    finished: float | None

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def problem(self) -> str:
        return f"{self.path}: {self.error or self.state}"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(slots=True)
class Batch:
    """What became of the paths given to `add` or `index`."""

    locations: list[str] = field(default_factory=list, repr=False)  # of every video found
    jobs: list[int] = field(default_factory=list)  # queued, or found unfinished
    unchanged: int = 0
    gone: int = 0  # files that have left the folders
    read: int = 0  # this and the next are counted by waiting
    known: int = 0  # moved, copied or touched, and not read again
    problems: list[str] = field(default_factory=list)  # one line each

    def count(self, job: Job) -> None:
        if job.state != "done":
            self.problems.append(job.problem)
        elif job.was_read:
            self.read += 1
        else:
            self.known += 1


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ok: bool
    detail: str
