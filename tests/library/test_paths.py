"""Awkward names and untidy folders."""

import os

import pytest

from framegrep.sources.locations import is_upload, shown
from framegrep.sources.scan import Scan
from support.library import found

NAMES = ["with space.mp4", 'it\'s "so".mp4', "12:30.mp4", "100%_%d.mp4", "渡轮.mp4", "LOUD.MP4", "-dash.mp4"]
NAMES += ["http:a.mp4", "what?#.mp4", "new\nline.mp4", os.fsdecode(b"caf\xe9.mp4"), "[x].mkv"]


@pytest.mark.usefixtures("either_catalogue")
def test_any_name_is_indexed_found_and_removed(library, film):
    paths = [film(f"{name}.d/{name}", "Ferry at noon") for name in NAMES]
    batch = library.index(paths[0].parents[1])
    assert (batch.problems, batch.read, batch.known) == ([], 1, len(NAMES) - 1)
    assert library.index(paths).unchanged == len(NAMES)
    for path in paths:
        assert found(library, "ferry")
        assert library.search_in(library.index(path), "ferry").items[0].video.path == shown(str(path))
        assert library.videos.remove_path(path.parent) == 1
    assert not list(library.videos) and all(path.exists() for path in paths)


def test_removing_a_folder_spares_its_namesakes(library, film):
    library.add([film(f"{folder}/a.mp4") for folder in ("news", "news2", "news.old", "new_")])
    assert library.videos.remove_path(film("news/a.mp4").parent) == 1
    assert len(list(library.videos)) == 3


def test_clutter_loops_and_broken_links(film):
    folder = film("a.mp4").parent
    for name in ("._a.mp4", ".hidden/b.mp4", "@eaDir/a.mp4/c.mp4", "$RECYCLE.BIN/d.mp4", "e.mp4.part", "mp4"):
        film(name)
    film("real.mp4/inside.mov")
    (folder / "code.ts").write_text("export const a = 1")
    (folder / "loop").symlink_to(folder)
    (folder / "a-link").symlink_to(folder / "real.mp4")
    (folder / "self.mp4").symlink_to(folder / "self.mp4")
    (folder / "nowhere.mp4").symlink_to("gone")
    (folder / "nowhere").symlink_to("gone")
    os.mkfifo(folder / "pipe.mp4")
    scan = Scan([folder])
    assert list(scan.found) == [f"{folder}/a.mp4", f"{folder}/real.mp4/inside.mov"]
    assert [problem.split(":")[0] for problem in scan.problems] == [
        f"{folder}/nowhere.mp4",
        f"{folder}/self.mp4",
    ]
    assert Scan([folder / "pipe.mp4"]).problems == [f"{folder}/pipe.mp4: not a regular file"]
    assert list(Scan([folder / "e.mp4.part"]).found) == [f"{folder}/e.mp4.part"]


def test_an_unreadable_folder_gets_one_line(film, monkeypatch):
    locked, readable = film("locked/a.mp4").parent, film("open/b.mp4")
    scandir = os.scandir

    def refusing(path):  # root may read anything, so modes cannot show this
        if path == str(locked):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    scan = Scan([locked.parent])
    assert (list(scan.found), scan.problems) == ([str(readable)], [f"{locked}: permission denied"])


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ("https://me:p@ss@host/a.mp4?Signature=abc", "https://host/a.mp4?…"),
        ("postgresql://me:secret@db/name", "postgresql://db/name"),
        ("postgresql://me:a/b?c@db:5432/name", "postgresql://db:5432/name"),
        ("http://host:8080/me@home.mp4", "http://host:8080/me@home.mp4"),
        ("/films/me@home/what?.mp4", "/films/me@home/what?.mp4"),
        (os.fsdecode(b"/caf\xe9.mp4"), "/caf\\xe9.mp4"),
    ],
)
def test_what_is_shown_holds_no_secret(location, expected):
    assert shown(location) == expected


@pytest.mark.parametrize("name", ["", ".", "..", "../a.mp4", "b/a.mp4", "..\\a.mp4"])
def test_an_upload_is_a_file_in_its_own_folder(name):
    assert is_upload("uploads/0123456789abcdef/a.mp4") and not is_upload("uploads/2019/a.mp4")
    assert not is_upload(f"uploads/0123456789abcdef/{name}")
