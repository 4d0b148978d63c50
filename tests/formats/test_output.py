"""Where output goes, and what it may replace."""

import json
import os
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from framegrep import formats
from framegrep.formats import files
from framegrep.formats.exporter import Exporter
from framegrep.formats.naming import stems
from framegrep_search.errors import FramegrepError
from support.transcripts import NEWS, VIDEO
from support.video import Caption


@pytest.fixture(params=["attributes", "no attributes"])
def export(request, tmp_path, monkeypatch):
    """Exports the same transcript for some paths, and gives what was said."""
    if request.param == "no attributes":
        monkeypatch.delattr(os, "getxattr")
        monkeypatch.delattr(os, "setxattr")
    monkeypatch.chdir(tmp_path)

    def run(*videos, name="json", transcript=NEWS, **options):
        said = []
        exporter = Exporter(formats.load(name), said.append, **({"folder": tmp_path / "out"} | options))
        for video in exporter.begin(videos):
            exporter.save(replace(transcript, video=replace(VIDEO, path=video, checksum="same")))
        return exporter.failed, " ".join(map(str, said))

    return run


def written(folder):
    return {path.name: json.loads(path.read_text())["video"]["path"] for path in folder.glob("*.json")}


def touch(*paths):
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.touch()


def test_its_own_output_is_replaced(export, tmp_path):
    export("news.mp4")
    assert export("./news.mp4", transcript=replace(NEWS, lines=[])) == (False, "")
    assert json.loads((tmp_path / "out/news.json").read_text())["lines"] == []
    assert [path.name for path in (tmp_path / "out").iterdir() if path.is_file()] == ["news.json"]


@pytest.mark.parametrize(
    ("typed", "chosen", "advice"),
    [
        ("out.srt", "json", "--format srt > out.srt"),
        ("subs/My Film.VTT", "json", "--format vtt > 'subs/My Film.VTT'"),
        ("out.vtt", "chapters", "--format chapters > out.vtt"),
        ("out.xml", "json", "--format mpeg7 > out.xml"),
    ],
)
def test_a_files_name_is_not_made_a_folder(export, typed, chosen, advice):
    with pytest.raises(FramegrepError, match=advice):
        export("news.mp4", name=chosen, folder=Path(typed))
    assert not Path(Path(typed).parts[0]).exists()


@pytest.mark.parametrize("typed", ["srt", "take.2", "made.srt"])
def test_other_folders_may_have_any_name(export, typed):
    Path("made.srt").mkdir()
    export("news.mp4", folder=Path(typed))
    assert list(written(Path(typed))) == ["news.json"]


@pytest.mark.parametrize("how", ["made", "edited", "linked"])
def test_someone_elses_file_is_left_alone(export, tmp_path, how):
    export("other.mp4" if how != "edited" else "news.mp4")
    path = tmp_path / "out/news.json"
    if how == "linked":
        path.symlink_to("other.json")
    else:
        path.write_text("mine")
    before = path.read_text()
    failed, said = export("news.mp4", "third.mp4")
    assert failed and "news.json: left alone" in said
    assert path.read_text() == before
    assert (tmp_path / "out/third.json").exists()


def test_videos_with_one_stem(export, tmp_path):
    export("a/x.mp4", "b/x.mp4", "y.mp4", "y.MKV", "z.mp4", "./z.mp4")
    assert written(tmp_path / "out") == {
        "a-x.json": "a/x.mp4",
        "b-x.json": "b/x.mp4",
        "y.mp4.json": "y.mp4",
        "y.MKV.json": "y.MKV",
        "z.json": "./z.mp4",
    }


def test_one_stem_in_separate_runs_and_a_video_that_moved(export, tmp_path):
    touch(tmp_path / "a/x.mp4", tmp_path / "b/x.mp4")
    for _ in range(2):
        assert export("a/x.mp4") == (False, "")
        assert "written as" in export("b/x.mp4")[1]
    assert written(tmp_path / "out") == {"x.json": "a/x.mp4", "x.mp4.json": "b/x.mp4"}
    (tmp_path / "a").rename(tmp_path / "c")
    export("c/x.mp4")
    assert written(tmp_path / "out") == {"x.json": "c/x.mp4", "x.mp4.json": "b/x.mp4"}


@settings(derandomize=True, deadline=None)
@given(
    st.sets(
        st.lists(
            st.sampled_from(["a", "A", "a-a", "a.mp4", "a.mp4.mp4", "é", "e\u0301", "渡" * 84]),
            min_size=1,
            max_size=3,
        ).map("/".join),
        max_size=6,
    )
)
def test_stems_never_clash(paths):
    chosen = [names[0] for names in stems(paths).values()]
    assert len({unicodedata.normalize("NFC", name).casefold() for name in chosen}) == len(paths)
    assert all(len(name.encode()) < 235 and "/" not in name for name in chosen)


def test_sidecars_for_each_language_beside_someone_elses(export, tmp_path):
    touch(tmp_path / "film.mkv", tmp_path / "film.mp4")
    (tmp_path / "film.en.srt").write_text("mine")
    failed, said = export("film.mkv", name="srt", folder=None, sidecars=True)
    assert failed and "film.en.srt" in said
    assert (tmp_path / "film.en.srt").read_text() == "mine"
    assert (tmp_path / "film.zh.srt").read_text() == (
        "1\n00:00:01,540 --> 00:00:03,500\n渡轮五点出发\n\n2\n00:00:40,500 --> 00:00:42,500\n小心空隙\n\n"
    )
    assert "another video" in export("film.mp4", name="srt", folder=None, sidecars=True, track="zh")[1]


def test_an_empty_file_is_explained(export, tmp_path):
    assert "--role all" in export("a.mp4", name="srt", transcript=replace(NEWS, lines=NEWS.lines[:1]))[1]
    assert "no ko track, only en, zh" in export("a.mp4", name="srt", track="ko")[1]


def test_a_public_address(export, tmp_path):
    export("a/my film.mp4", base_url="https://example.org/v/")
    assert written(tmp_path / "out") == {"my film.json": "https://example.org/v/my%20film.mp4"}
    export("a/my film.mp4", name="iiif", base_url="https://example.org/v")
    assert json.loads((tmp_path / "out/my film.iiif.json").read_text())["label"] == {"none": ["my film.mp4"]}


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(FramegrepError, match="No space"), files.whole(tmp_path / "a") as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_extract_goes_on_past_bad_videos_and_touches_no_library(cli, film, tmp_path):
    names = ["-a 'b\": 100%d 渡轮.MP4", "blank.mp4", "gone.mp4", "notes.mp4"]
    folder = film(names[0], "Hello there").parent
    film(names[1])
    (folder / names[3]).write_text("not a video")
    done = cli("extract", "-o", tmp_path / "out", "--threads", 1, "--", *names[::-1], status=2, cwd=folder)
    assert done.stdout == ""
    assert done.stderr.splitlines() == [
        "framegrep: notes.mp4: not a video, or too damaged to open",
        "framegrep: gone.mp4: no such file or directory",
        "framegrep: blank.mp4: no text found",
    ]
    assert sorted(written(tmp_path / "out").values()) == [f"./{names[0]}", names[1]]
    assert os.listdir(os.environ["FRAMEGREP_LIBRARY"]) == []  # noqa: PTH208


def test_extract_prints_subtitles(cli, film):
    done = cli(
        "extract",
        film("a.mp4", Caption("The ferry leaves at five", 0.5, 2.5)),
        "--format",
        "srt",
        "--threads",
        1,
    )
    assert (done.stdout, done.stderr) == (
        "1\n00:00:00,500 --> 00:00:02,500\nThe ferry leaves at five\n\n",
        "",
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["b.mp4"], "-o DIR"),
        (["-o", "a.srt"], "--format srt > a.srt"),
        (["-f", "doc"], "choose from ass"),
        (["--role", "sign"], "choose from subtitle"),
        (["--base-url", "example.org"], "whole address"),
    ],
)
def test_extract_refuses_before_reading(cli, arguments, cause):
    assert cause in cli("extract", "a.mp4", *arguments, status=2).stderr
