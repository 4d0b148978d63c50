"""Carries live lines from one step to the next. Edges raise a doubt, and a network settles it."""

import numpy as np

from framegrep_indexer.protocols import Quad
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.track import crawl, motion
from framegrep_indexer.track.history import History
from framegrep_indexer.track.letters import Comparer
from framegrep_indexer.track.look import Change
from framegrep_indexer.track.sight import Sighting, second_sight, sight
from framegrep_indexer.track.track import Track
from framegrep_indexer.video import Frame

PAGE = 4  # lines; so many may have been scrolled, or jolted by the camera, together
NOTHING = 0.04  # of a character's edges
SURELY_SAME, SURELY_CHANGED = -1.5, 3.0  # log odds; between them, the edges decide whether to read again


def follow(reader: NeuralReader, comparer: Comparer, history: History, tracks: list[Track]) -> list[Track]:
    """The tracks that are still there at the last step, moved to where they are."""
    frames = history.frames()
    frame = frames[-1]
    many = sum(track.legible for track in tracks) >= PAGE and history.steps[-1].changed
    shifts = motion.page_shifts(frames[0].grey, frame.grey) if many else []
    kept, doubts = [], []
    for track in tracks:
        quad, change = _pursue(frames, track, shifts)
        if quad is None or (not track.legible and track.has_cleared(frame)):
            continue
        trusted = not change.same and _is_trusted(track, change)
        if trusted or _has_same_letters(comparer, track, frame, quad, change):
            track.move(frame.t, quad)
            track.trust -= trusted
            if not change.same:
                track.remember(frame, quad)
            kept.append(track)
        elif track.legible:
            doubts.append((track, quad, change))
    return kept + _settle(reader, frame, doubts)


def is_same_line(track: Track, sighting: Sighting, moving: bool) -> bool:
    """A line that moves may be blurred or cut, so unless both readings are clear, likeness will do."""
    new, known = sighting.spelling, track.best.spelling
    if new.foreign and known.foreign:  # any row of marks resembles one of its length
        return new.agrees(known) or (track.moving and new.resembles(known))
    clear = new.certain and known.certain and not (sighting.clipped or track.best.clipped)
    return new.agrees(known) or (moving and not clear and new.resembles(known))


def _pursue(frames: list[Frame], track: Track, shifts: list[Quad]) -> tuple[Quad | None, Change]:
    if track.tape:
        return crawl.pursue(track, track.tape, frames)
    grey = frames[-1].grey
    if shifts and track.legible and not track.look.compare(grey, track.quad).same:
        for shift in shifts:  # first, since the row that now lies nearest may look much the same
            quad, change = motion.search(track.look, grey, track.quad + shift, reach=0.3)
            if change.similar and not change.rewritten:
                return quad if np.abs(quad - track.quad).max() > 1 else track.quad, change
    return motion.pursue(track.look, track.quad, track.velocity, frames, track.moving, track.legible)


def _is_trusted(track: Track, change: Change) -> bool:
    """Whether a change of look can pass unread. On a clear line that stands still, it may be one digit."""
    if track.tape:
        return True
    tries, known = track.ballot.tries, track.best.spelling
    vague = track.moving or (tries > 1 and known.confidence < 0.9) or (tries > 3 and not known.certain)
    return track.trust > 0 and (not track.legible or (vague and not change.rewritten))


def _has_same_letters(comparer: Comparer, track: Track, frame: Frame, quad: Quad, change: Change) -> bool:
    """Against the look that was last read, so that no change can creep in by small steps."""
    if change.worst <= NOTHING or change.rewritten or track.tape or not track.legible:
        return change.same
    odds = comparer.odds(track.read.patch, track.read.sample(frame.grey, quad))
    return odds < (SURELY_CHANGED if change.same else SURELY_SAME)


def _settle(reader: NeuralReader, frame: Frame, doubts: list[tuple[Track, Quad, Change]]) -> list[Track]:
    kept = []
    sightings = sight(reader, frame, [quad for _, quad, _ in doubts])
    for (track, quad, change), sighting in zip(doubts, sightings, strict=True):
        moving = track.moving or quad is not track.quad
        if is_same_line(track, sighting, moving) or _is_slip(track, sighting, change):
            track.move(frame.t, quad)
            track.add(frame, sighting)
            kept.append(track)
    return kept


def _is_slip(track: Track, sighting: Sighting, change: Change) -> bool:
    """A letter that really came or went would show whole, and push the others along."""
    new, known = sighting.spelling, track.best.spelling
    return change.slight and len(new.letters[0]) != len(known.letters[0]) and new.resembles(known)


def read_again(reader: NeuralReader, history: History, tracks: list[Track]) -> None:
    """Those whose reading is still in doubt, or was made as they faded in."""
    frame = history.steps[-1].frame
    tracks = [t for t in tracks if not (t.tape or t.wants_box(frame))]
    tracks = [t for t in tracks if t.ballot.is_open(frame.t) or t.has_cleared(frame)]
    lines = [(track.quad, history.showing(track), track.ballot.tries) for track in tracks]
    for track, sighting in zip(tracks, second_sight(reader, lines), strict=True):
        track.add(frame, sighting)
