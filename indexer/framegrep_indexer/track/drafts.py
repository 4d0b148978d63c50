"""Turns a finished track into its lines: several, if it is a ticker or has wide gaps."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Crop, Picture, Quad
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.read.spelling import Spelling
from framegrep_indexer.track import paths
from framegrep_indexer.track.tape import Tape
from framegrep_indexer.track.track import Track
from framegrep_search.records import Box, Kind, Line, VideoInfo, Waypoint

GAP = 3.3  # steps from one character to the next at which a line ends: two characters' room, and a little
TICKER_GAP = 2.5
LEAST_GAP = 1.4  # heights
SEPARATOR = re.compile(r"[•●◆◇■□▪★☆►▶|丨｜]+|(?<= )·|·(?= )|(?<= )[*+/]+(?= )")
STILL = 0.3  # heights; a line that strays less has no path
SLANTED = 3  # degrees


class Draft(NamedTuple):
    line: Line
    spelling: Spelling
    crop: Crop
    vouched: bool  # something besides the reading says that it is text


class Drafter:
    def __init__(self, reader: NeuralReader, size: geometry.Size, video: VideoInfo) -> None:
        self._reader, self._size = reader, size
        self._scale = np.array([video.width / size[0], video.height / size[1]])

    def __call__(self, track: Track) -> list[Draft]:
        kind = track.evidence.kind(track.best.picture, track.popped_in, track.popped_out)
        if track.tape and track.tape.lasting:
            return self._crawled(track, track.tape, kind)
        return self._followed(track, kind)

    def _followed(self, track: Track, kind: Kind) -> list[Draft]:
        best = track.best
        items = split(best.spelling, GAP)
        popped = bool(track.popped_in or track.popped_out) and kind == "graphics"
        vouched = popped or (track.seen_by_both and track.end - track.start > 0.5)
        drafts = []
        for item in items:
            crop, shares = Crop(best.picture, kind, track.views), (0.0, 1.0)
            if len(items) > 1:
                crop = Crop(_cut(best.picture, item), kind, [_cut(view, item) for view in track.views])
                shares = _shares(best.around, best.quad, item)
            quad = _part(best.quad, *shares)
            line = self._line(item, track.start, track.end, kind, geometry.bounds(quad))
            if geometry.slant(quad) > SLANTED:
                line = replace(
                    line, quad=tuple(map(tuple, (quad * self._scale).round().astype(int).tolist()))
                )
            if track.travel > STILL:
                path = np.array([(t, *geometry.bounds(_part(place, *shares))) for t, place in track.path])
                line = self._with_path(line, paths.run_out(path, (0, 0, *self._size)))
            drafts.append(Draft(line, item, crop, vouched))
        return drafts

    def _crawled(self, track: Track, tape: Tape, kind: Kind) -> list[Draft]:
        picture = tape.picture()
        left, right = tape.window
        shifts = tape.shifts_around(track.start, track.end)
        drafts = []
        for item in split(self._reader.spell([picture], careful=True)[0], TICKER_GAP, SEPARATOR):
            x0, x1 = (tape.left + place * tape.height for place in _extent(item))
            path = paths.within(
                np.array([(t, x0 + x, tape.top, x1 + x, tape.bottom) for t, x in shifts]), left, right
            )
            middle = paths.between(path, path[[0, -1], 0].mean(), path[-1, 0])[0, 1:]
            line = self._line(item, path[0, 0], path[-1, 0], kind, tuple(middle))
            drafts.append(Draft(self._with_path(line, path), item, Crop(_cut(picture, item), kind), False))
        return drafts

    def _line(self, item: Spelling, start: float, end: float, kind: Kind, box: geometry.Bounds) -> Line:
        return Line(item.text, float(start), float(end), kind, confidence=item.confidence, box=self._box(box))

    def _with_path(self, line: Line, path: paths.Path) -> Line:
        height = min(path[0, 3:] - path[0, 1:3])
        if np.ptp(path[:, 1:], axis=0).max() < STILL * height:
            return line
        points = tuple(Waypoint(t, self._box(box)) for t, *box in paths.simplify(path, height / 12).tolist())
        return replace(line, start=min(line.start, points[0].t), end=max(line.end, points[-1].t), path=points)

    def _box(self, box: geometry.Bounds) -> Box:
        x0, y0, x1, y1 = (np.reshape(box, (2, 2)) * self._scale).round().astype(int).ravel().tolist()
        return x0, y0, x1, y1


def split(spelling: Spelling, gap: float, separator: re.Pattern[str] | None = None) -> list[Spelling]:
    """The spelling's parts, between wide gaps and separators. There is always at least one."""
    if separator:
        spelling = replace(spelling, text=separator.sub(lambda match: "\n" * len(match[0]), spelling.text))
    inked = [number for number, char in enumerate(spelling.text) if char not in " ·"]
    steps = np.diff(spelling.places[inked])
    widest = max(LEAST_GAP, gap * min(0.8, np.median(steps))) if len(steps) else 0
    wide = [inked[n + 1] for n in np.flatnonzero(steps > widest)]
    cuts = sorted({0, *wide, *(n for n in inked if spelling.text[n] == "\n"), len(spelling.text)})
    parts = [spelling[a:b].strip(" ·\n") for a, b in pairwise(cuts)]
    return [part for part in parts if part.text] or [spelling[:0]]


def _extent(item: Spelling) -> tuple[float, float]:
    """From the first character's left to the last one's right, in heights."""
    if not item.text:
        return 0.0, 1.0
    first, last = (0.35 if char.isascii() else 0.55 for char in (item.text[0], item.text[-1]))
    return item.places[0] - first, item.places[-1] + last


def _cut(picture: Picture, item: Spelling) -> Picture:
    x0, x1 = _extent(item)
    return picture[:, max(0, round((x0 - 0.2) * len(picture))) : round((x1 + 0.2) * len(picture))]


def _shares(around: Quad, quad: Quad, item: Spelling) -> tuple[float, float]:
    margin = geometry.measure(around, quad)[0]
    start, end = ((place * geometry.height(quad) - margin) / geometry.length(quad) for place in _extent(item))
    return start, end


def _part(quad: Quad, start: float, end: float) -> Quad:
    length = geometry.length(quad)
    return geometry.place(quad, (start * length, 0, end * length, geometry.height(quad)))
