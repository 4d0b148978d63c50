"""Groups frames into steps, and looks for text in the last frame of each."""

import math
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.detect.fcn import FcnDetector, logit
from framegrep_indexer.presets import Effort
from framegrep_indexer.protocols import Detector, Picture, Quad
from framegrep_indexer.video import Frame

MOST_FRAMES = 32  # in a step, for the sake of memory
FIRST = 0.1  # seconds before the first probe, which needs a few frames to tell what moves
ROUGH = 0.22  # seconds between the frames that are kept, in haste
CHANGE = 14  # grey levels; less is noise
CUT = 0.55  # two shots' thumbnails correlate less than this
WARM = logit(0.04)  # under this, the probe sees no trace of text


@dataclass
class Step:
    frames: list[Frame]  # since the step before; the last one was probed
    hints: list[Quad]  # where the probe sees text
    changed: bool  # since the last frame that the detector saw
    cut: bool  # since the step before
    heat: Picture | None = None  # the probe's log odds of text, on a grid over the frame

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    def is_warm(self, quad: Quad) -> bool:
        """Whether the probe sees the least trace of text there."""
        if self.heat is None:
            return False
        cells = quad * np.divide(self.heat.shape[::-1], self.frame.size)
        x0, y0, x1, y1 = (max(0, int(side)) for side in geometry.bounds(cells))
        return bool((self.heat[y0 : y1 + 1, x0 : x1 + 1] > WARM).any())


class Glance:
    """A frame at the probe's size, and smaller."""

    def __init__(self, frame: Frame, pixels: int) -> None:
        width, height = frame.size
        scale = min(1.5, math.sqrt(pixels / (width * height)))
        self.size = max(8, round(width * scale)), max(8, round(height * scale))
        self.grey = geometry.resize(frame.grey, self.size)
        self.half = geometry.resize(self.grey, (self.size[0] // 2, self.size[1] // 2))

    @cached_property
    def thumbnail(self) -> Picture:
        return geometry.resize(self.half, (32, 32))

    def differs(self, other: "Glance") -> bool:
        return bool(np.count_nonzero(cv2.absdiff(self.half, other.half) > CHANGE) > 2)

    def is_other_shot(self, other: "Glance") -> bool:
        if cv2.norm(self.thumbnail, other.thumbnail, cv2.NORM_L1) < 8 * self.thumbnail.size:
            return False
        return bool(cv2.matchTemplate(self.thumbnail, other.thumbnail, cv2.TM_CCOEFF_NORMED)[0, 0] < CUT)


def steps(groups: Iterable[list[Frame]], detector: Detector, effort: Effort) -> Generator[Step, None, None]:
    previous = probed = heat = None
    hints: list[Quad] = []
    for group in groups:
        glance = Glance(group[-1], effort.probe_pixels)
        changed = probed is None or glance.differs(probed)
        if changed:
            probed, (hints, heat) = glance, _probe(detector, group, glance, effort.least_score)
        cut = changed and previous is not None and glance.is_other_shot(previous)
        yield Step(group, hints, changed, cut, heat)
        previous = glance


def grouped(frames: Iterable[Frame], effort: Effort) -> Iterator[list[Frame]]:
    """Probes keep to the video's own clock, so that a span probes the same frames as one whole pass does."""
    group: list[Frame] = []
    began, interval = None, effort.interval
    for frame in frames:
        if group and frame.t > group[-1].end:  # damage
            yield group
            group, began = [], None
        if effort.hasty and len(group) > 1 and frame.t - group[-2].t < ROUGH:
            group.pop()  # so that the decoder can use its memory again
        group.append(frame)
        began = frame.t if began is None else began
        ticks = frame.end // interval > frame.t // interval and frame.end > began + FIRST
        if ticks or frame.t <= began + FIRST < frame.end or len(group) == MOST_FRAMES:
            yield group
            group = []
    if group:
        yield group


def _probe(
    detector: Detector, group: list[Frame], glance: Glance, least_score: float
) -> tuple[list[Quad], Picture | None]:
    frame = group[-1]
    if isinstance(detector, FcnDetector):  # which needs no colour
        lines, heat = detector.find(glance.grey)
        scale = np.divide(frame.size, glance.size, dtype=np.float32)
        return [line.quad * scale for line in lines if line.score >= least_score], heat
    neighbours = (earlier.grey for earlier in reversed(group[:-1]))
    return detector.detect(frame.colour(frame.size), neighbours), None
