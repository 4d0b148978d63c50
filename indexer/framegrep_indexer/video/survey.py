"""Maps a stream whose timestamps cannot be trusted: broadcast and live recordings, and raw streams."""

import math
import threading
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice, pairwise
from operator import itemgetter
from statistics import median

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from framegrep_indexer.video.container import RAW_FORMATS, format_of

# Seconds. A longer step forward, or any step back, is a change of clock, as it is to FFmpeg.
MAX_STEP = {"mpegts": 10.0, "mpeg": 10.0, "flv": math.inf, "live_flv": math.inf}
JITTER = 0.02
ALWAYS_SCAN_BYTES = 128 << 20  # a larger file is sampled first
SAMPLES = 64
MAX_FAILURES = 1000  # in a row, before the rest of a file counts as lost
KEPT_SURVEYS = 32

Point = tuple[int, int]  # a time and a place


@dataclass
class Survey:
    """Times are in the stream's own ticks, on one unbroken clock. Places are bytes into the file."""

    counted: bool  # times come from counting frames, as the packets have none
    first: int = 0
    end: int = 0
    keys: list[Point] = field(default_factory=list)  # keyframes
    shifts: list[tuple[int, int]] = field(default_factory=lambda: [(0, 0)])  # from this place, add this time

    def key_before(self, time: float) -> Point:
        return self.keys[max(0, bisect_right(self.keys, time, key=itemgetter(0)) - 1)]

    def shift_at(self, place: int) -> int:
        return self.shifts[bisect_right(self.shifts, place, key=itemgetter(0)) - 1][1]


_recent: OrderedDict[object, Survey | None] = OrderedDict()
_lock = threading.Lock()


def survey_of(container: InputContainer, stream: VideoStream) -> Survey | None:
    """None if the file's own timestamps serve. The spans of one video share a survey."""
    counted = format_of(container) in RAW_FORMATS or _lost_its_index(container, stream)
    if not counted and format_of(container) not in MAX_STEP:
        return None
    size = container.size or 0
    key = container.name, size, container.start_time, container.duration
    with _lock:
        if key in _recent:
            return _recent[key]
    sampled = format_of(container) in ("mpegts", "mpeg") and size > ALWAYS_SCAN_BYTES
    survey = None if sampled and _runs_evenly(container, stream, size) else _scan(container, stream, counted)
    with _lock:
        if size > ALWAYS_SCAN_BYTES / 16:  # a small file is scanned again in no time
            _recent[key] = survey
        if len(_recent) > KEPT_SURVEYS:
            _recent.popitem(last=False)
    return survey


def demux(container: InputContainer, *streams: av.stream.Stream) -> Iterator[av.Packet]:
    """Packets up to the end of the file, stepping over what cannot be parsed."""
    failures = 0
    while failures < MAX_FAILURES:
        try:
            for packet in container.demux(*streams):
                if packet.size:
                    failures = 0
                    yield packet
                elif packet.pts is None and packet.dts is None:
                    return
            return
        except av.FFmpegError:
            failures += 1


def ticks_of(packet: av.Packet, stream: VideoStream) -> int:
    """How long a packet lasts. Dividing in turn is exact; PyAV rounds a product of its rationals."""
    return packet.duration or round(1 / packet.time_base / (stream.guessed_rate or 25))


def _lost_its_index(container: InputContainer, stream: VideoStream) -> bool:
    """In an MXF file whose end is missing, FFmpeg seeks by bit rate and mislabels what it finds."""
    if format_of(container) != "mxf":
        return False
    first = next(demux(container, stream), None)
    with suppress(av.FFmpegError):
        container.seek(0, stream=stream)
    return first is not None and first.pts is None


def _runs_evenly(container: InputContainer, stream: VideoStream, size: int) -> bool:
    """Whether time moves on at a believable pace between places all through the file."""
    times: list[int] = []
    for number in range(SAMPLES + 1):
        container.seek(int(size * min(number / SAMPLES, 0.998)), unsupported_byte_offset=True)
        times += islice((p.dts for p in demux(container, stream) if p.dts is not None), 1)
    container.seek(0, unsupported_byte_offset=True)
    steps = [later - earlier for earlier, later in pairwise(times)]
    return bool(steps) and min(steps) >= 0 and max(steps) <= 3 * median(steps)


def _scan(container: InputContainer, stream: VideoStream, counted: bool) -> Survey | None:
    kind, survey = format_of(container), Survey(counted)
    last = 0, 0
    for packet in demux(container, stream):
        shift = survey.shifts[-1][1]
        time = survey.end if packet.dts is None or counted else packet.dts + shift
        if packet.pos is not None:
            second = 1 / packet.time_base
            if not survey.keys:
                survey.first = time
            elif _clock_changed(survey, last, (time, packet.pos), second, MAX_STEP.get(kind, math.inf)):
                survey.shifts.append((packet.pos, shift + survey.end - time))
                time = survey.end
            last = time, packet.pos
            if not survey.keys or (packet.is_keyframe and time - survey.keys[-1][0] >= second):
                survey.keys.append(last)
        survey.end = time + ticks_of(packet, stream)
    return survey if survey.keys else None


def _clock_changed(survey: Survey, last: Point, now: Point, second: Fraction, max_step: float) -> bool:
    """A step forward over as many bytes as that time would fill is lost picture, on the same clock."""
    step, distance = now[0] - last[0], now[1] - last[1]
    if step / second <= max_step:
        return step / second < -JITTER
    return distance < step * last[1] / max(1, survey.end - survey.first) / 20
