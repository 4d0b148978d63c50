"""Lines that crawl sideways while more of them comes into view: tickers, and signs in a pan."""

from functools import reduce

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.probe import Step
from framegrep_indexer.protocols import Quad
from framegrep_indexer.track import motion
from framegrep_indexer.track.look import Change
from framegrep_indexer.track.parting import part
from framegrep_indexer.track.tape import Tape
from framegrep_indexer.track.track import Track
from framegrep_indexer.video import Frame

SLOWEST = 0.5  # heights a second
DRIFT = 0.12  # heights up or down, in one step
TAIL = 3.0  # heights
REACH = 2.0  # heights; the next piece of a row belongs to the tape if it is this near


def is_crawl(before: Quad, after: Quad, seconds: float) -> bool:
    height, moves = geometry.height(before), after - before
    sideways = abs(moves[0, 0]) > SLOWEST * height * seconds
    return bool(
        sideways and np.abs(moves - [moves[0, 0], 0]).max() < DRIFT * height and not geometry.slant(before)
    )


def pursue(track: Track, tape: Tape, frames: list[Frame]) -> tuple[Quad | None, Change]:
    """Where a tape's visible part has crawled to. Its last letters are too few to find, so they coast."""
    expected = track.expected(frames[-1].t)
    quad, change = motion.search(track.look, frames[-1].grey, expected, motion.REACH)
    if change.alike and is_crawl(track.quad, quad, frames[-1].t - frames[0].t):
        return track.quad + np.array([(quad - track.quad)[:, 0].mean(), 0], np.float32), change
    x0, _, x1, _ = geometry.bounds(expected)
    left = x1 - tape.window[0] if track.velocity[0, 0] < 0 else tape.window[1] - x0
    return expected if 0 < left < TAIL * tape.height else None, change


def feed_tapes(step: Step, tracks: list[Track], hints: list[Quad]) -> list[Quad]:
    """Gives each crawling line the hints in its row, and returns the rest."""
    frame = step.frame
    for track in tracks:
        if not (track.tape or _may_start(track, frame.t)):
            continue
        others = [other for other in tracks if other is not track and other.legible]
        row = [hint for hint in _row(track, hints) if not any(other.explains(hint) for other in others)]
        if not row or (not track.tape and all(track.explains(hint) for hint in row)):
            continue
        tape = track.tape = track.tape or _start(track, frame.t)
        x0, x1 = _extent(track, row, others)
        if (x1 := min(x1, frame.size[0])) - (x0 := max(x0, 0.0)) < tape.height:
            continue
        crawling, *standing = part(
            geometry.box_quad(x0, tape.top, x1, tape.bottom), step.frames, crawling=True
        )
        hints = [hint for hint in hints if not any(hint is taken for taken in row)] + standing
        if geometry.length(crawling) > tape.height:
            tape.extend(frame, float(crawling[0, 0]), float(crawling[1, 0]))
            track.remember(frame, crawling)
    return hints


def _may_start(track: Track, t: float) -> bool:
    then, before = track.path[-1]
    return track.legible and track.ballot.last.t < t and is_crawl(before, track.quad, t - then)


def _start(track: Track, t: float) -> Tape:
    last = track.ballot.last
    tape = Tape(last.t, last.picture, last.around)
    tape.move(t, float(track.quad[0, 0] - last.quad[0, 0]))
    return tape


def _row(track: Track, hints: list[Quad]) -> list[Quad]:
    height = geometry.height(track.quad)
    near = geometry.bounds(geometry.pad(track.quad, REACH * height, -0.3 * height))
    return [
        h for h in hints if geometry.shared(geometry.bounds(h), near) and geometry.height(h) < 1.7 * height
    ]


def _extent(track: Track, row: list[Quad], others: list[Track]) -> tuple[float, float]:
    """From end to end of the row, but not into a neighbour such as a clock."""
    own = geometry.bounds(track.quad)
    x0, _, x1, _ = reduce(geometry.union, map(geometry.bounds, row), own)
    for other in others:
        left, top, right, bottom = geometry.bounds(other.quad)
        if top < (own[1] + own[3]) / 2 < bottom:
            x0, x1 = (max(x0, right), x1) if left + right < own[0] + own[2] else (x0, min(x1, left))
    return x0, x1
