"""Indexing again: unchanged, changed, moved, copied and vanished files."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import framegrep
from framegrep import Line, Transcript, VideoInfo
from support.library import found, states, texts

pytestmark = pytest.mark.usefixtures("either_catalogue")


def counts(batch):
    assert not batch.problems
    return {name: n for name in ("read", "known", "unchanged", "gone") if (n := getattr(batch, name))}


def test_an_unchanged_or_touched_file_is_not_read_again(library, film):
    video = film("a.mp4", "Ferry at noon")
    assert counts(library.index(video.parent)) == {"read": 1}
    assert counts(library.index([video, video.parent, str(video)])) == {"unchanged": 1}
    os.utime(video, (1, 1))
    assert counts(library.index(video)) == {"known": 1}
    assert found(library, "ferry") == [("a.mp4", "Ferry at noon")]


def test_a_changed_file_loses_its_old_lines_and_keeps_its_details(library, film):
    library.index(film("a.mp4", "Ferry at noon"), collection="news", title="Noon")
    assert counts(library.index(film("a.mp4", "Harbour closed"))) == {"read": 1}
    assert not found(library, "ferry")
    assert found(library, "harbour", collections="news") == [("a.mp4", "Harbour closed")]
    assert [video.title for video in library.videos] == ["Noon"]


@pytest.mark.parametrize("new_name", ["b.mp4", "../elsewhere.mp4"])
def test_a_moved_file_keeps_its_corrections(library, film, new_name):
    video = film("a.mp4", "Ferry at noon")
    library.index(video.parent)
    library.lines.correct(library.search("ferry")[0].line_id, text="Ferry at one")
    moved = video.rename((video.parent / new_name).resolve())
    assert library.index(moved.parent).read == 0
    assert found(library, "ferry") == [(moved.name, "Ferry at one")]
    assert [video.paths for video in library.videos] == [[str(moved)]]


def test_files_that_swap_names_are_not_read_again(library, film):
    library.index([film("a.mp4", "Ferry at noon"), film("b.mp4", "Harbour closed")])
    assert counts(library.index([film("b.mp4", "Ferry at noon"), film("a.mp4", "Harbour closed")])) == {
        "known": 2
    }
    assert found(library, "ferry") + found(library, "harbour") == [
        ("b.mp4", "Ferry at noon"),
        ("a.mp4", "Harbour closed"),
    ]


def test_copies_are_one_video_read_once(library, film):
    copies = [film(f"{name}/a.mp4", "Ferry at noon") for name in "xyz"]
    assert counts(library.index(copies)) == {"read": 1, "known": 2}
    assert len(found(library, "ferry")) == 1
    assert [video.paths for video in library.videos] == [list(map(str, copies))]
    for copy in copies:
        assert library.search_in(library.index(copy), "ferry").items[0].video.path == str(copy)

    assert library.videos.remove_path(copies[0]) == 1
    library.index(film("y/a.mp4", "Harbour closed"))
    assert library.search("ferry")[0].video.path == str(copies[2])
    assert library.search("harbour")[0].video.path == str(copies[1])


def test_a_deleted_file_leaves_and_may_come_back(library, film):
    gone, kept = film("a.mp4", "Ferry at noon"), film("b.mp4", "Harbour closed")
    library.index(kept.parent)
    gone.unlink()
    assert counts(library.index(kept.parent)) == {"unchanged": 1, "gone": 1}
    assert states(library) == {"b.mp4": "done"} and not found(library, "ferry")
    assert counts(library.index(film("c.mp4", "Ferry at noon"))) == {"known": 1}
    assert found(library, "ferry") == [("c.mp4", "Ferry at noon")]


def test_an_unmounted_drive_does_not_empty_the_library(library, film):
    drive = film("drive/2019/a.mp4", "Ferry at noon").parents[1]
    library.index(drive.parent)
    shutil.rmtree(drive / "2019")
    assert counts(library.index(drive.parent)) == {}
    drive.rmdir()
    assert library.index(drive).problems == [f"{drive}: no such file or directory"]
    assert found(library, "ferry")
    assert library.videos.remove_missing() == 1 and not found(library, "ferry")


def test_other_options_ask_for_a_new_reading(library, film):
    video = film("a.mp4", "Ferry at noon", "Harbour closed")
    library.index(video, end="0:01", lang="eng")
    assert not found(library, "harbour")
    assert counts(library.index(video, end=1, lang=["en"], threads=1)) == {"unchanged": 1}
    assert counts(library.index(video, keep_options=True)) == {"unchanged": 1}

    assert counts(library.index(video)) == {"read": 1}  # the rest of it, in the same language
    assert found(library, "harbour") and next(iter(library.videos)).options["lang"] == ["en"]
    assert counts(library.index(video)) == {"unchanged": 1}
    assert counts(library.index(video, lang="zh,en")) == {"read": 1}
    assert counts(library.index(video, again=True)) == {"read": 1}
    assert len(found(library, "ferry")) == 1


def test_a_bad_file_fails_alone_and_is_read_once_mended(library, film):
    folder = film("good.mp4", "Ferry at noon").parent
    (folder / "bad.mp4").write_bytes(b"")
    assert library.index(folder).problems == [f"{folder}/bad.mp4: the file is empty"]
    assert library.index(folder).problems == [f"{folder}/bad.mp4: the file is empty"]
    assert states(library) == {"bad.mp4": "failed", "good.mp4": "done"}
    film("bad.mp4", "Harbour closed")
    assert counts(library.index(folder)) == {"read": 1, "unchanged": 1}
    (folder / "good.mp4").write_text("spoilt")
    assert library.index(folder).problems and not found(library, "ferry")


def test_a_changed_sidecar_is_noticed_without_reading_again(library, film):
    video = film("a.mp4", "Ferry at noon")
    sidecar = video.with_suffix(".en.srt")
    library.index(video)
    for words in ("Gulls overhead", "Gulls ashore"):
        sidecar.write_text(f"1\n00:00:00,200 --> 00:00:00,900\n{words}\n")
        assert counts(library.index(video)) == {"known": 1}
        assert found(library, "gulls", source="sidecar") == [("a.mp4", words)]
    sidecar.write_text("not subtitles")
    library.index(video.parent)
    assert "a.en.srt" in next(iter(library.videos)).notes[0]
    assert not found(library, "gulls") and found(library, "ferry")
    sidecar.unlink()
    library.index(video.parent)
    assert not next(iter(library.videos)).notes


def test_a_stored_transcript_stands_for_a_reading(library, film):
    video = film("a.mp4", "Ferry at noon")
    job = library.store(video, Transcript(VideoInfo("gs://x", 1.4, 480, 270), [Line("From elsewhere", 0, 1)]))
    assert counts(library.index(video)) == {"unchanged": 1}
    assert texts(library, job.video_id) == ["From elsewhere"]


def test_several_runs_at_once_double_nothing(film):
    folder = film("a.mp4", "Ferry at noon").parent
    film("b.mp4", "Harbour closed")

    def run(_):
        with framegrep.Library() as library:
            assert not library.index(folder, threads=1).problems
            return found(library, "ferry") + found(library, "harbour")

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(run, range(3))) == 3 * [
            [("a.mp4", "Ferry at noon"), ("b.mp4", "Harbour closed")]
        ]
