"""A library whose index is on a real search server."""

import numpy as np
import pytest

import framegrep
from support.effects import filmed
from support.library import found, until
from support.video import Caption, render


@pytest.fixture
def server(opensearch, monkeypatch):
    monkeypatch.setenv("FRAMEGREP_ELASTICSEARCH", opensearch.url)
    return opensearch


def on_server(library, query):
    """Straight from the index, without the library's catching up."""
    return [hit.line.text for hit in library.searcher.index.search(query).items]


def handheld(t):
    return np.array([12 * np.sin(3 * t), 8 * np.sin(2 * t)])


def test_the_whole_chain_from_upload_to_a_search_by_kind(cli, redis, server, postgres, monkeypatch, tmp_path):
    monkeypatch.setenv("FRAMEGREP_DATABASE", postgres)
    video = render(
        tmp_path / "a.mp4",
        [Caption("The harbour is open", 0.6, 2.2)],
        3,
        background=filmed("Harbour Cafe", handheld),
    )
    with framegrep.Library() as library:
        with library.uploads.receive("a.mp4") as upload:
            upload.write(video.read_bytes())
            queued = upload.finish(reader="tesseract", binariser="sauvola", lang="en").video
        assert queued.state == "queued"
        cli.start("worker", "--threads", 1)
        until(lambda: library.videos.get(queued.id).state == "done" and not library.searcher.waiting())
        made_by = library.videos.transcript(queued.id).made_by
    assert "tesseract" in str(made_by["models"]).lower() and made_by["options"]["binariser"] == "sauvola"
    assert [hit["text"] for hit in cli.json("search", "harbour", "--kind", "graphics")] == [
        "The harbour is open"
    ]
    assert [hit["text"] for hit in cli.json("search", "harbour", "--kind", "scene")] == ["Harbour Cafe"]
    assert not list(library.folder.glob("*.index"))


def test_results_wait_out_an_outage(cli, redis, server, library, film):
    cli.start("worker", "--threads", 1)
    library.index(old := film("old.mp4", "Ferry cancelled"))
    server.stop()
    assert "wait in the catalogue" in cli("index", film("new.mp4", "Ferry at noon")).stderr
    library.videos.remove_path(old)
    assert len(cli("search", "ferry", status=2).stderr.splitlines()) == 1
    assert "2 videos waiting" in {check.name: check.detail for check in library.health()}["index"]
    server.start()
    until(lambda: not library.searcher.waiting())  # the worker's doing
    assert on_server(library, "ferry") == ["Ferry at noon"]


def test_a_laptop_library_moves_to_a_cluster_without_reading(library, film, opensearch, postgres):
    video = film("a.mp4", "Ferry at noon")
    library.index(video, collection="news")
    library.lines.correct(library.search("ferry")[0].line_id, text="Ferry at one")
    expected = library.search("ferry")

    with framegrep.Library(elasticsearch=opensearch.url) as searching:
        assert searching.search("ferry") == expected
    with framegrep.Library(elasticsearch=opensearch.url, database=postgres) as cluster:
        with pytest.raises(framegrep.FramegrepError, match="framegrep reindex"):
            cluster.index(video)
        assert cluster.reindex() == 1 and cluster.search("ferry") == expected
        assert cluster.index(video).unchanged == 1
        assert cluster.index(film("b.mp4", "Harbour closed")).read == 1 and found(cluster, "harbour")
        for each in list(cluster.videos):
            cluster.videos.remove(each.id)
        assert cluster.reindex() == 0


def test_two_libraries_on_one_server_leave_each_other_alone(server, library, film, tmp_path):
    library.index(film("a.mp4", "Ferry at noon"))
    with framegrep.Library(tmp_path / "other") as other:
        assert not found(other, "ferry") and other.reindex() == 0
    assert on_server(library, "ferry") == ["Ferry at noon"]
