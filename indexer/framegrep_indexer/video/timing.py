"""Turns timestamps into the times at which frames show, and finds the stretches lost to damage."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import av
from av.video.frame import PictureType

from framegrep_indexer.video.track import Decoded
from framegrep_search.records import Gap

NEAR = 0.5  # seconds between bad data and a hole in time that it explains
LONGEST_SMEAR = 12.0  # seconds to wait for a keyframe
DAMAGED = "damaged data"


@dataclass(slots=True)
class Shown:
    raw: av.VideoFrame
    t: float
    end: float
    trouble: float | None


def timed(pictures: Iterable[Decoded], origin: float) -> Iterator[Shown]:
    """Times always rise. A frame with no timestamp, or one out of line, follows the frame before it."""
    before: Shown | None = None
    held: Shown | None = None
    last_stamp = None
    for raw, stamp, length, trouble in pictures:
        t = held.end if held else 0.0
        if stamp is not None and stamp != last_stamp:
            t = stamp - origin
        last_stamp = stamp
        if held and t <= held.t:
            if before and before.t < t:  # the held frame leapt ahead alone
                held.t, held.end = min(before.end, (before.t + t) / 2), t
            else:
                t = (held.t + held.end) / 2  # at double speed, until the timestamps catch up
        if held:
            yield held
        before, held = held, Shown(raw, t, t + length, None if trouble is None else trouble - origin)
    if held:
        yield held


def mended(frames: Iterable[Shown], gaps: list[Gap]) -> Iterator[Shown]:
    """Each frame lasts until the next, unless damage parts them. That is added to `gaps`.

    Frames predicted from lost ones show old text where there may be new, so they join the gap.
    """
    held: Shown | None = None
    smeared_until = None
    last = None
    for frame in frames:
        if last and smeared_until is None and _lost_between(last, frame):
            smeared_until = frame.t + (LONGEST_SMEAR if frame.t - last.end > 1.5 * (last.end - last.t) else 0)
        last = frame
        if smeared_until is not None and held:
            if frame.t < smeared_until and not (frame.raw.key_frame or frame.raw.pict_type == PictureType.I):
                continue
            add_gap(gaps, held.end, frame.t, DAMAGED)
            smeared_until = None
        elif held:
            held.end = frame.t
        if frame.raw.is_corrupt:  # patched up by the decoder: worth reading, but not to be relied on
            add_gap(gaps, frame.t, frame.end, DAMAGED)
        if held:
            yield held
        held = frame
    if held and last:
        add_gap(gaps, held.end, last.end, DAMAGED)
        yield held


def _lost_between(earlier: Shown, later: Shown) -> bool:
    """A hole in time with no bad data near it is only a variable frame rate."""
    hole = later.t - earlier.end > (earlier.end - earlier.t) / 2
    return hole and later.trouble is not None and later.trouble > earlier.t - NEAR


def add_gap(gaps: list[Gap], start: float, end: float, reason: str) -> None:
    if end > start:
        if gaps and start - gaps[-1].end < NEAR:
            start = gaps.pop().start
        gaps.append(Gap(start, end, reason))
