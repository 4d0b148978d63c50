"""When the stock detector looks at the whole frame, for the small or odd text that the probe misses."""

import math

from framegrep_indexer.probe import Step

SOONEST = 0.6  # seconds between sweeps
CROWD = 6  # new boxes at once, as on a page of text, where the probe is at its weakest


class Sweeps:
    """Often while they find something, ever more rarely while they do not, and never of the same picture."""

    def __init__(self, longest_wait: float) -> None:
        self._longest = longest_wait
        self._wait = longest_wait / 2
        self._last = -math.inf
        self._stale = True

    def hurry(self) -> None:
        """There is text about that the probe misses."""
        self._wait = SOONEST

    def take_turn(self, step: Step, new_boxes: int) -> bool:
        self._stale |= step.changed
        wait = SOONEST if new_boxes >= CROWD else self._wait
        if not self._stale or step.frame.t - self._last < wait:
            return False
        self._last, self._stale = step.frame.t, False
        self._wait = min(3 * self._wait, self._longest)
        return True
