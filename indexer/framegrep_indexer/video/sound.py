"""The sound that goes with a stretch of picture."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from framegrep_indexer.video.container import clock_zero, picture_stream
from framegrep_indexer.video.survey import demux, survey_of

SAMPLE_RATE = 48_000
LEAD_IN = 2.0  # seconds; sound may be stored ahead of its picture
IN_STEP = SAMPLE_RATE // 50  # timestamps are rounded, so a frame this near simply follows the last


def sound_between(container: InputContainer, start: float, end: float) -> NDArray[Any] | None:
    """Stereo samples for these times on a player's clock, silent where there are none. None with no sound."""
    stream = container.streams.best("audio")
    if not isinstance(stream, av.AudioStream) or not stream.cctx:
        return None
    samples = np.zeros((2, max(1, round((end - start) * SAMPLE_RATE))), np.float32)
    first = clock_zero(container) + start
    at = -2 * IN_STEP
    for stamp, chunk in _chunks(container, stream, first - LEAD_IN):
        if stamp is not None and abs((stated := round((stamp - first) * SAMPLE_RATE)) - at) > IN_STEP:
            at = stated
        if at >= samples.shape[1]:
            break
        inside = chunk[:, max(0, -at) : samples.shape[1] - at]
        samples[:, max(0, at) : max(0, at) + inside.shape[1]] = inside
        at += chunk.shape[1]
    return samples


def _chunks(
    container: InputContainer, stream: av.AudioStream, stamp: float
) -> Iterator[tuple[float | None, NDArray[Any]]]:
    picture = picture_stream(container)
    tick = float(picture.time_base or 1)
    survey = survey_of(container, picture)
    with suppress(av.FFmpegError):
        if survey:
            container.seek(
                survey.key_before(stamp / tick)[1] if stamp > clock_zero(container) else 0,
                unsupported_byte_offset=True,
            )
        elif stamp > clock_zero(container):
            container.seek(round(stamp / tick), stream=picture)
    shift, shape = 0.0, None
    for packet in demux(container, stream):
        if survey and packet.pos is not None:
            shift = survey.shift_at(packet.pos) * tick
        with suppress(av.FFmpegError):
            for frame in stream.decode(packet):
                if shape != (shape := (frame.format.name, frame.layout.name, frame.sample_rate)):
                    resampler = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
                for chunk in resampler.resample(frame):
                    yield None if chunk.time is None else chunk.time + shift, chunk.to_ndarray()
