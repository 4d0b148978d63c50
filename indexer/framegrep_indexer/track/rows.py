"""Joins lines that the detectors found as neighbouring pieces of one."""

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.probe import Step
from framegrep_indexer.protocols import Quad
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.track.parting import part
from framegrep_indexer.track.sight import sight
from framegrep_indexer.track.track import Track

GAP = 0.6  # heights
TOGETHER = 1.0  # seconds between the starts of two pieces


def join_pieces(reader: NeuralReader, step: Step, tracks: list[Track]) -> list[Track]:
    """The tracks, less those that another has taken in. Only pairs with a newcomer are tried."""
    frame, tracks = step.frame, list(tracks)
    waiting = [track for track in tracks if track.grown == frame.t and track.legible and not track.tape]
    while waiting:
        track = waiting.pop()
        for other in tracks:
            if (whole := _whole(track, other)) is None or len(part(whole, step.frames)) > 1:
                continue
            (sighting,) = sight(reader, frame, [whole])
            pieces = [track.best.spelling, other.best.spelling]
            sure = sighting.spelling.confidence > min(piece.confidence for piece in pieces) - 0.03
            if sure and all(sighting.spelling.extends(piece) for piece in pieces):
                older, newer = sorted((track, other), key=lambda piece: piece.start)
                older.restart(frame, sighting)
                tracks.remove(newer)
                waiting = [piece for piece in waiting if piece is not other] + [older]
                break
    return tracks


def _whole(track: Track, other: Track) -> Quad | None:
    """The quad around both, if they lie side by side and move as one."""
    if other is track or other.tape or not other.legible:
        return None
    length, height = geometry.length(track.quad), geometry.height(track.quad)
    apart = np.abs((track.velocity - other.velocity).mean(axis=0)).max() > height
    if apart or not (track.moving or abs(track.start - other.start) < TOGETHER):
        return None
    x0, y0, x1, y1 = geometry.measure(track.quad, other.quad)
    level = min(y1, height) - max(y0, 0) > 0.65 * max(height, y1 - y0)
    if not level or max(x0 - length, -x1) > GAP * height:
        return None
    return geometry.place(track.quad, (min(x0, 0), min(y0, 0), max(x1, length), max(y1, height)))
