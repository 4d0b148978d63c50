"""Keeping an index in step with its catalogue, on both engines."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support.index import ENGINES, Shelf, opened, script, texts


@pytest.fixture(params=ENGINES)
def index(request):
    with opened(request) as index:
        yield index


def test_a_new_index_is_empty_and_well(index):
    index.remove(1)
    assert texts(index, "anything") == index.out_of_step(Shelf()) == []
    assert index.health()


def test_replacing_repeating_and_removing(index):
    shelf = Shelf()
    old = shelf.put(1, script("old line", "old words", "old text"))
    index.replace(*old)
    index.replace(*shelf.put(2, script("other line")))
    new = shelf.put(1, script("new line"), path="/moved.mp4")
    for delivery in (new, new, old):  # twice, and then a late one
        index.replace(*delivery)
        assert (texts(index, "line"), texts(index, "old")) == (["other line", "new line"], [])
    assert index.search("new").items[0].video.path == "/moved.mp4"
    assert index.out_of_step(shelf) == []
    del shelf.entries[1]
    index.update(shelf, 1)
    assert texts(index, "line") == ["other line"]
    index.replace(*new)
    assert texts(index, "new") == ["new line"]


def test_sync_mends_every_difference(index):
    shelf = Shelf()
    for number in (1, 2, 3, 4):
        shelf.put(number, script(f"first {number}"), revision=5)
    assert index.sync(shelf) == 4
    del shelf.entries[1]
    shelf.put(2, script("later 2"))
    shelf.put(3, script("restored 3"), revision=2)
    shelf.put(5, [])
    assert index.out_of_step(shelf) == [1, 2, 3, 5]
    assert (index.sync(shelf), index.out_of_step(shelf)) == (4, [])
    assert [texts(index, str(n)) for n in (1, 2, 3, 4)] == [[], ["later 2"], ["restored 3"], ["first 4"]]


def test_writers_side_by_side_on_a_new_index(index):
    shelf = Shelf()
    entries = [shelf.put(1 + i % 2, script(f"take {i}", f"take {i} again")) for i in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda entry: index.replace(*entry), entries))
    assert texts(index, "take") == ["take 5", "take 5 again", "take 4", "take 4 again"]
    assert index.out_of_step(shelf) == []


def test_rebuilding_has_no_gap_and_loses_nothing_written_meanwhile(index):
    class Busy(Shelf):
        def entry(self, number):
            entry = super().entry(number)
            if number == 1 and 4 not in self.entries:  # the build has read every video by now
                index.replace(*self.put(4, script("film added")))
                index.replace(*self.put(3, script("film changed")))
                del self.entries[2]
                index.remove(2)
            return entry

    shelf = Busy()
    for number in (1, 2, 3):
        index.replace(*shelf.put(number, script(f"film {number}")))
    with ThreadPoolExecutor(1) as pool:
        rebuilding, seen = pool.submit(index.rebuild, shelf), []
        while not rebuilding.done():
            seen.append(texts(index, "film"))
        rebuilding.result()
    assert all("film 1" in found for found in seen)
    added = ["film added" in found for found in seen]
    assert added == sorted(added)
    assert texts(index, "flim") == ["film added", "film changed", "film 1"]


def test_a_failed_rebuild_leaves_the_index_and_the_next_one_works(index):
    class Broken(Shelf):
        def entry(self, number):
            raise KeyboardInterrupt

    shelf, broken = Shelf(), Broken()
    index.replace(*broken.put(1, script("before")))
    with pytest.raises(KeyboardInterrupt):
        index.rebuild(broken)
    assert texts(index, "before") == ["before"]
    shelf.put(1, script("after"))
    assert index.rebuild(shelf) == 1
    assert (texts(index, "before"), texts(index, "after")) == ([], ["after"])
