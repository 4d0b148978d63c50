"""Crops lines from a frame and reads them, whichever way they run."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Picture, Quad
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.read.spelling import Spelling
from framegrep_indexer.video import Frame

# Heights added at the ends and at the sides. Each further reading of a line takes the next.
MARGINS = ((0.2, 0.0), (0.35, -0.08), (0.2, 0.1), (0.1, -0.15))


@dataclass(frozen=True, eq=False)
class Sighting:
    """The line as it was read at one moment."""

    t: float
    quad: Quad
    around: Quad  # what the picture shows: the quad, and a margin for letters that it missed
    picture: Picture
    spelling: Spelling
    clipped: bool  # by the border of the frame
    confirmed: bool = False  # by the stock detector

    @property
    def weight(self) -> float:
        size = min(1.0, geometry.height(self.quad) / 40) ** 0.5
        return self.spelling.confidence**6 * size * (0.3 if self.clipped else 1.0)


def is_clipped(quad: Quad, size: geometry.Size) -> bool:
    x0, y0, x1, y1 = geometry.bounds(quad)
    return min(x0, y0, size[0] - x1, size[1] - y1) < 1


def sight(reader: NeuralReader, frame: Frame, quads: list[Quad], tries: Sequence[int] = ()) -> list[Sighting]:
    """Each quad is read as it lies."""
    margins = [MARGINS[count % len(MARGINS)] for count in tries or [0] * len(quads)]
    arounds = [
        geometry.pad(q, *np.multiply(m, geometry.height(q)).round())
        for q, m in zip(quads, margins, strict=True)
    ]
    pictures = [frame.crop(around) for around in arounds]
    return [
        Sighting(frame.t, quad, around, picture, spelling, is_clipped(quad, frame.size))
        for quad, around, picture, spelling in zip(
            quads, arounds, pictures, reader.spell(pictures), strict=True
        )
    ]


def first_sight(reader: NeuralReader, frame: Frame, quads: list[Quad]) -> list[Sighting]:
    """A tall box is most often a column, but may be one narrow character or a line that runs upwards."""
    ways = [_ways(quad) for quad in quads]
    sightings = sight(reader, frame, [way[0] for way in ways])
    for number, (_, *others) in enumerate(ways):
        spelling = sightings[number].spelling
        if others and not (spelling.certain and len(spelling.text) > 1):
            sightings[number] = max(
                sightings[number], *sight(reader, frame, others), key=lambda s: s.spelling.merit
            )
    return sightings


def _ways(quad: Quad) -> list[Quad]:
    tallness = geometry.height(quad) / geometry.length(quad)
    if tallness < 1.4:
        return [quad]
    return [np.roll(quad, -1, axis=0), quad if tallness < 2.5 else np.roll(quad, 1, axis=0)]
