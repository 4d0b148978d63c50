"""Decodes a stretch of a video into frames, and notes what could not be decoded."""

import math
from collections.abc import Iterator
from itertools import chain

from av.container import InputContainer

from framegrep_indexer.errors import BadVideo
from framegrep_indexer.protocols import Picture
from framegrep_indexer.video.container import VideoSource, check_size, clock_zero, name_of, open_container
from framegrep_indexer.video.frame import FULL_HD, Frame, View
from framegrep_indexer.video.planes import Orientation
from framegrep_indexer.video.timing import DAMAGED, add_gap, mended, timed
from framegrep_indexer.video.track import CUT_OFF, Decoded, Track
from framegrep_search.records import Gap, VideoInfo

MAX_HOURS = 240
EPSILON = 1e-4
CLOSE_ENOUGH = 8.0  # seconds to decode in vain rather than seek again
JOINED_MIDWAY = ("mpegts", "mpeg", "flv", "h264", "hevc", "mpegvideo")  # may well start between keyframes


class Decoder:
    """`pixels` caps the size that frames are seen at. `hasty` decodes roughly, and skips brief frames."""

    def __init__(
        self,
        container: InputContainer,
        name: str,
        threads: int = 1,
        pixels: int = FULL_HD,
        hasty: bool = False,
    ) -> None:
        self._track = track = Track(container, threads, hasty)
        self._gaps: list[Gap] = []
        self._wanted = 0.0, math.inf
        pictures = track.pictures()
        first = next(pictures, None)
        if first is None:
            raise BadVideo("no frame can be decoded: it is damaged, encrypted or larger than 8K")
        self._origin = stamp = track.start if first.stamp is None else first.stamp
        if first.trouble is not None and track.format not in JOINED_MIDWAY:
            self._origin = min(stamp, track.start + track.delay)
            add_gap(self._gaps, 0, stamp - self._origin, DAMAGED)
        self._pictures: Iterator[Decoded] = chain([first], pictures)

        orientation = Orientation.of(first.raw)
        self.info = self._describe(name, first, orientation)
        scale = _scale(self.info.width * self.info.height, pixels)
        self.size = max(2, round(self.info.width * scale)), max(2, round(self.info.height * scale))
        self._view = View(self.size, orientation)

    @property
    def unread(self) -> list[Gap]:
        """What has been lost so far of the stretch that was asked for."""
        start, end = self._wanted
        gaps = (Gap(round(max(g.start, start), 3), round(min(g.end, end), 3), g.reason) for g in self._gaps)
        return [gap for gap in gaps if gap.start < gap.end]

    def frames(self, start: float = 0.0, end: float | None = None) -> Iterator[Frame]:
        """The frames that show between `start` and `end`, in order. May be called once."""
        self._wanted = start, end = start, math.inf if end is None else end
        self._track.sought = self._origin + start
        pictures = self._from_before(start) if start > 1 else self._pictures
        self._pictures = iter(())
        previous, reached = None, 0.0
        for shown in mended(timed(pictures, self._origin), self._gaps):
            if shown.t >= end - EPSILON:
                return
            if shown.end > start + EPSILON:
                yield Frame(shown.raw, previous, shown.t, shown.end, self._view)
            previous, reached = shown.raw, shown.end
        if reached < self.info.duration - CUT_OFF and self._track.ended_badly(self._origin + reached):
            add_gap(self._gaps, reached, self.info.duration, "the file is cut off or its end is damaged")

    def _from_before(self, start: float) -> Iterator[Decoded]:
        """Seeking is rough in many formats and fails in damage, so look where it lands and step back."""
        target, failed, step = start, start, 1.0
        while target > 0 and not (pictures := self._landing(target, start)):
            target, failed, step = max(0.0, target - step), target, 2 * step
        if failed - target > CLOSE_ENOUGH:
            while failed - target > CLOSE_ENOUGH:
                middle = (target + failed) / 2
                target, failed = (middle, failed) if self._landing(middle, start) else (target, middle)
            pictures = self._landing(target, start)
        return pictures if target > 0 and pictures else self._track.pictures()

    def _landing(self, target: float, start: float) -> Iterator[Decoded] | None:
        """The pictures from near `target`, if the first is sound and shows no later than `start`."""
        pictures = self._track.pictures(self._origin + target)
        first = next((p for p in pictures if p.stamp is not None), None)
        if first and first.stamp is not None and first.stamp - self._origin <= start + EPSILON:
            return chain([first], pictures) if first.key or first.trouble is None else None
        return None

    def _describe(self, name: str, first: Decoded, orientation: Orientation) -> VideoInfo:
        track = self._track
        width = max(1, round(first.raw.width * (track.stream.sample_aspect_ratio or 1)))
        width, height = orientation.turn((width, first.raw.height))
        check_size(width, height)
        begins = track.start if track.by_order else self._origin
        offset = max(0.0, begins - clock_zero(track.container))
        duration = track.length(begins)
        if duration > 3600 * MAX_HOURS:
            raise BadVideo(f"it claims to last {duration / 3600:.0f} hours; the limit is {MAX_HOURS}")
        timecode = _tags(track).get("timecode")
        return VideoInfo(name, round(duration, 3), width, height, round(offset, 3), track.fps, timecode)


def _tags(track: Track) -> dict[str, str]:
    """PyAV gives bytes that are not UTF-8 as lone surrogates, which no database or page takes."""
    return {
        key.lower(): value.encode(errors="surrogateescape").decode(errors="replace")
        for key, value in (track.container.metadata | track.stream.metadata).items()
    }


def _scale(pixels: int, most: int) -> float:
    """A half or a quarter if that is near enough, since halving is the quickest."""
    scale = min(1.0, math.sqrt(most / pixels))
    halved = 2.0 ** round(math.log2(scale))
    return halved if abs(halved / scale - 1) < 0.05 else scale


def inspect(source: VideoSource) -> VideoInfo:
    with open_container(source) as container:
        return Decoder(container, name_of(source)).info


def picture_at(source: VideoSource, t: float, hasty: bool = False) -> Picture:
    """The frame that shows at time t, in colour and at the size that a player shows it.

    If `hasty`, it comes sooner and is too rough for anything but a thumbnail.
    """
    with open_container(source) as container:
        decoder = Decoder(container, name_of(source), pixels=2**31, hasty=hasty)
        frame = next(decoder.frames(t), None)
        if frame is None:
            raise BadVideo(f"the video ends before {t:g} s")
        return frame.colour(decoder.size)
