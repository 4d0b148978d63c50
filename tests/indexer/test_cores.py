"""Work goes to other threads only while a core is spare, and comes back in order either way."""

import threading
from contextlib import closing, contextmanager

import pytest

from framegrep_indexer.cores import Cores


@contextmanager
def another_reader(cores):
    began, done = threading.Event(), threading.Event()

    def read():
        with cores.taken():
            began.set()
            done.wait()

    thread = threading.Thread(target=read)
    thread.start()
    began.wait()
    try:
        yield
    finally:
        done.set()
        thread.join()


def stamped(number):
    return number, threading.get_ident()


def where(made):
    numbers, threads = zip(*made, strict=True)
    assert list(numbers) == sorted(set(numbers))
    return ["here" if thread == threading.get_ident() else "away" for thread in threads]


def test_map_stays_in_its_thread_while_every_core_is_taken():
    cores = Cores(2)
    with cores.taken():
        with another_reader(cores):
            assert where(cores.map(stamped, range(3))) == ["here"] * 3
        assert where(cores.map(stamped, range(3))) == ["away"] * 3


def test_looking_ahead_starts_and_stops_as_cores_come_and_go():
    cores = Cores(2)
    with cores.taken():
        items = cores.ahead(map(stamped, range(10)))
        made = [next(items) for _ in range(2)]
        with another_reader(cores):
            made += [next(items) for _ in range(4)]
        made += items
    assert where(made) == ["here"] + ["away"] * 3 + ["here"] * 3 + ["away"] * 3


def test_an_error_ahead_is_raised_in_its_turn():
    with closing(Cores(2).ahead(1 / n for n in (1, 2, 0))) as items:
        assert [next(items), next(items)] == [1, 0.5]
        with pytest.raises(ZeroDivisionError):
            next(items)
