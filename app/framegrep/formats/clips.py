"""Cuts a stretch of any video into an MP4 that every browser and editor plays."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange
from numpy.typing import NDArray

from framegrep.formats import files
from framegrep_indexer.errors import BadVideo
from framegrep_indexer.video import Decoder, Frame, VideoSource, inspect, open_container
from framegrep_indexer.video.frame import FULL_HD
from framegrep_indexer.video.sound import SAMPLE_RATE, sound_between

MAX_SECONDS = 300
TICK = Fraction(1, 90_000)


def cut(source: VideoSource, start: float, end: float, destination: Path, pixels: int = FULL_HD) -> None:
    """Write H.264 and AAC: upright, with square pixels, at most `pixels` of them, and at most five minutes.

    Times count from the first frame. A file at `destination` is replaced only if framegrep made it.
    """
    files.check_ours(destination)
    video = inspect(source)
    start = max(start, 0.0)
    end = min(end, start + MAX_SECONDS)
    with open_container(source) as container:
        sound = sound_between(container, video.offset + start, video.offset + end)
    with open_container(source) as container:
        frames = Decoder(container, video.path, pixels=pixels).frames(start, end)
        first = next(frames, None)
        if first is None:
            raise BadVideo(f"the video has no frame at {start:g} s")
        with (
            files.marked(destination, files.Mark(video.path, None)) as draft,
            av.open(f"file:{draft}", "w", "mp4", {"movflags": "+faststart"}) as clip,
        ):
            _add_picture(clip, first, video.fps)
            voice = None if sound is None else clip.add_stream("aac", SAMPLE_RATE)
            seconds = _encode_picture(clip, chain([first], frames), start, end)
            if voice and sound is not None:
                clip.mux(_encode_sound(voice, sound[:, : round(seconds * SAMPLE_RATE)]))


def _add_picture(clip: OutputContainer, first: Frame, fps: float) -> None:
    rate = Fraction(fps or 25).limit_denominator(1001)
    options = {"preset": "veryfast", "crf": "21", "bf": "0"}
    codec = clip.add_stream("libx264", rate, options, time_base=TICK).cctx
    codec.width, codec.height = (side - side % 2 for side in first.size)
    codec.colorspace = first.colours.matrix
    codec.color_range = ColorRange.JPEG if first.colours.full_range else ColorRange.MPEG


def _encode_picture(clip: OutputContainer, frames: Iterable[Frame], start: float, end: float) -> float:
    """Returns the clip's length. Each frame keeps its own time, and the last lasts as long as it did."""
    stream, durations = clip.streams.video[0], {}
    reached = start
    for frame in chain(frames, [None]):
        picture = None
        if frame:
            picture = _as_420(frame, stream.cctx.width, stream.cctx.height)
            begins, reached = max(frame.t, start), min(frame.end, end)
            picture.pts, picture.time_base = round((begins - start) / TICK), TICK
            durations[picture.pts] = round((reached - begins) / TICK)
        for packet in stream.encode(picture):
            packet.duration = durations.pop(packet.pts or 0)
            clip.mux(packet)
    return reached - start


def _as_420(frame: Frame, width: int, height: int) -> av.VideoFrame:
    planes = frame.grey[:height, :width], *(plane[: height // 2, : width // 2] for plane in frame.chroma)
    return av.VideoFrame.from_ndarray(np.concatenate(planes, axis=None).reshape(-1, width), "yuv420p")


def _encode_sound(stream: av.AudioStream, samples: NDArray[Any]) -> list[av.Packet]:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
    frame.sample_rate, frame.pts = SAMPLE_RATE, 0
    return [*stream.encode(frame), *stream.encode(None)]
