"""Opens a file safely, and finds the picture in it."""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from framegrep_indexer.errors import BadVideo

VideoSource = Path | BinaryIO

MAX_PIXELS = 8192 * 4352
READ_BYTES = 1 << 18  # each read takes Python's lock, so make few
STILL_CODECS = ("png", "mjpeg", "bmp")

# Formats that hold their own pictures. Playlists and the like name other files and addresses.
RAW_FORMATS = ("h264", "hevc", "mpegvideo", "m4v")
CONTAINERS = "mov,matroska,avi,mpeg,mpegts,mxf,flv,live_flv,gif,asf,ogg,dv,rm,ivf,nut,wtv,yuv4mpegpipe"
SOUND_FORMATS = "mp3,wav,flac,aac,aiff,ac3"  # opened only to say that they hold no picture
PLAYLIST_SIGNS = (b"#EXTM3U", b"ffconcat", b"<MPD")
HEADERLESS_SIGNS = (b"FLV", b"\0\0\1\xba")  # FLV and MPEG-PS
OPTIONS = {
    "format_whitelist": ",".join((CONTAINERS, *RAW_FORMATS, SOUND_FORMATS)),
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_PIXELS),
    # FFmpeg's guesses at missing times go wrong with B-frames. `sortdts` has it read an AVI by its index,
    # so that frames after a damaged stretch keep their times.
    "fflags": "-genpts+sortdts",
}


def name_of(source: VideoSource) -> str:
    return os.fspath(source) if isinstance(source, Path) else str(getattr(source, "name", "video"))


@contextmanager
def open_container(source: VideoSource) -> Iterator[InputContainer]:
    with ExitStack() as stack:
        file = stack.enter_context(_open_file(source)) if isinstance(source, Path) else source
        file.seek(0)
        head = file.read(512)
        if not head:
            raise BadVideo("the file is empty")
        try:
            if head.startswith(HEADERLESS_SIGNS):
                _check_stated_size(file)
            container = _open(file, OPTIONS)
        except av.FFmpegError as error:
            if any(sign in head for sign in PLAYLIST_SIGNS):
                raise BadVideo("a playlist, which names other files; give the videos themselves") from error
            raise BadVideo("not a video, or too damaged to open") from error
        yield stack.enter_context(container)


def _open(file: BinaryIO, options: dict[str, str]) -> InputContainer:
    file.seek(0)
    return av.open(file, "r", options=options, buffer_size=READ_BYTES)


def _check_stated_size(file: BinaryIO) -> None:
    """Look with no decoder, since FFmpeg ignores `max_pixels` in trying a stream that no header lists."""
    with _open(file, OPTIONS | {"codec_whitelist": "none"}) as container:
        for stream in container.streams.video:
            if stream.cctx:
                check_size(stream.cctx.width, stream.cctx.height)


def _open_file(path: Path) -> BinaryIO:
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):  # a pipe would block
            raise BadVideo("a folder, not a video" if stat.S_ISDIR(mode) else "not a regular file")
        return path.open("rb")
    except OSError as error:
        raise BadVideo((error.strerror or str(error)).lower()) from error


def picture_stream(container: InputContainer) -> VideoStream:
    """The film itself, rather than its cover art or a track of thumbnails."""
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams:
        raise BadVideo("sound only: there is no picture to read" if container.streams.audio else "no picture")
    if not (known := [stream for stream in streams if stream.cctx]):
        raise BadVideo("its video codec is unknown or encrypted")
    stream = max(known, key=_merit)
    check_size(stream.cctx.width, stream.cctx.height)
    return stream


def _merit(stream: VideoStream) -> tuple[bool, bool, int]:
    codec, default = stream.cctx, bool(stream.disposition & Disposition.default)
    return codec.name not in STILL_CODECS, default, codec.width * codec.height


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise BadVideo(f"its picture, {width}x{height}, is larger than the limit of 8K (8192x4352)")


def format_of(container: InputContainer) -> str:
    return container.format.name.partition(",")[0]


def clock_zero(container: InputContainer) -> float:
    """The timestamp at which a player's clock starts. A sound encoder's lead-in lies before that."""
    start = (container.start_time or 0) / av.time_base
    return 0.0 if -0.2 < start < 0 else start
