"""The picture stream of a container: its pictures in order, each with its timestamp."""

import math
import re
from collections import deque
from collections.abc import Iterator
from itertools import dropwhile
from typing import Literal, NamedTuple

import av
from av.container import InputContainer

from framegrep_indexer.video.container import MAX_PIXELS, RAW_FORMATS, format_of, picture_stream
from framegrep_indexer.video.survey import demux, survey_of, ticks_of

# These may record only the order of decoding.
# A picture's time is that of the packet which pushed it out.
IN_DECODING_ORDER = ("avi", "asf", "mxf", *RAW_FORMATS)
# Bytes around a packet that need no explaining. Formats not listed find their packets by an index.
OVERHEAD = {"matroska": 64, "flv": 64, "mpegts": 752, "mpeg": 2324, "mxf": 2048, "asf": 4096}
CUT_OFF = 0.3  # seconds short of the stated length
BRIEF = 0.25  # seconds for which a frame may be done without


class Decoded(NamedTuple):
    raw: av.VideoFrame
    stamp: float | None  # seconds on the file's clock
    length: float
    key: bool
    trouble: float | None  # the latest timestamp so far at which data was bad or missing


class Track:
    def __init__(self, container: InputContainer, threads: int, hasty: bool) -> None:
        self.container, self.stream = container, picture_stream(container)
        self.format = format_of(container)
        self.fps = _rate(self.stream)
        self.by_order = self.format in IN_DECODING_ORDER
        self._tick = float(self.stream.time_base or 1)
        self.sought = self.start  # the timestamp from which pictures are wanted
        self._survey = survey_of(container, self.stream)
        self._keys: deque[int | None] = deque(maxlen=64)  # timestamps of the latest keyframes
        self._reach = -math.inf
        self._trouble: float | None = None

        self._codec = self.stream.cctx
        self._codec.thread_type, self._codec.thread_count = "AUTO", threads
        self._codec.options = {
            "max_pixels": str(MAX_PIXELS),
            "export_side_data": "film_grain",  # instead of painting it on
            # No frame is predicted from `noref` ones, so leaving them unsmoothed harms nothing else.
            "skip_loop_filter": "all" if hasty else "noref",
        }
        self._may_skip = hasty and not self.by_order

    @property
    def start(self) -> float:
        """The timestamp of the first frame, as the container states it."""
        return (self.stream.start_time or 0) * self._tick

    @property
    def delay(self) -> float:
        """How far the pictures' timestamps lag behind the container's."""
        return self._codec.reorder_depth / (self.fps or 25) if self.by_order else 0.0

    def length(self, first: float) -> float:
        """Seconds from the timestamp `first` to the end, as well as the file tells; 0 if it does not."""
        end = self._stated_end()
        if self._survey:
            found = self.start + (self._survey.end - self._survey.first) * self._tick
            end = max(found, end) if self.format in ("flv", "mxf") else found
        elif self.format == "avi" and self.stream.frames:  # FFmpeg scales `duration` down in a cut-off file
            end = self.stream.frames * self._tick
        elif self.format == "matroska":  # the tag is the picture's own, but it outlives trimming
            tag = re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", self.stream.metadata.get("DURATION", ""))
            end = min(end, 3600 * int(tag[1]) + 60 * int(tag[2]) + float(tag[3])) if tag else end
        elif self.stream.duration:
            end = self.start + self.stream.duration * self._tick
        return max(0.0, end - first)

    def ended_badly(self, last: float) -> bool:
        """Whether bad data followed the timestamp `last`, or even the sound stopped before the stated end."""
        if self._trouble is not None and self._trouble > last:
            return True
        if self.format in ("mpegts", "mpeg", *RAW_FORMATS):  # they state none
            return False
        scaled_down = self.format == "avi" and (self.stream.duration or 0) < self.stream.frames
        return scaled_down or self._reach < self._stated_end() - CUT_OFF

    def _stated_end(self) -> float:
        from_zero = self.format in ("matroska", "flv")
        start = 0 if from_zero else self.container.start_time or 0
        return (start + (self.container.duration or 0)) / av.time_base

    def pictures(self, stamp: float | None = None) -> Iterator[Decoded]:
        """From a keyframe near `stamp`. With none, from the start."""
        self._trouble, now, latest = None, 0.0, -math.inf
        packets = self._packets(stamp)
        for packet in packets if stamp is None else dropwhile(lambda p: not p.is_keyframe, packets):
            if self.by_order:
                packet.pts = packet.dts  # travels with the picture, and so tells which packet held it
            if packet.is_keyframe:
                self._keys.append(packet.pts)
            if self._may_skip:
                shows = math.nan if packet.pts is None else packet.pts * self._tick
                self._codec.skip_frame = self._skipped(shows, latest)
                latest = max(latest, shows)
            now = now if packet.dts is None else packet.dts * self._tick
            yield from self._decode(packet, now)
        yield from self._decode(None, now)

    def _skipped(self, shows: float, latest: float) -> Literal["DEFAULT", "NONREF", "BIDIR"]:
        """Never a frame that stays, as a slide does at a variable rate, nor the one that was asked for.

        H.264 does without all B-frames: what moves is smeared, but graphics stay sharp.
        """
        if not (0 < latest - shows <= BRIEF and abs(self.sought - shows) > BRIEF):
            return "DEFAULT"
        return "BIDIR" if self._codec.name == "h264" and shows > self.sought else "NONREF"

    def _decode(self, packet: av.Packet | None, now: float) -> Iterator[Decoded]:
        try:
            raws = self._codec.decode(packet)
        except av.FFmpegError as error:
            self._trouble = now
            if isinstance(
                error, BlockingIOError
            ):  # after an error, a decoder may refuse every further packet
                self._codec.flush_buffers()
            return
        for raw in raws:
            if raw.is_corrupt:
                self._trouble = now
            length = raw.duration * self._tick if raw.duration > 0 else 1 / (self.fps or 25)
            key = raw.key_frame if raw.pts is None else raw.pts in self._keys
            yield Decoded(raw, self._stamp(raw), length, key, self._trouble)

    def _stamp(self, raw: av.VideoFrame) -> float | None:
        ticks = raw.dts if self.by_order else raw.pts
        if ticks is None:
            return None
        # A picture that waited in the decoder while packets were lost is not as late as what pushed it out.
        held_back = self._trouble is not None and (raw.pts or 0) * self._tick < self._trouble
        return None if held_back and self.format == "avi" and self._codec.has_b_frames else ticks * self._tick

    def _packets(self, stamp: float | None) -> Iterator[av.Packet]:
        """The picture's packets, on one clock."""
        try:
            due = self._seek(stamp)
        except av.FFmpegError:
            return
        shift = 0
        for packet, after_loss in self._demux():
            if self._survey and self._survey.counted:
                packet.dts = due
                due += ticks_of(packet, self.stream)
            elif self._survey:
                shift = shift if packet.pos is None else self._survey.shift_at(packet.pos)
                packet.pts, packet.dts = (None if t is None else t + shift for t in (packet.pts, packet.dts))
            if after_loss or packet.is_corrupt:
                self._trouble = (packet.dts or packet.pts or 0) * self._tick
            yield packet

    def _demux(self) -> Iterator[tuple[av.Packet, bool]]:
        """Each packet of the picture, and whether bytes before it belong to no stream.

        Many formats step over damage without a word.
        """
        index, overhead = self.stream.index, OVERHEAD.get(self.format, math.inf)
        expected = math.inf
        for packet in demux(self.container):
            if packet.pts is not None:
                end = (packet.pts + (packet.duration or 0)) * float(packet.time_base)
                self._reach = max(self._reach, end)
            if packet.stream_index == index:
                yield packet, (packet.pos or 0) > expected
                expected = expected if packet.pos is None else packet.pos + overhead
            expected += 1.1 * packet.size + overhead

    def _seek(self, stamp: float | None) -> int:
        """Returns the time arrived at, in ticks, where a survey knows it."""
        if self._survey:
            time, place = self._survey.key_before(-math.inf if stamp is None else stamp / self._tick)
            self.container.seek(place, unsupported_byte_offset=True)
            return time
        if stamp is not None:
            self.container.seek(round(stamp / self._tick), stream=self.stream)
        elif self._codec.is_open:  # otherwise nothing has been read yet
            self._rewind()
        return 0

    def _rewind(self) -> None:
        if self.format in ("mpegts", "mpeg"):
            self.container.seek(0, unsupported_byte_offset=True)
        else:
            self.container.seek(self.stream.start_time or 0, stream=self.stream)


def _rate(stream: av.VideoStream) -> float:
    """FFmpeg's guess may be the rate of fields, or of the clock's ticks."""
    guess, mean = stream.guessed_rate or 0, stream.average_rate or 0
    return float(mean if mean and (not guess or guess == 2 * mean or guess > 240) else guess)
