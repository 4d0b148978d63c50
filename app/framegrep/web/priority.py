"""Who gets the cores first: the pages, then what someone is waiting to see, then reading."""

import os
from contextlib import suppress

WAITED_FOR, READING = 5, 15  # niceness


def give_way(niceness: int) -> None:
    """Lower this process's priority. Threads that it has started already keep theirs."""
    with suppress(AttributeError, OSError):  # not every system can
        os.setpriority(os.PRIO_PROCESS, 0, max(niceness, os.getpriority(os.PRIO_PROCESS, 0)))
