"""Takes one task at a time and sees it through. The local runner and Celery both call `Worker.work`."""

import logging
import os
import secrets
import socket
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from framegrep.errors import NotFound, Unavailable
from framegrep.jobs import leases, steps, webhook
from framegrep.jobs.leases import LeaseLost
from framegrep.jobs.steps import Attempt
from framegrep.reading import reason_for
from framegrep.sources.locations import shown
from framegrep_indexer.errors import BadOption, BadVideo

if TYPE_CHECKING:
    from framegrep.library import Library

log = logging.getLogger("framegrep")

BEAT_SECONDS = 1.0
GRACE_SECONDS = 5.0  # for a step to notice that it should stop

Step = Callable[[Attempt], None]


class Worker:
    """One for each process; any number of threads may call `work`."""

    def __init__(self, library: "Library", threads: int | None = None) -> None:
        self.library, self.settings, self.threads = library, library.settings, threads
        self.name = f"{socket.gethostname()}@{os.getpid()}-{secrets.token_hex(3)}"
        self.steps: dict[str, Step] = {
            "open": steps.open_video,
            "read": steps.read_span,
            "join": steps.join_spans,
        }
        if self.settings.webhook:
            self.steps["webhook"] = _call_webhook
        self.stopping = threading.Event()
        self._tend_at = 0.0
        self.stuck = False  # whether a thread was left behind in a step that hangs
        self.on_beat: Callable[[bool], None] = lambda running: None
        # The system frees this lock when the process dies, so its neighbours need not wait for its leases.
        self._locks = library.folder / "running"
        self._lock = FileLock(self._locks / self.name, thread_local=False)
        self._lock.acquire()

    def work(self, only: Collection[int] | None = None) -> bool:
        """Do the next task, and say whether there was one."""
        with self.library.database.write() as db:
            task = leases.claim(db, self.name, self.settings.lease_seconds, self.steps.keys(), only)
        if task:
            self._supervise(Attempt(self.library, task, self.threads))
            if task.step in ("open", "join") and self.library.searcher.waiting():
                self.library.searcher.catch_up()
        return task is not None

    def tend(self, forgiving: bool = False) -> None:
        """Take back the tasks of dead workers, and index the results that have been waiting.

        A command that the user runs again is `forgiving`: it was more likely killed than crashed.
        """
        if time.monotonic() < self._tend_at:
            return
        self._tend_at = time.monotonic() + BEAT_SECONDS
        dead = [lock for lock in self._locks.glob(f"{socket.gethostname()}@*") if _is_free(str(lock))]
        with self.library.database.write() as db:
            names = [lock.name for lock in dead]
            for location in leases.forgive(db, self.settings, names) if forgiving else ():
                log.warning("%s: several runs ended while reading it, so it now goes last", shown(location))
            leases.reap(db, self.settings, names)
        for lock in dead:
            lock.unlink(missing_ok=True)
        self.library.searcher.catch_up()

    def close(self) -> None:
        self._lock.release()
        (self._locks / self.name).unlink(missing_ok=True)

    def _supervise(self, attempt: Attempt) -> None:
        """The step runs in its own thread, so that this one can renew the lease, or walk away from a hang."""
        thread = threading.Thread(target=self._perform, args=[attempt], name="step", daemon=True)
        self.on_beat(True)
        thread.start()
        try:
            while True:
                thread.join(min(BEAT_SECONDS, self.settings.lease_seconds / 4))
                if not thread.is_alive() or not self._beat(attempt):
                    break
        finally:
            attempt.stopped = True
            thread.join(GRACE_SECONDS)
            self.on_beat(False)
            self.stuck |= thread.is_alive()

    def _beat(self, attempt: Attempt) -> bool:
        """Whether to go on."""
        self.on_beat(True)
        task, stall = attempt.task, self.settings.stall_seconds
        if self.stopping.is_set():
            with self.library.database.write() as db:
                leases.give_back(db, task)
            return False
        if time.monotonic() - attempt.last_sign > stall:
            self._fail(attempt, f"reading hung: no progress in {stall:g} s")
            return False
        with suppress(Unavailable), self.library.database.connect() as db:  # it may be back in time
            return leases.renew(db, task, self.settings.lease_seconds, attempt.progress)
        return True

    def _perform(self, attempt: Attempt) -> None:
        try:
            self.steps[attempt.task.step](attempt)
        except (LeaseLost, NotFound):
            pass
        except Exception as error:
            log.debug("task %d failed", attempt.task.id, exc_info=True)
            with suppress(Unavailable):  # then the lease runs out instead
                self._fail(attempt, shown(reason_for(error)), final=isinstance(error, BadVideo | BadOption))

    def _fail(self, attempt: Attempt, reason: str, final: bool = False) -> None:
        task = attempt.task
        if task.job_id:
            log.info("job %d, attempt %d to %s: %s", task.job_id, task.attempts, task.step, reason)
        else:  # nothing else will tell of it
            log.warning("%s (attempt %d of %d)", reason, task.attempts, leases.MESSAGE_ATTEMPTS)
        with self.library.database.write() as db:
            leases.fail(db, task, self.settings, reason, final)


def _call_webhook(attempt: Attempt) -> None:
    settings = attempt.library.settings
    webhook.send(settings.webhook, settings.webhook_secret, attempt.task.data)
    with attempt.finishing():
        pass


def _is_free(lock: str) -> bool:
    try:
        with FileLock(lock, blocking=False):
            return True
    except (Timeout, OSError):
        return False
