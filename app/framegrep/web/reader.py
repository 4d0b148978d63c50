"""Reads the queue in a child process, so that reading neither slows the pages nor crashes the server."""

import logging
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Self

from framegrep.library import Library
from framegrep.library.records import Check
from framegrep.web.priority import READING, give_way

log = logging.getLogger("framegrep")

LOOK_SECONDS = 1.0  # between looks at whether the child still lives
STOP_SECONDS = 8.0
STEADY_SECONDS = 60.0  # for which a death counts as trouble


class Reader:
    """A context manager. Each byte sent to the child makes it look for work; the end of them stops it."""

    def __init__(self, library: Library, threads: int | None) -> None:
        self._changes, self._orders = library.changes, pickle.dumps((library.settings, threads))
        self._stopping = threading.Event()
        self._died = -math.inf
        self._thread = threading.Thread(target=self._keep_running, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._changes.notify()
        self._thread.join()

    def check(self) -> Check:
        if time.monotonic() - self._died < STEADY_SECONDS:
            return Check(
                "workers", False, "the reading process died a moment ago, and another took its place"
            )
        return Check("workers", True, "this server reads the videos itself, in a process of its own")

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
                self._died = time.monotonic()
                log.warning("the reading process ended with status %d; starting another", child.wait())

    def _feed(self, child: "subprocess.Popen[bytes]") -> None:
        assert child.stdin
        with child.stdin as pipe:
            pipe.write(self._orders)
            while child.poll() is None and not self._stopping.is_set():
                seen = self._changes.count
                pipe.write(b".")
                self._changes.wait(seen, LOOK_SECONDS)


def main() -> None:
    give_way(READING)
    logging.basicConfig(format="framegrep: %(message)s")
    settings, threads = pickle.load(sys.stdin.buffer)
    with Library(settings) as library, library.runner(threads) as runner:
        while sys.stdin.buffer.read(1) and not runner.stuck:
            library.changes.notify()
    os._exit(runner.stuck)  # the only way to end a thread that hangs


if __name__ == "__main__":
    main()
