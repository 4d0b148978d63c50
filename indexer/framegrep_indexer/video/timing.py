"""Turns timestamps into the times at which frames show, and finds the stretches lost to damage."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import av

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
    key: bool
    trouble: float | None


def timed(pictures: Iterable[Decoded], origin: float) -> Iterator[Shown]:
    """Times always rise. A frame with no timestamp, or one out of line, follows the frame before it."""
    before: Shown | None = None
    held: Shown | None = None
    last_stamp = None
    for raw, stamp, length, key, trouble in pictures:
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
        before, held = held, Shown(raw, t, t + length, key, None if trouble is None else trouble - origin)
    if held:
        yield held


def mended(frames: Iterable[Shown], gaps: list[Gap]) -> Iterator[Shown]:
    """Each frame lasts until the next, unless damage parts them. Damage is added to `gaps`.

    It lasts until the next keyframe, as the frames between are predicted from bad ones. After a small fault
    those are still worth reading. After a loss they show old text where there may be new, and are left out.
    """
    held: Shown | None = None
    last: Shown | None = None
    doubt_until = drop_until = -math.inf
    for frame in frames:
        lost = _lost_between(last, frame) if last else 0
        if frame.key:
            doubt_until = drop_until = -math.inf
        elif lost > 1:
            drop_until = frame.t + LONGEST_SMEAR
        if (lost and not frame.key) or frame.raw.is_corrupt:
            doubt_until = frame.t + LONGEST_SMEAR
        parted, last = lost or held is not last, frame
        if frame.t < drop_until:
            continue
        if held and parted:
            add_gap(gaps, held.end, frame.t, DAMAGED)
        elif held:
            held.end = frame.t
        if frame.t < doubt_until:
            add_gap(gaps, frame.t, frame.end, DAMAGED)
        if held:
            yield held
        held = frame
    if held and last:
        add_gap(gaps, held.end, last.end, DAMAGED)
        yield held


def _lost_between(earlier: Shown, later: Shown) -> int:
    """How many frames are missing. A hole with no bad data near it is only a variable frame rate."""
    if later.trouble is None or later.trouble < earlier.t - NEAR:
        return 0
    return max(0, int((later.t - earlier.end) / (earlier.end - earlier.t) + 0.3))


def add_gap(gaps: list[Gap], start: float, end: float, reason: str) -> None:
    if end > start:
        if gaps and start - gaps[-1].end < NEAR:
            start = gaps.pop().start
        gaps.append(Gap(start, end, reason))
