"""Writing into a host application's own documents."""

import json
import runpy
import sys
from pathlib import Path

import pytest
from elasticsearch import Elasticsearch

import framegrep
from framegrep_search.host import HostField
from framegrep_search.index import IndexRefused, IndexUnavailable
from framegrep_search.records import Line, Transcript, VideoInfo
from framegrep_search.stores.connection import Connection
from support.index import script
from support.recorder import Recorder

FIELD = HostField("media.screen_text")
ELASTIC = {"x-elastic-product": "Elasticsearch"}


def test_the_host_searches_its_own_documents(opensearch):
    server, index = Connection(opensearch.url), opensearch.index
    server.request("PUT", f"/{index}", {"mappings": {"properties": FIELD.mapping()}})
    clock = [Line(str(second), second, second + 1, role="clock") for second in range(10_001)]
    films = {
        "a/b ?": script("The last Ferry\nleaves at noon", "渡輪碼頭") + clock,
        "prefix": script("ferryman"),
        "..": script("berry", kind="scene", role=None),
    }
    server.bulk(f"/{index}/_bulk", [f'{{"index":{{"_id":"{name}"}}}}\n{{"owner":"ann"}}\n' for name in films])
    FIELD.write(opensearch.url, index, "prefix", script("stale words"))
    assert all(FIELD.write(opensearch.url, index, name, lines) for name, lines in films.items())
    assert not FIELD.write(opensearch.url, index, "deleted", script("ferry"))
    server.request("POST", f"/{index}/_refresh")

    def search(clause):
        query = {"bool": {"must": [clause], "filter": [{"term": {"owner": "ann"}}]}}
        return server.request("POST", f"/{index}/_search", {"query": query})["hits"]["hits"]

    def names(*query):
        return [hit["_id"] for hit in search(FIELD.query(*query))]

    assert server.request("GET", f"/{index}/_count")["count"] == 3
    assert names("FERRY") == list(films)
    assert names('"ferry leaves"') == names("noon last") == names("码头") == ["a/b ?"]
    assert names("ferry", "scene") == [".."]
    assert names("stale") == names("?") == names('"noon last"') == names("ferry 码头") == []
    (cue,) = search(FIELD.query("渡轮"))[0]["inner_hits"][FIELD.name]["hits"]["hits"]
    assert (cue["_source"]["text"], cue["_source"]["start"]) == ("渡輪碼頭", 3)


def test_the_official_client_updates_and_never_creates():
    with Recorder(lambda _: (200, {"result": "updated"}), headers=ELASTIC) as server:
        assert FIELD.write(Elasticsearch(server.url), "films", "7/a", script("Ferry"), routing="ann")
    (request,) = server.requests
    assert request.target == "/films/_update/7%2Fa?retry_on_conflict=5&routing=ann"
    body = json.loads(request.body)
    assert list(body) == ["doc"]
    assert [cue["words"] for cue in body["doc"]["media"]["screen_text"]] == ["ferry"]


def test_the_official_clients_errors_become_ours():
    answers = [
        (404, {"error": {"type": "document_missing_exception", "reason": "[7]: document missing"}}),
        (400, {"error": {"reason": "too many nested documents"}}),
    ]
    with Recorder(lambda _: answers.pop(0), headers=ELASTIC) as server:
        client = Elasticsearch(server.url, max_retries=0)
        assert not FIELD.write(client, "films", "7", [])
        with pytest.raises(IndexRefused, match="too many nested"):
            FIELD.write(client, "films", "7", [])
    with pytest.raises(IndexUnavailable):
        FIELD.write(client, "films", "7", [])


def test_the_example(monkeypatch, capsys):
    def answer(request):
        if "_search" not in request.target:
            return 200, {}
        (written,) = (json.loads(r.body)["doc"] for r in server.requests if "_update" in r.target)
        cues = {"hits": {"hits": [{"_source": cue} for cue in written["screen_text"]]}}
        return 200, {"hits": {"hits": [{"_id": "7", "inner_hits": {"screen_text": cues}}]}}

    monkeypatch.setattr(
        framegrep, "extract", lambda path: Transcript(VideoInfo(path, 9, 9, 9), script("Ferry"))
    )
    with Recorder(answer, headers=ELASTIC) as server:
        monkeypatch.setattr(sys, "argv", ["", server.url, "films", "7", "film.mp4", "ferry"])
        runpy.run_path(str(Path(__file__).parents[2] / "examples/host_documents.py"))
    assert capsys.readouterr().out == "7 0.0 Ferry\n"
