"""The lines of a video's text subtitle streams."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import av
from av.container import InputContainer
from av.stream import Discard
from av.subtitles.subtitle import AssSubtitle
from pysubs2 import SSAEvent

from framegrep_indexer.video import VideoSource, open_container
from framegrep_indexer.video.container import clock_zero
from framegrep_search.language import language_of
from framegrep_search.records import Line, Source, VideoInfo

_ENTITY = re.compile(r"&#?\w+;")  # not part of SubRip, but common in files from the web


def stream_lines(source: VideoSource, video: VideoInfo) -> list[Line]:
    """Streams of pictures, as on DVDs, give none."""
    with open_container(source) as container:
        first_frame = clock_zero(container) + video.offset
        return subtitle_lines(container, first_frame, "stream")


def subtitle_lines(container: InputContainer, origin: float, source: Source) -> list[Line]:
    """A line that several streams or layers repeat is given once."""
    lines = (
        Line(
            text,
            _since(origin, start),
            _since(origin, end),
            "graphics",
            "subtitle",
            language_of(text),
            source=source,
        )
        for start, end, event in _events(container)
        for row in event.plaintext.splitlines()
        if (text := " ".join(row.split())) and end > origin and not event.is_drawing
    )
    return _joined(sorted(dict.fromkeys(lines), key=lambda line: line.start))


def _joined(lines: list[Line]) -> list[Line]:
    """Roll-up captions, such as YouTube's, write a line again in each cue for as long as it stays."""
    joined: list[Line] = []
    ending: dict[tuple[str, float], int] = {}
    for line in lines:
        number = ending.pop((line.text, line.start), len(joined))
        if number == len(joined):
            joined.append(line)
        else:
            joined[number] = replace(joined[number], end=line.end)
        ending[line.text, line.end] = number
    return joined


def _events(container: InputContainer) -> Iterator[tuple[float, float, SSAEvent]]:
    """FFmpeg decodes every text format to ASS, whose ninth field is the text."""
    wanted = tuple(s for s in container.streams.subtitles if s.cctx and s.cctx.codec.text_sub)
    if not wanted:
        return
    for stream in container.streams:
        stream.discard = Discard.default if stream in wanted else Discard.all
    with suppress(av.FFmpegError):  # the picture's own reading reports a damaged end
        for packet in container.demux(wanted):
            if packet.pts is None:
                continue
            start = float(packet.pts * packet.time_base)
            end = start + float(max(packet.duration or 0, 0) * packet.time_base)
            for text in _decode(packet):
                yield (
                    start,
                    end,
                    SSAEvent(text=_ENTITY.sub(lambda m: html.unescape(m[0]), text.split(",", 8)[-1])),
                )


def _decode(packet: av.Packet) -> list[str]:
    try:
        return [
            part.ass.decode(errors="replace") for part in packet.decode() if isinstance(part, AssSubtitle)
        ]
    except av.FFmpegError:
        return []


def _since(origin: float, t: float) -> float:
    return round(max(0.0, t - origin), 3)
