"""Decodes a stretch of a video into frames, and notes what could not be decoded."""

import math
from collections.abc import Iterator
from itertools import chain

import av
from av.container import InputContainer

from framegrep_indexer.errors import BadVideo
from framegrep_indexer.protocols import Picture
from framegrep_indexer.video.container import VideoSource, describe, name_of, open_container, picture_stream
from framegrep_indexer.video.frame import Frame
from framegrep_search.records import Gap

FULL_HD = 1920 * 1088
EPSILON = 1e-4


class Decoder:
    """`pixels` caps the size that frames are seen at. `hasty` leaves out frames that no other depends on."""

    def __init__(
        self,
        container: InputContainer,
        name: str,
        threads: int = 1,
        pixels: int = FULL_HD,
        hasty: bool = False,
    ) -> None:
        self._container = container
        self._stream = picture_stream(container)
        self._stream.thread_type = "AUTO"
        self._stream.thread_count = threads
        # No frame is predicted from these, so leaving them unsmoothed harms nothing else.
        self._stream.codec_context.options = {"skip_loop_filter": "all" if hasty else "noref"}
        if hasty:
            self._stream.codec_context.skip_frame = "NONREF"
        self.unread: list[Gap] = []
        self._raw = self._decode()
        first = next(self._raw, None)
        if first is None:
            raise BadVideo("no frame of the video can be decoded")
        self._raw = chain([first], self._raw)
        self._origin = first.time or 0.0
        self._turns = round(first.rotation / 90) % 4
        self.info = describe(name, container, self._stream, first)
        scale = min(1.0, math.sqrt(pixels / (self.info.width * self.info.height)))
        self.size = round(self.info.width * scale), round(self.info.height * scale)

    def frames(self, start: float = 0.0, end: float | None = None) -> Iterator[Frame]:
        """The frames that show between `start` and `end`, in order. May be called once."""
        if start > 0 and self._stream.time_base:
            self._container.seek(int((start + self._origin) / self._stream.time_base), stream=self._stream)
            self._raw = self._decode()
        period, due = 1 / (self.info.fps or 25), 0.0
        for raw in self._raw:
            t = due if raw.pts is None else raw.time - self._origin
            due = t + (float(raw.duration * raw.time_base) if raw.duration and raw.time_base else period)
            if end is not None and t >= end - EPSILON:
                return
            if due > start + EPSILON:
                yield Frame(raw, t, due, self.size, self._turns)

    def _decode(self) -> Iterator[av.VideoFrame]:
        for packet in self._container.demux(self._stream):
            try:
                yield from packet.decode()
            except av.FFmpegError:
                continue


def picture_at(source: VideoSource, t: float) -> Picture:
    """The frame that shows at time t, in colour and at the size that a player shows it."""
    with open_container(source) as container:
        decoder = Decoder(container, name_of(source), pixels=2**31)
        frame = next(decoder.frames(t), None)
        if frame is None:
            raise BadVideo(f"the video ends before {t:g} s")
        return frame.colour(decoder.size)
