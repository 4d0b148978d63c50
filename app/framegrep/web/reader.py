"""Reads the queue in a child process, so that reading neither slows the pages nor crashes the server."""

import logging
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Self

from framegrep.library import Library

log = logging.getLogger("framegrep")

NICENESS = 15
LOOK_SECONDS = 1.0  # between looks at whether the child still lives
STOP_SECONDS = 8.0


class Reader:
    """A context manager. Each byte sent to the child says that there is work; the end of them, to stop."""

    def __init__(self, library: Library, threads: int | None) -> None:
        self._changes, self._orders = library.changes, pickle.dumps((library.settings, threads))
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_running, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._changes.notify()
        self._thread.join()

    def _keep_running(self) -> None:
        command = [sys.executable, "-m", __name__]
        while not self._stopping.is_set():
            # In its own group, Ctrl-C does not reach it in the middle of a step.
            child = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, process_group=0)
            with suppress(OSError):  # it has died
                self._feed(child)
            with suppress(subprocess.TimeoutExpired):
                child.wait(STOP_SECONDS)
            child.kill()
            if not self._stopping.wait(LOOK_SECONDS):
                log.warning("the reading process ended with status %d; starting another", child.wait())

    def _feed(self, child: "subprocess.Popen[bytes]") -> None:
        assert child.stdin
        with child.stdin as pipe:
            pipe.write(self._orders)
            seen = self._changes.count
            while child.poll() is None and not self._stopping.is_set():
                self._changes.wait(seen, LOOK_SECONDS)
                if seen != (seen := self._changes.count):
                    pipe.write(b".")


def give_way(niceness: int) -> None:
    """Lower this process's priority. Threads that it has started already keep theirs."""
    with suppress(AttributeError, OSError):  # not on Windows, or it is lower already
        os.setpriority(os.PRIO_PROCESS, 0, max(niceness, os.getpriority(os.PRIO_PROCESS, 0)))


def main() -> None:
    give_way(NICENESS)
    logging.basicConfig(format="framegrep: %(message)s")
    settings, threads = pickle.load(sys.stdin.buffer)
    with Library(settings) as library, library.runner(threads):
        while sys.stdin.buffer.read(1):
            library.changes.notify()


if __name__ == "__main__":
    main()
