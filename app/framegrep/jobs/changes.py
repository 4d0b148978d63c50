"""Lets threads sleep until the queue has changed."""

import threading


class Changes:
    def __init__(self) -> None:
        self.count = 0
        self._condition = threading.Condition()

    def notify(self) -> None:
        with self._condition:
            self.count += 1
            self._condition.notify_all()

    def wait(self, seen: int, seconds: float) -> None:
        """Read `count` before looking at the queue and pass it here, so that no change is missed."""
        with self._condition:
            self._condition.wait_for(lambda: self.count != seen, seconds)
