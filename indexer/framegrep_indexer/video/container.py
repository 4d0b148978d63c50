"""Opens a file safely, and says what picture it holds."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from framegrep_indexer.errors import BadVideo
from framegrep_search.records import VideoInfo

VideoSource = Path | BinaryIO

MAX_PIXELS = 8192 * 4352
# Formats that hold their own pictures. Playlists and the like name other files and addresses.
FORMATS = "mov,matroska,avi,mpeg,mpegts,mxf,flv,gif,h264,hevc,mpegvideo,m4v,asf,ogg,dv,rm,ivf,obu,nut,wtv,yuv4mpegpipe"


def name_of(source: VideoSource) -> str:
    return os.fspath(source) if isinstance(source, Path) else str(getattr(source, "name", "video"))


@contextmanager
def open_container(source: VideoSource) -> Iterator[InputContainer]:
    with ExitStack() as stack:
        try:
            file = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
            if not file.seek(0, os.SEEK_END):
                raise BadVideo("the file is empty")
            file.seek(0)
            limits = {
                "format_whitelist": FORMATS,
                "protocol_whitelist": "none",
                "max_pixels": str(MAX_PIXELS),
            }
            container = av.open(file, "r", options=limits, metadata_errors="replace")
        except av.FFmpegError as error:
            raise BadVideo("not a video, or too damaged to open") from error
        except OSError as error:
            raise BadVideo((error.strerror or str(error)).lower()) from error
        yield stack.enter_context(container)


def picture_stream(container: InputContainer) -> VideoStream:
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams:
        raise BadVideo("sound only: there is no picture to read" if container.streams.audio else "no picture")
    return streams[0]


def inspect(source: VideoSource) -> VideoInfo:
    with open_container(source) as container:
        stream = picture_stream(container)
        try:
            first = next(container.decode(stream))
        except (av.FFmpegError, StopIteration) as error:
            raise BadVideo("no frame of the video can be decoded") from error
        return describe(name_of(source), container, stream, first)


def describe(name: str, container: InputContainer, stream: VideoStream, first: av.VideoFrame) -> VideoInfo:
    width, height = round(first.width * (stream.sample_aspect_ratio or 1)), first.height
    if round(first.rotation / 90) % 2:
        width, height = height, width
    offset = max(0.0, (first.time or 0.0) - (container.start_time or 0) / av.time_base)
    if stream.duration and stream.time_base:
        duration = float(stream.duration * stream.time_base)
    else:
        duration = max(0.0, (container.duration or 0) / av.time_base - offset)
    fps = float(stream.guessed_rate or stream.average_rate or 0)
    timecode = stream.metadata.get("timecode") or container.metadata.get("timecode")
    return VideoInfo(name, round(duration, 3), width, height, round(offset, 3), fps, timecode)
