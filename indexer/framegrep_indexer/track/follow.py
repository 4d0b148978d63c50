"""Carries live lines from one step to the next. Pixels raise a doubt, and the reader settles it."""

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Quad
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.track import crawl, motion
from framegrep_indexer.track.history import History
from framegrep_indexer.track.look import GONE, Change
from framegrep_indexer.track.sight import Sighting, second_sight, sight
from framegrep_indexer.track.track import Track
from framegrep_indexer.video import Frame

ALIKE = 0.15  # by which the sizes of two boxes of one line may differ

Place = tuple[Quad | None, Change]


def follow(reader: NeuralReader, history: History, tracks: list[Track], hints: list[Quad]) -> list[Track]:
    """The tracks that are still there at the last step, moved to where they are."""
    frames = history.frames()
    frame = frames[-1]
    kept, doubts = [], []
    for track, (quad, change) in zip(tracks, _pursue_all(frames, tracks, hints), strict=True):
        if quad is None or (not track.legible and track.has_cleared(frame)):
            continue
        if change.same or track.tape or (track.trust and (track.moving or not track.legible)):
            track.move(frame.t, quad)
            if not change.same:
                track.trust -= 1
                track.remember(frame, quad)
            kept.append(track)
        elif track.legible:
            doubts.append((track, quad))
    _read_again(reader, history, [track for track in kept if track.wants_reading(frame)])
    for (track, quad), sighting in zip(
        doubts, sight(reader, frame, [quad for _, quad in doubts]), strict=True
    ):
        if is_same_line(track, sighting, track.moving or quad is not track.quad):
            track.move(frame.t, quad)
            track.add(frame, sighting)
            kept.append(track)
    return kept


def _read_again(reader: NeuralReader, history: History, tracks: list[Track]) -> None:
    lines = [(track.quad, history.showing(track), track.tries) for track in tracks]
    for track, sighting in zip(tracks, second_sight(reader, lines), strict=True):
        track.add(history.steps[-1].frame, sighting)


def is_same_line(track: Track, sighting: Sighting, moving: bool) -> bool:
    new, known = sighting.spelling, track.best.spelling
    if new.agrees(known):
        return True
    clear = new.certain and known.certain and not (sighting.clipped or track.best.clipped)
    return moving and not clear and new.resembles(known)


def _pursue_all(frames: list[Frame], tracks: list[Track], hints: list[Quad]) -> list[Place]:
    places = [_pursue(frames, track) for track in tracks]
    lost = [
        n for n, (quad, _) in enumerate(places) if quad is None and tracks[n].legible and not tracks[n].tape
    ]
    if lost:
        found = [quad for quad, _ in places if quad is not None]
        free = [hint for hint in hints if all(geometry.covered(hint, quad) < 0.7 for quad in found)]
        shifts: list[Quad] = []
        for number in lost:
            places[number] = _jump(frames[-1], tracks[number], free, shifts)
    return places


def _pursue(frames: list[Frame], track: Track) -> Place:
    if track.tape:
        return crawl.pursue(track, track.tape, frames)
    return motion.pursue(track.look, track.quad, track.velocity, frames, track.moving, track.legible)


def _jump(frame: Frame, track: Track, hints: list[Quad], shifts: list[Quad]) -> Place:
    """A page that scrolls, or a jolt of the camera, moves lines far: try as others moved, then boxes of its size."""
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
    return None, GONE
