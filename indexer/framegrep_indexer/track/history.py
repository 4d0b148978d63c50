"""The last few seconds of steps, and the search through them for when a line began and ended."""

from collections import deque
from dataclasses import replace

import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.probe import Step
from framegrep_indexer.protocols import Quad
from framegrep_indexer.track import motion, timing
from framegrep_indexer.track.letters import Comparer
from framegrep_indexer.track.look import Look
from framegrep_indexer.track.track import Track
from framegrep_indexer.video import Frame

SECONDS = 4.0
MOST_BYTES = 40_000_000  # for the probed frames, and as much again for the frames between them
SLOT_SECONDS = 1.0
SMALLEST = 10  # pixels; a sign that was further off than this was not yet text


class History:
    def __init__(self, comparer: Comparer) -> None:
        self._comparer = comparer
        self.steps: deque[Step] = deque()
        self._ended: list[tuple[float, Quad]] = []  # when and where lines have lately gone
        self._slot: tuple[float, Quad | None] = 0.0, None

    def add(self, step: Step) -> None:
        steps = self.steps
        if not steps and len(step.frames) > 1:  # so that the first step, too, has a frame before it
            steps.append(Step(step.frames[:1], [], changed=True, cut=False))
            step = replace(step, frames=step.frames[1:])
        steps.append(step)
        width, height = step.frame.size
        room = max(4, int(MOST_BYTES / (1.5 * width * height)))
        while len(steps) > room or (len(steps) > 2 and step.frame.t - steps[0].frame.t > SECONDS):
            steps.popleft()
        for older in reversed(steps):
            room -= len(older.frames) - 1
            if room < 0 and older is not step:
                del older.frames[:-1]
        self._ended = [(end, quad) for end, quad in self._ended if end > steps[0].frame.t]

    def breaks_before(self, step: Step) -> bool:
        return bool(self.steps) and step.frames[0].t > self.steps[-1].frame.end

    def frames(self, number: int = -1) -> list[Frame]:
        """A step's frames, after the probed frame of the one before."""
        return [self.steps[number - 1].frame, *self.steps[number].frames]

    def showing(self, track: Track) -> list[Frame]:
        """The last probed frame, and a few before it in which the line stood just as it does now."""
        times = [t for t, quad in track.path[-4:] if quad is track.quad and t >= track.grown]
        return [step.frame for step in self.steps if step.frame.t in times] + [self.steps[-1].frame]

    def slots(self) -> list[Quad]:
        """The middle of where a caption last went out, for a little while after."""
        step, (end, quad) = self.steps[-1], self._slot
        if quad is None or step.frame.t - end > SLOT_SECONDS or not step.changed:
            return []
        return [geometry.pad(quad, min(0, 2 * geometry.height(quad) - geometry.length(quad) / 2), 0)]

    def begin(self, track: Track, others: list[Track]) -> None:
        """Follow a line that the last step found back to its first frame, or to the line before it."""
        ends = [end for end, quad in self._ended if geometry.overlap(quad, track.quad) > 0.5]
        earliest = max(ends, default=0.0)
        quads, look = self._trail(track, earliest, others) if track.legible else ([track.quad], track.look)
        first = len(self.steps) - len(quads)
        track.quad = quads[0]
        for number, quad in enumerate(quads):
            if number:
                track.move(self.steps[first + number].frame.t, quad)
            track.record(self.steps[first + number], quad)
        track.start = self.steps[first].frame.t
        if first and track.legible:
            frames = self.frames(first)[::-1]
            count = self._lasts(track, look, quads[0], frames)
            track.start = max(frames[count].t, earliest)
            track.popped_in = _pops(track, self.steps[first], frames[count : count + 2], self.steps[-1].frame)

    def finish(self, track: Track) -> None:
        """Find the last frame of a line that the last step lost."""
        frames = self.frames()
        track.end = frames[-1].t
        if track.legible:
            count = self._lasts(track, track.look, track.quad, frames)
            track.end = frames[count + 1].t
            track.popped_out = _pops(track, self.steps[-1], frames[count : count + 2], frames[0])
            self._ended.append((track.end, track.quad))
            if track.popped_in or track.popped_out:
                self._slot = track.end, track.quad

    def _trail(self, track: Track, earliest: float, others: list[Track]) -> tuple[list[Quad], Look]:
        """Where the line was at each step up to the last, and how it looked at the first."""
        quads, look, velocity = [track.quad], track.look, np.zeros_like(track.quad)
        for number in range(len(self.steps) - 1, 0, -1):
            frames = self.frames(number)[::-1]
            if frames[-1].t < earliest:
                break
            quad, change = motion.pursue(look, quads[0], velocity, frames, moving=bool(velocity.any()))
            if quad is None or (change.rewritten and track.best.spelling.certain and change.likeness < 0.9):
                break
            if quad is not quads[0] and track.best.clipped:
                break  # half a line is too like others to follow
            if any(other.was_at(frames[-1].t, quad) for other in others):
                break  # a row that looks much the same
            if geometry.height(quad) < min(SMALLEST, 0.9 * geometry.height(track.quad)):
                break
            velocity = (quad - quads[0]) / (frames[-1].t - frames[0].t)
            if velocity.any() and not change.similar:
                look = Look(frames[-1].grey, quad)
            quads.insert(0, quad)
        return quads, look

    def _lasts(self, track: Track, look: Look, quad: Quad, frames: list[Frame]) -> int:
        """For how many frames after the first the line lasts. The last does not show it."""
        if not track.moving:
            return timing.showing(self._comparer, look, quad, frames[1:])
        return sum(1 for _ in motion.chase(look, quad, track.velocity, frames[:-1]))


def _pops(track: Track, step: Step, edge: list[Frame], full: Frame) -> bool | None:
    """Unknown at a cut, where everything comes and goes at once."""
    return None if step.cut else not track.moving and track.gauge(full).pops(edge[0], edge[1], full)
