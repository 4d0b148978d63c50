"""Backing up and restoring."""

import shutil
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

import framegrep
from framegrep.errors import BadInput
from framegrep.upkeep.backup import backup, restore
from support.library import found, states


def fill(library, film):
    """A corrected video of the user's own, and an upload."""
    library.index(
        film("a.mp4", "Harbour"), title="Arrival", collection="news", metadata={"year": 1999}, threads=1
    )
    [video] = library.videos
    library.lines.correct(library.lines.of(video.id)[0].id, text="Harbour master")
    with library.uploads.receive("渡轮.mp4") as upload:
        upload.write(film("b.mp4", "Lighthouse").read_bytes())
        upload.finish()
    library.index(next(library.uploads.folder.glob("*/*.mp4")), threads=1)


@pytest.mark.parametrize("route", ["sqlite to sqlite", "sqlite to postgres", "postgres to sqlite"])
def test_a_restored_library_is_the_same(request, tmp_path, film, route):
    old, new = (request.getfixturevalue(kind) if kind == "postgres" else "" for kind in route.split(" to "))
    with framegrep.Library(tmp_path / "old", database=old) as library:
        fill(library, film)
        assert backup(library, tmp_path / "saved.zip") == (2, [], None)
    shutil.rmtree(tmp_path / "old")

    with framegrep.Library(tmp_path / "new", database=new) as library:
        assert restore(library, tmp_path / "saved.zip") == (2, [], None)
        assert found(library, "master") + found(library, "lighthouse") == [
            ("a.mp4", "Harbour master"),
            ("渡轮.mp4", "Lighthouse"),
        ]
        own, uploaded = library.videos
        assert (own.title, own.collection, own.metadata) == ("Arrival", "news", {"year": 1999})
        with library.videos.open(uploaded.id) as path:
            assert path.read_bytes() == (tmp_path / "films/b.mp4").read_bytes()
        assert all(check.ok for check in library.health(thorough=True))
        batch = library.index([tmp_path / "films/a.mp4", film("c.mp4", "Tide")], threads=1)
        assert (batch.unchanged, batch.read) == (1, 1)


def test_the_commands_lose_nothing(cli, library, film, tmp_path):
    fill(library, film)
    saved, notes = tmp_path / "saved.zip", tmp_path / "notes.txt"
    cli("backup", saved)
    assert saved.stat().st_mode & 0o077 == 0
    assert "--replace" in cli("backup", saved, status=2).stderr
    notes.write_text("mine")
    assert "not a framegrep backup" in cli("backup", notes, "--replace", status=2).stderr

    with library.uploads.receive("later.mp4") as upload:
        upload.write(film("c.mp4", "Tide").read_bytes())
        later = upload.finish().video
    assert "not empty" in cli("restore", saved, status=2).stderr
    assert "before-restore" in cli("restore", saved, "--replace").stderr
    assert states(library).keys() == {"a.mp4", "渡轮.mp4"}

    restore(library, next(library.folder.glob("before-restore-*.zip")), replace=True)
    with library.videos.open(later.id) as path:
        assert path.read_bytes() == (tmp_path / "films/c.mp4").read_bytes()


def test_a_bad_backup_changes_nothing(library, film, tmp_path):
    fill(library, film)
    backup(library, tmp_path / "saved.zip")
    data = (tmp_path / "saved.zip").read_bytes()
    (tmp_path / "cut.zip").write_bytes(data[:-500])
    rot = bytes(byte ^ 0xFF for byte in data[500:520])  # within the catalogue, which comes first
    (tmp_path / "flipped.zip").write_bytes(data[:500] + rot + data[520:])
    with ZipFile(tmp_path / "saved.zip") as archive:
        archive.extract("catalogue.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "catalogue.db")) as db, db:
        db.execute("INSERT INTO files (location, video_id) VALUES (?, 1)", [b"uploads/../../a.mp4"])
    with ZipFile(tmp_path / "astray.zip", "w") as archive:
        archive.write(tmp_path / "catalogue.db", "catalogue.db")

    with framegrep.Library(tmp_path / "new") as empty:
        before = sorted(empty.folder.iterdir())
        for name, cause in ("cut", "cut off"), ("flipped", "damaged"), ("astray", "outside the library"):
            with pytest.raises(BadInput, match=cause):
                restore(empty, tmp_path / f"{name}.zip")
        assert (states(empty), sorted(empty.folder.iterdir())) == ({}, before)


def test_a_mistyped_library_does_not_replace_a_backup(library, film, tmp_path):
    library.add(film("a.mp4"))
    backup(library, saved := tmp_path / "saved.zip")
    before = saved.read_bytes()
    with framegrep.Library(tmp_path / "mistyped") as empty, pytest.raises(BadInput, match="never held"):
        backup(empty, saved, replace=True)
    assert saved.read_bytes() == before
    assert backup(library, saved, replace=True).videos == 1


def test_an_upload_whose_long_name_was_cut_at_a_dot_is_backed_up(library, film, tmp_path):
    name = f".{'a' * 195}.mp4"
    with library.uploads.receive(f"long{name}") as upload:
        upload.write(film("a.mp4").read_bytes())
        assert upload.finish().video.name == name
    backup(library, tmp_path / "saved.zip")
    with framegrep.Library(tmp_path / "new") as copy:
        assert restore(copy, tmp_path / "saved.zip") == (1, [], None)
