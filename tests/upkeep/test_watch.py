"""Following folders."""

import shutil
import signal

import pytest

from framegrep.errors import BadInput
from framegrep.library.records import Batch
from framegrep.upkeep.watch import Watcher
from support.library import found, states, until


class Watching:
    """A watcher whose clock moves only when told."""

    def __init__(self, library, folder):
        self.library, self.now = library, 0
        self.watcher = Watcher(library, [str(folder)], 5, lambda: self.now, threads=1)

    def after(self, seconds):
        self.now += seconds
        problems = self.watcher.look()
        self.library.wait(Batch(jobs=[job.id for job in self.library.jobs.page().items]), threads=1)
        return problems

    def settled(self):
        return self.after(0) + self.after(5)


def test_a_file_is_taken_once_it_stops_growing(library, film):
    path = film("a.mp4", "Harbour")
    data = path.read_bytes()
    watching = Watching(library, path.parent)
    for size in 100, 2000, len(data):
        path.write_bytes(data[:size])
        watching.after(4)
        watching.after(4)
        assert states(library) == {}
    watching.after(1)
    assert found(library, "harbour") == [("a.mp4", "Harbour")]
    assert [job.state for job in watching.watcher.ended()] == ["done"]
    assert list(watching.watcher.ended()) == []


def test_moves_changes_sidecars_and_deletions(library, film):
    path = film("a.mp4", "Harbour")
    watching = Watching(library, path.parent)
    watching.settled()
    [video] = library.videos
    library.lines.correct(library.lines.of(video.id)[0].id, text="Harbour master")

    (path.parent / "new").mkdir()
    path = path.rename(path.parent / "new/b.mp4")
    path.with_suffix(".srt").write_text("1\n00:00:00,100 --> 00:00:00,900\nAhoy\n")
    watching.settled()
    assert found(library, "master") + found(library, "ahoy") == [
        ("b.mp4", "Harbour master"),
        ("b.mp4", "Ahoy"),
    ]
    assert not library.jobs.page().items[0].was_read

    film("new/b.mp4", "Lighthouse")
    watching.settled()
    assert (found(library, "harbour"), found(library, "lighthouse")) == ([], [("b.mp4", "Lighthouse")])

    shutil.rmtree(path.parent)
    watching.after(0)
    assert (states(library), found(library, "lighthouse")) == ({}, [])


@pytest.mark.parametrize("mount_point_stays", [True, False])
def test_an_unmounted_drive_does_not_empty_the_library(library, film, tmp_path, mount_point_stays):
    drive = film("deep/a.mp4", "Harbour").parent.parent
    watching = Watching(library, drive)
    watching.settled()
    drive.rename(tmp_path / "elsewhere")
    if mount_point_stays:
        drive.mkdir()
        Watching(library, drive).settled()
    assert len(watching.settled() + watching.settled()) == (0 if mount_point_stays else 1)
    assert found(library, "harbour") == [("a.mp4", "Harbour")]

    (tmp_path / "elsewhere").replace(drive)
    film("b.mp4", "Lighthouse")
    watching.settled()
    assert states(library) == {"a.mp4": "done", "b.mp4": "done"}


def test_what_was_deleted_between_runs_is_let_go_and_a_bad_file_is_tried_once(library, film):
    path = film("a.mp4", "Harbour")
    library.index(path, threads=1)
    path.unlink()
    path.with_name("bad.mp4").write_text("not a video")
    watching = Watching(library, path.parent)
    watching.settled()
    assert states(library) == {"bad.mp4": "failed"}
    assert len(list(watching.watcher.ended())) == 1
    watching.settled()
    assert list(watching.watcher.ended()) == []


def test_only_a_folder_can_be_watched(library, tmp_path):
    with pytest.raises(BadInput, match="not a folder"):
        Watcher(library, [str(tmp_path / "typo")], 5)


def test_the_command_reads_until_it_is_stopped(cli, library, film):
    folder = film("a.mp4", "Harbour").parent
    process = cli.start("watch", folder, "--settle", 0.2, "--collection", "inbox", "--threads", 1)
    until(lambda: found(library, "harbour", collections="inbox"))
    (folder / "bad.mp4").write_text("not a video")
    until(lambda: "bad.mp4: not a video" in process.log.read_text())
    process.send_signal(signal.SIGTERM)
    assert process.wait(60) == 130
    assert "Traceback" not in process.log.read_text()
