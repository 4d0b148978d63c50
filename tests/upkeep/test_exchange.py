"""Exporting from a library, and importing into one."""

import json
import subprocess
from dataclasses import replace

import pytest

from framegrep.formats import render
from framegrep.formats.readers.table import read_table
from framegrep.upkeep.imports import Finder, import_google, import_table
from framegrep_indexer.video import inspect
from framegrep_search.errors import FramegrepError
from support.library import found
from support.transcripts import NEWS, subtitle


def store(library, path):
    library.store(path, replace(NEWS, video=inspect(path), lines=[subtitle("Harbor", 0.2, 1)]))
    return library.videos.find(path)[0]


def test_export_has_corrections_and_its_sidecars_double_no_hit(cli, library, film, tmp_path):
    path = film("a.mp4")
    video_id = store(library, path)
    library.lines.correct(library.lines.of(video_id)[0].id, text="Harbour")
    assert cli("export", video_id, "-f", "srt").stdout == "1\n00:00:00,200 --> 00:00:01,000\nHarbour\n\n"

    assert "b.mp4: not in the library" in cli("export", path.parent, "b.mp4", "--sidecars", status=2).stderr
    assert "Harbour" in path.with_name("a.en.srt").read_text()
    with path.with_name("a.vtt").open("wb") as redirected:
        subprocess.run(cli.command(["export", path, "-f", "vtt"]), stdout=redirected, check=True)
    library.index(path.parent, keep_options=True)
    assert found(library, "harbour") == [("a.mp4", "Harbour")]

    store(library, film("more/a.mp4", "Tide"))
    cli("export", "-f", "csv", "-o", tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").glob("*.csv")) == ["films-a.csv", "more-a.csv"]


def test_googles_results_are_searchable_and_the_video_is_not_read_again(cli, library, film, tmp_path):
    path, results = film("my news.mp4"), tmp_path / "results.json"
    data = json.loads(render(NEWS, "google"))
    data["annotationResults"] += [data["annotationResults"][0] | {"inputUri": "/bucket/my news.mp4"}]
    results.write_text(json.dumps(data))
    assert "called 'file:///films/news.mp4'" in cli("import", results, status=2).stderr
    assert found(library, "bakery") == [("my news.mp4", "BAKERY")]
    assert library.index(path).unchanged == 1

    results.write_bytes(render(NEWS, "google"))
    assert list(import_google(library, results, [str(film("renamed.mp4", "Tide"))])) == []
    assert len(found(library, "bakery")) == 2


def test_googles_results_can_be_for_an_upload(library, film, tmp_path):
    with library.uploads.receive("news.mp4") as upload:
        upload.write(film("a.mp4").read_bytes())
        path = upload.finish().video.path
    (tmp_path / "results.json").write_bytes(render(NEWS, "google"))
    assert list(import_google(library, tmp_path / "results.json", [path])) == []
    assert found(library, "bakery") == [("news.mp4", "BAKERY")]


def test_a_table_describes_videos(library, film, tmp_path):
    first, second = store(library, film("a.mp4")), store(library, film("more/b.mp4", "Tide"))
    library.videos.describe(second, title="Kept", metadata={"camera": "2"})
    table = tmp_path / "table.csv"
    table.write_text(
        "path,title,collection,year\nfilms/a.mp4,Arrival,news,1999\nD:\\More\\B.MP4,,,007\nc.mp4,X,,\n"
    )
    assert list(import_table(library, table)) == [
        f"{table}, line 4: no video in the library is called 'c.mp4'"
    ]
    assert [(v.id, v.title, v.collection, v.metadata) for v in library.videos] == [
        (first, "Arrival", "news", {"year": "1999"}),
        (second, "Kept", "", {"camera": "2", "year": "007"}),
    ]
    assert found(library, "harbor", collections="news") == [("a.mp4", "Harbor")]


@pytest.mark.parametrize(
    "saved",
    [
        'path,title,note\na.mp4,"渡轮五点出发, 2","x;y"\n'.encode(),
        'sep=;\r\nFile name;Title;Note;\r\n;;;\r\na.mp4;渡轮五点出发, 2;"x;y";\r\n'.encode("utf-8-sig"),
        'file_name,title,note\na.mp4,"渡轮五点出发, 2",x;y'.encode(),
        "Our films\n\n Title \tNOTE\tPath\n渡轮五点出发, 2\tx;y\t a.mp4\n".encode("utf-16"),
        '"path", "title", "note"\n"a.mp4", "渡轮五点出发, 2", "x;y"'.encode("gbk"),
    ],
)
def test_a_table_as_spreadsheets_save_it(tmp_path, saved):
    (tmp_path / "a.csv").write_bytes(saved)
    [row] = read_table(tmp_path / "a.csv")
    assert (row.video, row.cells) == ("a.mp4", {"title": "渡轮五点出发, 2", "note": "x;y"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a.mp4,One\n", "header"),
        ("path,year,Year\n", "two columns"),
        ("path,title\na.mp4,One, two\n", "line 2"),
        ('path,title\na.mp4,"One\nb.mp4,Two\n', "quote missing"),
    ],
)
def test_an_ambiguous_table(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(FramegrepError, match=cause):
        read_table(tmp_path / "a.csv")


def test_a_name_that_fits_two_videos_is_not_guessed():
    finder = Finder(["/v/2020/a.mp4", "/v/2021/a.mp4", "/v/ba.mp4"], "here")
    assert finder.find("gs://bucket/2021/a.mp4") == "/v/2021/a.mp4"
    with pytest.raises(FramegrepError, match="could be"):
        finder.find("a.mp4")
