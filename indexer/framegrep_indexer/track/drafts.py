"""Turns a finished track into its lines: several, if it is a ticker or has wide gaps."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.classify.kind import CLEARLY_GRAPHICS, kind_of
from framegrep_indexer.protocols import Crop, Quad
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.read.spelling import Spelling
from framegrep_indexer.track import paths
from framegrep_indexer.track.items import Item, items
from framegrep_indexer.track.sight import Sighting
from framegrep_indexer.track.tape import Tape
from framegrep_indexer.track.track import Track
from framegrep_search.records import Box, Kind, Line, VideoInfo, Waypoint

STILL = 0.3  # heights; a line that strays less has no path
SLANTED = 3  # degrees


class Draft(NamedTuple):
    line: Line
    spelling: Spelling
    crop: Crop
    vouched: bool  # something besides the reading says that it is text
    unsure: bool = False  # called graphics only for want of evidence


class Drafter:
    """Frames of `size` pixels go in; boxes come out in the pixels that a player shows."""

    def __init__(self, reader: NeuralReader, size: geometry.Size, video: VideoInfo) -> None:
        self._reader, self._size = reader, size
        self._scale = np.array([video.width / size[0], video.height / size[1]])

    def __call__(self, track: Track) -> list[Draft]:
        odds = track.evidence.odds(track.best.picture, track.popped_in, track.popped_out)
        kind = kind_of(odds)
        drafts = self._crawled(track, track.tape, kind) if track.tape else self._parted(track, kind)
        unsure = kind == "graphics" and odds > CLEARLY_GRAPHICS and not track.popped_in
        return [draft._replace(unsure=unsure) for draft in drafts]

    def _parted(self, track: Track, kind: Kind) -> list[Draft]:
        best = track.best
        popped = bool(track.popped_in or track.popped_out) and kind == "graphics"
        vouched = popped or (track.seen_by_both and track.end - track.start > 0.5)
        parts = items(best.picture, best.spelling)
        if len(parts) < 2:
            line = self._followed(track, best.spelling, kind, (0, 1))
            return [Draft(line, best.spelling, Crop(best.picture, kind, track.views), vouched)]
        crops = [Crop(item.cut(best.picture), kind, [item.cut(v) for v in track.views]) for item in parts]
        lines = [self._followed(track, item.spelling, kind, _shares(best, item)) for item in parts]
        return [
            Draft(line, item.spelling, crop, vouched)
            for line, item, crop in zip(lines, parts, crops, strict=True)
        ]

    def _followed(self, track: Track, spelling: Spelling, kind: Kind, shares: tuple[float, float]) -> Line:
        quad = _part(track.best.quad, *shares)
        line = self._line(spelling, track.start, track.end, kind, geometry.bounds(quad))
        if geometry.slant(quad) > SLANTED:
            line = replace(line, quad=tuple((x, y) for x, y in self._shown(quad)))
        if track.travel <= STILL:
            return line
        path = np.array([(t, *geometry.bounds(_part(place, *shares))) for t, place in track.path])
        return self._with_path(line, paths.run_out(path, (0, 0, *self._size)))

    def _crawled(self, track: Track, tape: Tape, kind: Kind) -> list[Draft]:
        picture, shifts = tape.picture(), tape.shifts_around(track.start, track.end)
        drafts = []
        for item in items(picture, self._reader.spell([picture], careful=True)[0], ticker=True):
            x0, x1 = (tape.left + place * tape.height for place in (item.left, item.right))
            whole = np.array([(t, x0 + shift, tape.top, x1 + shift, tape.bottom) for t, shift in shifts])
            path = paths.within(whole, *tape.window)
            start, end = path[0, 0], path[-1, 0]
            middle = paths.between(path, (start + end) / 2, end)[0, 1:]
            line = self._with_path(self._line(item.spelling, start, end, kind, tuple(middle)), path)
            drafts.append(Draft(line, item.spelling, Crop(item.cut(picture), kind), vouched=False))
        return drafts

    def _line(self, spelling: Spelling, start: float, end: float, kind: Kind, box: geometry.Bounds) -> Line:
        times = float(start), float(end)
        return Line(spelling.text, *times, kind, confidence=spelling.confidence, box=self._box(box))

    def _with_path(self, line: Line, path: paths.Path) -> Line:
        height = min(path[0, 3:] - path[0, 1:3])
        if np.ptp(path[:, 1:], axis=0).max() < STILL * height:
            return line
        points = tuple(Waypoint(t, self._box(box)) for t, *box in paths.simplify(path, height / 12).tolist())
        return replace(line, start=min(line.start, points[0].t), end=max(line.end, points[-1].t), path=points)

    def _box(self, box: geometry.Bounds) -> Box:
        (x0, y0), (x1, y1) = self._shown(np.reshape(box, (2, 2)))
        return x0, y0, x1, y1

    def _shown(self, points: Quad) -> list[list[int]]:
        return (points * self._scale).round().astype(int).tolist()


def _shares(sighting: Sighting, item: Item) -> tuple[float, float]:
    """Where the item starts and ends, as shares of the sighting's quad."""
    margin = geometry.measure(sighting.around, sighting.quad)[0]
    height, length = geometry.height(sighting.around), geometry.length(sighting.quad)
    return (item.left * height - margin) / length, (item.right * height - margin) / length


def _part(quad: Quad, start: float, end: float) -> Quad:
    length = geometry.length(quad)
    return geometry.place(quad, (start * length, 0, end * length, geometry.height(quad)))
