"""Who gets the cores first: the pages, then what someone is waiting to see, then reading."""

import os
from contextlib import suppress

WAITED_FOR, READING = 4, 10  # niceness, above the server's


def give_way(niceness: int) -> None:
    """Take a lower priority than the parent process. Threads already started keep theirs."""
    with suppress(AttributeError, OSError):  # not every system can
        os.setpriority(os.PRIO_PROCESS, 0, os.getpriority(os.PRIO_PROCESS, os.getppid()) + niceness)
