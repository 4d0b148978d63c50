"""Works through the queue in this process, with one thread for each core."""

import logging
import threading
from collections.abc import Collection
from typing import TYPE_CHECKING, Self

from framegrep.jobs.worker import Worker
from framegrep_indexer.options import ReadOptions
from framegrep_search.errors import FramegrepError

if TYPE_CHECKING:
    from framegrep.library import Library

log = logging.getLogger("framegrep")

IDLE_SECONDS = 1.0  # between looks for work that another process queued


class Runner:
    """A context manager. Leaving it hands unfinished tasks back to the queue."""

    def __init__(
        self, library: "Library", threads: int | None = None, only: Collection[int] | None = None
    ) -> None:
        self.library, self.only = library, only  # `only` limits it to some jobs, and may be set anew
        self.cores = ReadOptions(threads=threads).cores
        self.trouble: Exception | None = None  # with the catalogue, since the last task that went well
        self._draining = False
        self._worker = Worker(library, threads)
        self._threads = [threading.Thread(target=self._run, daemon=True) for _ in range(self.cores)]

    def __enter__(self) -> Self:
        self.library.runners.append(self)
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.stopping.set()
        self.library.changes.notify()
        for thread in self._threads:
            thread.join()
        self.library.runners.remove(self)
        self._worker.close()

    @property
    def stuck(self) -> bool:
        """Whether a reading hung. Its thread lives as long as the process does."""
        return self._worker.stuck

    def drain(self) -> None:
        """Send the messages that are due, and take no more work."""
        self.only, self._draining = [], True
        self.library.changes.notify()
        for thread in self._threads:
            thread.join()

    def _run(self) -> None:
        changes = self.library.changes
        while True:
            seen, last = changes.count, self._draining
            if self._worker.stopping.is_set():
                return
            if self._turn():
                changes.notify()
            elif last:
                return
            else:
                changes.wait(seen, IDLE_SECONDS)

    def _turn(self) -> bool:
        try:
            self._worker.tend(forgiving=self.only is not None)
            worked = self._worker.work(self.only)
        except Exception as error:  # a server's runner must outlive a full disk or a lost connection
            if self.only is None and str(error) != str(self.trouble):
                log.error("%s", error, exc_info=not isinstance(error, FramegrepError))
            self.trouble = error
            return False
        self.trouble = None
        return worked
