"""Google Video Intelligence's text annotations, as its API, its clients and its buckets spell them."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from framegrep.formats.readers.text import read_text
from framegrep_indexer.classify.roles import with_roles
from framegrep_indexer.order import in_reading_order
from framegrep_search.errors import FramegrepError
from framegrep_search.language import language_of
from framegrep_search.records import NO_BOX, Box, Corner, Line, Transcript, VideoInfo, Waypoint

LEVEL = 3  # degrees; text that slants less gets no quad
STILL = 0.5  # line heights; text that moves less gets no path


def _seconds(value: Any) -> Any:
    """The API writes `"1.5s"`, and a result saved to a bucket `{"seconds": 1, "nanos": 500000000}`."""
    if isinstance(value, dict):
        return float(str(value.get("seconds", 0))) + float(str(value.get("nanos", 0))) / 1e9
    return value.removesuffix("s") if isinstance(value, str) else value


Offset = Annotated[float, BeforeValidator(_seconds)]


class _Message(BaseModel):
    """Names come in either spelling, and a field that is zero or empty may be left out."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, allow_inf_nan=False)


class _Vertex(_Message):
    x: float = 0
    y: float = 0


class _Polygon(_Message):
    vertices: list[_Vertex] = Field(min_length=4, max_length=4)


class _Frame(_Message):
    rotated_bounding_box: _Polygon
    time_offset: Offset = 0


class _Stretch(_Message):
    start_time_offset: Offset = 0
    end_time_offset: Offset = 0


class _Segment(_Message):
    segment: _Stretch = _Stretch()
    confidence: float = 0
    frames: list[_Frame] = []


class _Text(_Message):
    text: str = ""
    segments: list[_Segment] = []


class _Error(_Message):
    message: str = ""


class Result(_Message):
    """The annotations of one video."""

    input_uri: str = ""
    text_annotations: list[_Text] = []
    error: _Error = _Error()


class _Response(_Message):
    annotation_results: list[Result]


def read_results(path: Path) -> list[Result]:
    """The file may hold the finished operation, or only its response."""
    try:
        data = json.loads(read_text(path, max_megabytes=512))
        response = data.get("response", data) if isinstance(data, dict) else data
        return _Response.model_validate(response).annotation_results
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the top level"
        raise FramegrepError(f"{path}: not Video Intelligence results: {where}: {fault['msg']}") from None
    except (ValueError, RecursionError) as error:
        raise FramegrepError(f"{path}: not JSON: {error}") from None


def transcript_of(result: Result, video: VideoInfo) -> Transcript:
    """Google does not tell graphics from scene text, so every line counts as graphics."""
    if not result.text_annotations:
        reason = result.error.message or "was TEXT_DETECTION among the features asked for?"
        raise FramegrepError(f"{video.path}: its results hold no text annotations: {reason}")
    lines = in_reading_order(with_roles(list(_lines(result, video)), video))
    return Transcript(video, lines, made_by={"imported": "Google Video Intelligence"})


def _lines(result: Result, video: VideoInfo) -> Iterator[Line]:
    frame = 1 / video.fps if video.fps else 0  # Google's ends are inclusive
    for annotation in result.text_annotations:
        text = " ".join(annotation.text.split())
        for shown in annotation.segments if text else ():
            start = _time(shown.segment.start_time_offset, video)
            end = max(start, _time(shown.segment.end_time_offset + frame, video))
            shape = _shape(shown.frames, video)
            yield Line(text, start, end, "graphics", None, language_of(text), shown.confidence, *shape)


def _shape(frames: list[_Frame], video: VideoInfo) -> tuple[Box, tuple[Corner, ...], tuple[Waypoint, ...]]:
    """A line's box, quad and path."""
    quads = {
        _time(frame.time_offset, video): tuple(
            (round(v.x * video.width), round(v.y * video.height)) for v in frame.rotated_bounding_box.vertices
        )
        for frame in sorted(frames, key=lambda frame: frame.time_offset)
    }
    if not quads:
        return NO_BOX, (), ()
    path = tuple(Waypoint(t, _bounds(quad)) for t, quad in quads.items())
    t, box = path[len(path) // 2]
    (ax, ay), (bx, by), *_ = quads[t]
    slanted = abs(math.degrees(math.atan2(by - ay, bx - ax))) > LEVEL
    moves = any(math.dist(point.box[:2], box[:2]) > STILL * (box[3] - box[1]) for point in path)
    return box, quads[t] if slanted else (), path if moves else ()


def _bounds(quad: tuple[Corner, ...]) -> Box:
    xs, ys = zip(*quad, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _time(offset: float, video: VideoInfo) -> float:
    return round(max(0.0, offset - video.offset), 3)
