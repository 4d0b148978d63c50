"""Crops lines from a frame and reads them, whichever way they run."""

from dataclasses import dataclass

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.protocols import Picture, Quad
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.read.spelling import Spelling
from framegrep_indexer.video import Frame

TALL = 1.4  # of its width
# Heights added at the ends and at the sides. Each further reading of a line takes the next.
MARGINS = ((0.25, 0.05), (0.35, 0.1), (0.25, -0.06), (0.15, 0.0))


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

    def rivals(self, quad: Quad, spelling: Spelling) -> bool:
        """Whether only one of this and another line can be. Small print may sit within a large word's box."""
        low, high = sorted((geometry.height(self.quad), geometry.height(quad)))
        nested = high > 1.8 * low and min(self.spelling.confidence, spelling.confidence) > 0.9
        nested = nested and spelling.letters[0] not in self.spelling.letters[0]
        return geometry.overlap(self.quad, quad) > (0.9 if nested else 0.4 if self.spelling.bulk < 4 else 0.5)

    @property
    def weight(self) -> float:
        size = min(1.0, geometry.height(self.quad) / 40) ** 0.5
        return self.spelling.confidence**12 * size * (0.2 if self.clipped else 1.0)


def is_clipped(quad: Quad, size: geometry.Size) -> bool:
    x0, y0, x1, y1 = geometry.bounds(quad)
    return min(x0, y0, size[0] - x1, size[1] - y1) < 0.2 * geometry.height(quad)


def sight(reader: NeuralReader, frame: Frame, quads: list[Quad]) -> list[Sighting]:
    """Each quad is read as it lies."""
    return _read(reader, [(quad, [frame], 0) for quad in quads], careful=False)


def second_sight(reader: NeuralReader, lines: list[tuple[Quad, list[Frame], int]]) -> list[Sighting]:
    """For each quad, the frames that show the line there and how often it has been read.

    Their mean keeps the text and washes out noise and whatever moves behind it.
    """
    return _read(reader, lines, careful=True)


def _read(reader: NeuralReader, lines: list[tuple[Quad, list[Frame], int]], careful: bool) -> list[Sighting]:
    crops = [_crop(*line) for line in lines]
    spellings = reader.spell([picture for _, picture in crops], careful)
    return [
        Sighting(frames[-1].t, quad, *crop, spelling, is_clipped(quad, frames[-1].size))
        for (quad, frames, _), crop, spelling in zip(lines, crops, spellings, strict=True)
    ]


def _crop(quad: Quad, frames: list[Frame], tries: int) -> tuple[Quad, Picture]:
    along, across = (round(margin * geometry.height(quad)) for margin in MARGINS[tries % len(MARGINS)])
    around = geometry.pad(quad, along, across)
    pictures = [frame.crop(around) for frame in frames]
    return around, pictures[0] if len(pictures) == 1 else np.mean(pictures, axis=0, dtype="f").astype(
        np.uint8
    )


def first_sight(reader: NeuralReader, frame: Frame, quads: list[Quad]) -> list[Sighting]:
    """A tall box is most often a column, but may be one narrow character or a line that runs upwards."""
    sightings = sight(reader, frame, [np.roll(q, -1, axis=0) if _tallness(q) > TALL else q for q in quads])
    for number, quad in enumerate(quads):
        first, tallness = sightings[number], _tallness(quad)
        if tallness <= TALL or (first.spelling.certain and len(first.spelling.text) > 1):
            continue
        if tallness < 2.5 or first.spelling.text:
            (other,) = sight(reader, frame, [quad if tallness < 2.5 else np.roll(quad, 1, axis=0)])
            sightings[number] = max(
                first, other, key=lambda s: (max(0, s.spelling.merit), s.spelling.confidence)
            )
    return sightings


def _tallness(quad: Quad) -> float:
    return geometry.height(quad) / geometry.length(quad)
