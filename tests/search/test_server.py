"""What only a server can do wrong, and how we connect to one."""

import base64
import json
import ssl
import subprocess

import pytest

from framegrep_search.index import IndexRefused, IndexUnavailable, Server, open_index
from framegrep_search.stores import connection, elastic
from support.elastic_schema import TOOLS, Mismatch, check_request
from support.index import Shelf, script, texts
from support.recorder import Recorder

NOTHING = 200, {"timed_out": False, "hits": {"hits": []}}


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(connection, "sleep", taken.append)
    return taken


@pytest.fixture
def index(opensearch):
    return open_index(Server(opensearch.url, opensearch.index))


def test_sync_catches_up_after_an_outage(opensearch, index):
    shelf = Shelf()
    index.replace(*shelf.put(1, script("ferry one")))
    opensearch.stop()
    for attempt in (
        index.health,
        lambda: index.search("x"),
        lambda: index.replace(*shelf.put(2, script("ferry"))),
    ):
        with pytest.raises(IndexUnavailable, match="does not answer"):
            attempt()
    opensearch.start()
    assert index.sync(shelf) == 1
    assert texts(index, "ferry") == ["ferry", "ferry one"]


@pytest.mark.parametrize("sent", range(1, 6))
def test_a_write_cut_short_at_any_request_is_mended(opensearch, index, sent):
    shelf = Shelf()
    index.replace(*shelf.put(1, script("take one", "take one again")))
    last = len(opensearch.requests) + sent
    opensearch.answer = lambda r: opensearch.forward(r) if len(opensearch.requests) <= last else (500, {})
    with pytest.raises(IndexUnavailable):
        index.replace(*shelf.put(1, script("take two")))
    opensearch.answer = opensearch.forward
    index.sync(shelf)
    assert texts(index, "take") == ["take two"]


def test_only_the_items_that_the_server_was_too_busy_for_are_sent_again(opensearch, index, pauses):
    def busy_once(request):
        if b"first" not in request.body:
            return opensearch.forward(request)
        opensearch.forward(request._replace(body=b"".join(request.body.splitlines(True)[:2])))
        items = [{"index": {"status": 201}}, {"index": {"status": 429, "error": {"reason": "queue full"}}}]
        return 200, {"errors": True, "items": items}

    opensearch.answer = busy_once
    index.replace(*Shelf().put(1, script("first line", "second line")))
    assert (texts(index, "line"), len(pauses)) == (["first line", "second line"], 1)


def test_a_refused_item_is_reported_and_its_video_stays_out_of_step(opensearch, index):
    shelf = Shelf()
    with pytest.raises(IndexRefused, match=r"refused 1 of 2 documents \(400\)"):
        index.replace(*shelf.put(1, script("good") + script("bad", confidence="high")))
    assert index.out_of_step(shelf) == [1]


def test_rebuilding_leaves_one_index_and_spares_its_neighbours(opensearch, index, monkeypatch):
    monkeypatch.setattr(elastic, "PAGE", 2)
    neighbour, shelf = open_index(Server(opensearch.url, f"{opensearch.index}.lines.x")), Shelf()
    neighbour.replace(*shelf.put(1, script("kept")))
    shelf.put(2, []), shelf.put(3, [])
    server = connection.Connection(opensearch.url)
    server.request("PUT", f"/{opensearch.index}.lines.dead")  # left by a killed rebuild
    index.rebuild(shelf)
    assert len(server.request("GET", f"/{opensearch.index}.lines.*/_alias")) == 2
    assert texts(neighbour, "kept") == texts(index, "kept") == ["kept"]
    assert index.out_of_step(shelf) == []


def test_back_off_grows_and_ends(pauses):
    with Recorder(lambda _: (429, {"error": {"reason": "too\nmany"}})) as server:
        with pytest.raises(IndexUnavailable, match=r"\(429\): too many"):
            open_index(Server(server.url)).health()
        assert (len(server.requests), len(pauses), sorted(pauses)) == (6, 5, pauses)


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        ((401, b"no"), IndexRefused, "API key"),
        ((403, {"error": {"root_cause": [{"reason": "not allowed"}]}}), IndexRefused, "not allowed"),
        ((200, b"<html>"), IndexRefused, "not JSON"),
        ((200, {"hello": 1}), IndexRefused, "not a search server"),
        ((302, b""), IndexRefused, "302"),
        ((502, b"<html>"), IndexUnavailable, "502"),
        ((200, NOTHING[1] | {"_shards": {"failed": 1}}), IndexUnavailable, "Part of the index"),
    ],
)
def test_bad_answers_are_named_without_the_password(answer, error, message):
    with Recorder(lambda _: answer) as server, pytest.raises(error, match=message) as raised:
        open_index(Server(server.url.replace("//", "//ann:secret@"))).search("ferry")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    "url", ["127.0.0.1:1", "ftp://127.0.0.1", "http://", "http://ann:secret/#@127.0.0.1:1"]
)
def test_a_bad_url_is_refused_on_opening(url):
    with pytest.raises(IndexRefused, match="must look like") as raised:
        open_index(Server(url))
    assert "secret" not in str(raised.value)


def test_credentials_and_a_path_are_sent():
    with Recorder(lambda _: NOTHING) as server:
        open_index(Server(server.url + "/", api_key="a2V5\n")).health()
        open_index(Server(server.url.replace("//", "//ann:p%40ss%3A%C3%A9@"))).health()
        basic = base64.b64encode("ann:p@ss:é".encode()).decode()
        assert [r.headers["authorization"] for r in server.requests] == ["ApiKey a2V5", f"Basic {basic}"]
        open_index(Server(server.url + "/behind/proxy")).health()
        assert server.requests.pop().target.startswith("/behind/proxy/framegrep/_search")


def test_tls_trusts_only_the_given_authority(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "ca.pem"
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    make += " -addext subjectAltName=IP:127.0.0.1"
    command = [TOOLS / "bin/openssl", *make.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Recorder(lambda _: NOTHING, tls) as server:
        with pytest.raises(IndexRefused, match="CA file"):
            open_index(Server(server.url, api_key="a2V5")).health()
        with pytest.raises(IndexRefused, match="Cannot read certificates"):
            open_index(Server(server.url, ca_file=key))
        assert server.requests == []
        assert server.url in open_index(Server(server.url, ca_file=certificate)).health()


@pytest.mark.parametrize(
    ("method", "target", "body"),
    [
        ("POST", "/x/_search/point_in_time", {}),
        ("POST", "/x/_search?sise=1", {}),
        ("POST", "/x/_search", {"size": "ten"}),
        ("POST", "/x/_search", {"query": {"bool": {"filter": [{"fuzzy": {"f": {"valeu": "x"}}}]}}}),
        ("POST", "/x/_search", {"query": {"term": {"a": 1}, "prefix": {"a": "b"}}}),
        ("PUT", "/x", {"mappings": {"properties": {"f": {"type": "flat_object"}}}}),
        ("PUT", "/x", {"mappings": {"properties": {"f": {"type": "long", "analyzer": "x"}}}}),
    ],
)
def test_the_schema_check_can_fail(method, target, body):
    with pytest.raises(Mismatch):
        check_request(method, target, json.dumps(body).encode())
