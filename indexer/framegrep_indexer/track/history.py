"""The last few seconds of steps, and the search through them for when a line began and ended."""

from collections import deque

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.probe import Step
from framegrep_indexer.protocols import Quad
from framegrep_indexer.track import motion, timing
from framegrep_indexer.track.track import Track
from framegrep_indexer.video import Frame

PROBED_BYTES = 60_000_000  # for the probed frames of all steps
SECONDS = 4.0
WHOLE_STEPS = 4  # older ones keep only their probed frame


class History:
    def __init__(self) -> None:
        self.steps: deque[Step] = deque()
        self._ended: list[tuple[float, Quad]] = []  # when and where lines have lately gone

    def add(self, step: Step) -> None:
        self.steps.append(step)
        width, height = step.frame.size
        most = max(WHOLE_STEPS, PROBED_BYTES / (1.5 * width * height))
        while len(self.steps) > most or (
            len(self.steps) > 2 and step.frame.t - self.steps[0].frame.t > SECONDS
        ):
            self.steps.popleft()
        if len(self.steps) > WHOLE_STEPS:
            del self.steps[-WHOLE_STEPS - 1].frames[:-1]
        self._ended = [(end, quad) for end, quad in self._ended if end > self.steps[0].frame.t]

    def latest(self) -> list[Frame]:
        """From the probed frame before the last to the last."""
        return [self.steps[-2].frame, *self.steps[-1].frames]

    def begin(self, track: Track) -> None:
        """Follow a line that the last step found back to its first frame, or to the end of the line before it."""
        ends = [end for end, quad in self._ended if geometry.overlap(quad, track.quad) > 0.5]
        earliest = max(ends, default=0.0)
        quads = self._trail(track, earliest)[::-1]
        first = len(self.steps) - len(quads)
        step, track.quad = self.steps[first], quads[0]
        for number, quad in enumerate(quads):
            if number:
                track.move(self.steps[first + number].frame.t, quad)
            track.record(self.steps[first + number], quad)
        track.start = step.frame.t
        if first and track.legible:
            frames = [*reversed(step.frames), self.steps[first - 1].frame]
            count = timing.showing(track.look, quads[0], frames[1:], track.travel > 0)
            track.start = max(frames[count].t, earliest)
            track.popped_in = _pops(track, step, frames[count : count + 2], self.steps[-1].frame)

    def finish(self, track: Track) -> None:
        """Find the last frame of a line that the last step lost."""
        frames = self.latest()
        track.end = frames[-1].t
        if track.legible:
            count = timing.showing(track.look, track.quad, frames[1:], track.moving)
            track.end = frames[count + 1].t
            track.popped_out = _pops(track, self.steps[-1], frames[count : count + 2], frames[0])
            self._ended.append((track.end, track.quad))

    def _trail(self, track: Track, earliest: float) -> list[Quad]:
        """Where the line was at each step, going back from the last."""
        quads = [track.quad]
        shift = np.zeros_like(track.quad)
        for step in list(self.steps)[-2::-1]:
            if step.frame.t < earliest or not track.legible:
                break
            quad = quads[-1]
            change = track.look.compare(step.frame.grey, quad)
            if not change.same:
                moved, better = motion.search(track.look, step.frame.grey, quad + shift, reach=1.5)
                if better.overall < 0.7 * change.overall:
                    quad, change = moved, better
            if not change.similar:
                break
            shift = quad - quads[-1]
            quads.append(quad)
        return quads


def _pops(track: Track, step: Step, edge: list[Frame], full: Frame) -> bool | None:
    """Unknown at a cut, where everything comes and goes at once."""
    return None if step.cut else not track.moving and track.gauge(full).pops(edge[0], edge[1], full)
