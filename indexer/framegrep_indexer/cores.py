"""Shares the cores among the spans that one process is reading.

Handing work to another thread costs more than it gains, unless a core would otherwise stand idle.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

AHEAD = 2  # items


class Cores:
    def __init__(self, count: int) -> None:
        self.count = count
        self._readers: set[int] = set()
        self._helpers = ThreadPoolExecutor(count, "framegrep-helper")

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Counts this thread as keeping one core busy."""
        self._readers.add(threading.get_ident())
        try:
            yield
        finally:
            self._readers.discard(threading.get_ident())

    @property
    def share(self) -> int:
        """How many each reader may use just now."""
        return -(-self.count // max(1, len(self._readers)))

    def map(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        spread = self.share > 1 and len(items) > 1
        return list(self._helpers.map(work, items) if spread else map(work, items))

    def ahead(self, items: Iterator[T]) -> Generator[T, None, None]:
        """The same items. While a core is spare, another thread makes the next few."""
        coming: deque[Future[T | None]] = deque()
        with ThreadPoolExecutor(1, "framegrep-ahead") as thread:
            while (item := coming.popleft().result() if coming else next(items, None)) is not None:
                while self.share > 1 and len(coming) < AHEAD:
                    coming.append(thread.submit(next, items, None))
                yield item


@cache
def shared(count: int) -> Cores:
    return Cores(count)
