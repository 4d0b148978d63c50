import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from framegrep_search.index import IndexRefused, IndexUnavailable, open_index
from support.index import Shelf, script, texts


@pytest.fixture
def path(tmp_path):
    return tmp_path / "index.db"


@pytest.fixture
def shelf(path):
    shelf = Shelf()
    open_index(path).replace(*shelf.put(1, script("the ferry", "渡轮")))
    return shelf


@pytest.mark.parametrize("rebuilt", [False, True])
def test_searching_goes_on_during_a_write(path, shelf, rebuilt):
    if rebuilt:
        open_index(path).rebuild(shelf)
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        writer.execute("DELETE FROM passages")
        assert texts(open_index(path), "ferry") == ["the ferry"]


def test_removing_leaves_no_term_behind(path, shelf):
    open_index(path).remove(1)
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE VIRTUAL TABLE temp.left_over USING fts5vocab(main, terms, row)")
        assert db.execute("SELECT * FROM left_over").fetchall() == []


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"not a database" * 100, "damaged"),
        (lambda data: data[:4096] + b"\xff" * (len(data) - 4096), "damaged"),
        (lambda data: data[:9000], "damaged"),
        (lambda data: data[:63] + b"\x63" + data[64:], "another version"),
    ],
)
def test_rebuilding_cures_a_spoilt_file(path, shelf, spoil, message):
    path.write_bytes(spoil(path.read_bytes()))
    index = open_index(path)
    with pytest.raises(IndexRefused, match=f"{message}.*reindex"):
        index.search("ferry")
    index.rebuild(shelf)
    assert texts(index, "ferry") == ["the ferry"]
    assert not path.with_name("index.db.new").exists()


def test_a_file_that_cannot_be_opened_is_named(tmp_path):
    with pytest.raises(IndexUnavailable, match="unmounted"):
        open_index(tmp_path / "unmounted" / "index.db").health()


def test_searching_loads_nothing_heavy(path, shelf):
    code = (
        "import sys, pathlib, framegrep_search.index as i;"
        "assert i.open_index(pathlib.Path(sys.argv[1])).search('fery').items;"
        "assert not {'numpy', 'opencc', 'urllib3', 'filelock'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, path], check=True)
