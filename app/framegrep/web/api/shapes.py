"""The JSON that the API takes and gives, as OpenAPI describes it."""

from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from framegrep.library.records import Job, State
from framegrep_indexer.options import Preset
from framegrep_search.records import Gap, Kind, Role, Source

Blank = BeforeValidator(lambda value: value or None)  # a form sends its empty fields too
Limit = Annotated[int, Query(ge=1, le=1000, description="The most items to give.")]
Offset = Annotated[int, Query(ge=0, description="How many items to skip.")]
Collections = Annotated[list[str], Query(default_factory=list, description="Only these collections.")]


class Given(BaseModel):
    """A misspelt field is refused rather than ignored."""

    model_config = ConfigDict(extra="forbid")


class Reading(Given):
    """The reading options that a request may set. None of them names a file."""

    preset: Annotated[Preset | None, Blank] = None
    lang: Annotated[str | None, Blank] = Field(None, max_length=200, description="Such as `en,zh` or `ko`.")
    reader: Annotated[str | None, Blank] = Field(None, max_length=200, description="`neural` or `tesseract`.")


class Problem(BaseModel):
    detail: str


class Text(BaseModel):
    model_config = ConfigDict(extra="allow")

    text: str
    start: float
    end: float
    kind: Kind
    role: Role | None
    language: str
    confidence: float
    box: list[float | int] = Field([], description="x0, y0, x1, y1 in pixels. Only for text in the picture.")
    quad: list[list[float | int]] = Field([], description="The corners of slanted text.")
    path: list[dict[str, Any]] = Field([], description="`t` and `box` along the way of text that moves.")
    source: Source = "picture"
    video_id: int


class Hit(Text):
    video: str = Field(description="The video's path or URL.")
    line_id: int
    near: bool = Field(description="Matches only with a wrong letter or other spaces.")
    highlights: list[list[int]] = Field(description="Start and end of each match in `text`, in code points.")
    repeats: int = Field(description="Further appearances of a logo or a clock that this hit stands for.")
    also_at: list[float]
    title: str
    collection: str
    metadata: dict[str, Any]
    offset: float
    timecode: str | None = Field(description="The source's own, if it has one.")


class Line(Text):
    id: int
    hidden: bool
    correction: dict[str, Any] | None = Field(description="What a person changed; empty if found right.")
    read_as: str


class Video(BaseModel):
    id: int
    path: str
    paths: list[str] = Field(description="Of every copy.")
    state: State
    error: str | None
    title: str
    collection: str
    metadata: dict[str, Any]
    added: float = Field(description="Seconds since 1970.")
    uploaded: bool = Field(description="The library owns the file, and deletes it with the video.")
    checksum: str | None
    lines: int
    unread: list[Gap]
    notes: list[str]
    options: dict[str, Any] | None
    duration: float | None = Field(description="This and the next are null until the video has been read.")
    width: int | None
    height: int | None
    offset: float | None
    fps: float | None
    timecode: str | None


class Uploaded(Video):
    duplicate: bool = Field(description="The library had this content, and keeps its own details for it.")
    job: Job | None


class Paged(BaseModel):
    more: bool = Field(description="Whether there is a next page.")


class Hits(Paged):
    hits: list[Hit]


class HitsInVideo(Hits):
    video: Video


class HitsByVideo(Paged):
    videos: list[HitsInVideo]


class Videos(Paged):
    videos: list[Video]
    counts: dict[str, int] = Field(description="Of videos in each state.")


class Lines(Paged):
    lines: list[Line]


class Jobs(Paged):
    jobs: list[Job]
    counts: dict[str, int] = Field(description="Of jobs in each state.")
