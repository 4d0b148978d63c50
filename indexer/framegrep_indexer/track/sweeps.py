"""When the stock detector looks at the whole frame, for small and scene text that the probe misses."""

import math

from framegrep_indexer.probe import Step

SOONEST = 0.6  # seconds between sweeps
PATIENCE = 1.6  # by which the wait after a cut grows with each sweep that finds nothing


class Sweeps:
    """Soon after a cut or a find, and otherwise now and then; never while the picture stays the same."""

    def __init__(self, every: float) -> None:
        self._every = every
        self._last = -math.inf
        self._stale = True
        self._urgent = True
        self._haste = SOONEST

    def hurry(self) -> None:
        """There is text about that the probe misses."""
        self._urgent, self._haste = True, SOONEST

    def take_turn(self, step: Step) -> bool:
        self._stale |= step.changed
        self._urgent |= step.cut
        if not self._stale or step.frame.t - self._last < (self._haste if self._urgent else self._every):
            return False
        self._last, self._stale, self._urgent = step.frame.t, False, False
        self._haste = min(self._haste * PATIENCE, self._every / 2)
        return True
