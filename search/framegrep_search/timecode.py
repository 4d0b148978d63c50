"""SMPTE timecode, counted from the source's own."""

import re

from framegrep_search.documents import Video
from framegrep_search.records import VideoInfo

ASSUMED_FPS = 25.0  # for a file that states no rate
_TIMECODE = re.compile(r"(\d+):(\d+):(\d+)([:;.])(\d+)")


def timecode_at(video: VideoInfo | Video, t: float) -> str | None:
    """The source's timecode for the frame at time t, if the source has one."""
    return label(video, frame_at(video, t)) if _TIMECODE.fullmatch(video.timecode or "") else None


def frame_at(video: VideoInfo | Video, t: float) -> int:
    return round(t * (video.fps or ASSUMED_FPS))


def label(video: VideoInfo | Video, frame: int) -> str:
    """The timecode of a frame. A source without one starts at 00:00:00:00."""
    rate = max(1, round(video.fps or ASSUMED_FPS))
    match = _TIMECODE.fullmatch(video.timecode or "")
    *clock, separator, frames = match.groups() if match else ("0", "0", "0", ":", "0")
    h, m, s = map(int, clock)
    # Drop-frame counting skips the first labels of every minute but each tenth.
    skip = rate // 15 if separator != ":" and rate % 30 == 0 else 0
    minutes = 60 * h + m
    frame += (60 * minutes + s) * rate + int(frames) - skip * (minutes - minutes // 10)

    tens, rest = divmod(frame, 600 * rate - 9 * skip)
    frame += skip * (9 * tens + max(rest - skip, 0) // (60 * rate - skip))
    seconds, frame = divmod(frame, rate)
    return (
        f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{';' if skip else ':'}{frame:02}"
    )
