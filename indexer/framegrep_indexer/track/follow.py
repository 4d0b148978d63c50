"""Carries live lines from one step to the next. Pixels raise a doubt, and the reader settles it."""

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Quad
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.track import crawl, motion
from framegrep_indexer.track.look import GONE, Change
from framegrep_indexer.track.sight import CERTAIN, Sighting, sight
from framegrep_indexer.track.track import Track
from framegrep_indexer.video import Frame

REACH = 1.5  # heights around where a line is expected
ALIKE = 0.15  # by which the sizes of two boxes of one line may differ


def follow(reader: NeuralReader, frame: Frame, tracks: list[Track], hints: list[Quad]) -> list[Track]:
    """The tracks that are still there, moved to where they are."""
    kept, doubts = [], []
    for track, (quad, change) in zip(tracks, _pursue_all(frame, tracks, hints), strict=True):
        if not change.similar:
            continue
        if change.same or track.tape or (track.trust and (track.moving or not track.legible)):
            if not track.legible and track.has_cleared(frame):
                continue  # to be found afresh
            track.move(frame.t, quad)
            if not change.same:
                track.trust -= 1
                track.remember(frame, quad)
            kept.append(track)
        elif track.legible:
            doubts.append((track, quad))
    again = [track for track in kept if track.wants_reading(frame)]
    sightings = sight(reader, frame, [track.quad for track in again] + [quad for _, quad in doubts])
    for track, sighting in zip(again, sightings, strict=False):
        track.add(frame, sighting)
    for (track, quad), sighting in zip(doubts, sightings[len(again) :], strict=True):
        if is_same_line(track, sighting):
            track.move(frame.t, quad)
            track.add(frame, sighting)
            kept.append(track)
    return kept


def is_same_line(track: Track, sighting: Sighting) -> bool:
    new, known = sighting.spelling, track.best.spelling
    if new.agrees(known):
        return True
    unclear = min(new.confidence, known.confidence) < CERTAIN or sighting.clipped or track.best.clipped
    return unclear and track.moving and new.resembles(known)


def _pursue_all(frame: Frame, tracks: list[Track], hints: list[Quad]) -> list[tuple[Quad, Change]]:
    results = [_pursue(frame, track) for track in tracks]
    lost = [n for n, (_, change) in enumerate(results) if not change.similar and tracks[n].legible]
    if lost:
        found = [quad for quad, change in results if change.similar]
        free = [hint for hint in hints if all(geometry.covered(hint, quad) < 0.7 for quad in found)]
        shifts: list[Quad] = []
        for number in lost:
            results[number] = _jump(frame, tracks[number], free, shifts)
    return results


def _pursue(frame: Frame, track: Track) -> tuple[Quad, Change]:
    change = GONE if track.tape else track.look.compare(frame.grey, track.quad)
    if change.same or (change.similar and not track.legible):
        return track.quad, change
    quad, moved = motion.search(track.look, frame.grey, track.expected(frame.t), REACH)
    if track.tape:
        crawls = crawl.is_crawl(track.quad, quad, frame.t - track.path[-1][0])
        return track.quad + np.array(
            [quad[0, 0] - track.quad[0, 0], 0], np.float32
        ), moved if crawls else GONE
    if moved.overall < (1.0 if track.moving else 0.6) * change.overall:
        return quad, moved
    return track.quad, change


def _jump(frame: Frame, track: Track, hints: list[Quad], shifts: list[Quad]) -> tuple[Quad, Change]:
    """A page that scrolls, or a jolt of the camera, moves lines far: try as others moved, then boxes of its size."""
    if track.tape:
        return track.quad, GONE
    centre, size = track.quad.mean(axis=0), np.ptp(track.quad, axis=0)
    alike = [
        hint for hint in hints if np.all(np.abs(np.ptp(hint, axis=0) - size) < ALIKE * size + size.min() / 4)
    ]
    offsets = sorted((hint.mean(axis=0) - centre for hint in alike), key=np.linalg.norm)
    far = [offset for offset in offsets if np.abs(offset).max() > size.min()]
    for shift in [*shifts, *far[:2]]:
        quad, change = motion.search(track.look, frame.grey, track.quad + shift, reach=0.4)
        if change.same or (track.moving and change.similar):
            shifts[:] = [quad.mean(axis=0) - centre]
            return quad, change
    return track.quad, GONE
