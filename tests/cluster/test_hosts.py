"""framegrep inside someone else's system, through the examples."""

import json
import subprocess
import time
import tomllib
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
import urllib3
from celery import Celery
from elasticsearch import Elasticsearch

import framegrep
from framegrep.jobs.webhook import HEADER, sign
from support.library import install, until
from support.recorder import Recorder
from support.services import web_server
from support.video import Caption

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def webhook(monkeypatch):
    """The events that arrived with a good signature. The first delivery is turned away."""
    events, turned_away = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if framegrep.verify_webhook("hush", body, self.headers[HEADER]):
                (events if turned_away else turned_away).append(json.loads(body))
            self.send_response(204 if events else 503)
            self.end_headers()

    with web_server(Handler) as address:
        monkeypatch.setenv("FRAMEGREP_WEBHOOK", f"{address}/done?site=1")
        monkeypatch.setenv("FRAMEGREP_WEBHOOK_SECRET", "hush")
        yield events
    assert turned_away[0] in events


def test_a_host_gets_the_text_in_its_own_documents(
    cli, redis, opensearch, webhook, library, film, monkeypatch
):
    for name, value in {
        "BROKER": redis.url,
        "SEARCH": opensearch.url,
        "SEARCH_INDEX": opensearch.index,
    }.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("FRAMEGREP_BROKER")
    install(monkeypatch, EXAMPLES)

    def site(*arguments):
        command = cli.command(arguments, "celery_host")
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    video = film("a.mp4", "Ferry at noon")
    site("add", "42", video)
    cli.start("--app", "celery_host", "worker", "--concurrency", 1, "--without-mingle", module="celery")
    (event,) = until(lambda: webhook)
    assert (event["id"], event["state"], event["lines"], event["document_found"]) == ("42", "done", 1, True)
    assert event["metadata"] == {"channel": "news"} and library.search("ferry", metadata={"channel": "news"})
    assert until(lambda: site("find", "fery")) == "42 0.2 Ferry at noon\n"

    library.lines.correct(library.search("ferry")[0].line_id, text="Gulls at noon")
    assert until(lambda: site("find", "gulls")) == "42 0.2 Gulls at noon\n"

    with Celery(broker=redis.url, set_as_current=False) as caller:
        caller.send_task("framegrep.index_video", [str(video), 43])
        caller.send_task("framegrep.index_video", [str(video.with_name("gone.mp4")), 44])
    until(lambda: {43, 44} <= {event["id"] for event in webhook})
    events = {event["id"]: event for event in webhook}
    assert len(webhook) == 3 and events[43]["document_found"] is False
    assert events[44]["state"] == "failed" and "no such file" in events[44]["error"]
    assert urllib3.request("GET", f"{opensearch.url}/{opensearch.index}/_doc/43").status == 404


def test_a_host_may_hand_over_its_official_client(library, film):
    answer = {"result": "updated"}
    with Recorder(lambda _: (200, answer), headers={"X-Elastic-Product": "Elasticsearch"}) as server:
        app = Celery(broker="memory://", set_as_current=False)
        documents = framegrep.HostDocuments(Elasticsearch(server.url), "videos", "ocr")
        framegrep.register_tasks(app, library.folder, documents)(str(film("a.mp4", "Ferry at noon")), "v1")
        until(lambda: app.tasks["framegrep.work"]() or server.requests)
    (request,) = server.requests
    assert request.target.startswith("/videos/_update/v1")
    assert json.loads(request.body).keys() == {"doc"}
    assert [cue["text"] for cue in json.loads(request.body)["doc"]["ocr"]] == ["Ferry at noon"]


def test_the_example_receiver_hears_of_each_video(cli, film, monkeypatch):
    install(monkeypatch, EXAMPLES)
    monkeypatch.setenv("FRAMEGREP_WEBHOOK_SECRET", "hush")
    receiver = cli.start(0, module="webhook_receiver")
    address = f"http://127.0.0.1:{until(lambda: receiver.log.read_text().split()[3:])[0]}"
    good, bad = film("a.mp4", "Ferry at noon"), film("b.mp4")
    bad.write_bytes(b"")
    with framegrep.Library(webhook=address) as library:
        library.index([good, bad])
    assert f'done "{good}" 1' in receiver.log.read_text() and f'failed "{bad}" 0' in receiver.log.read_text()
    assert urllib3.request("POST", address, body=b"{}", headers={HEADER: "t=1,sha256=0"}).status == 401


def test_a_signature_covers_the_body_the_secret_and_the_time():
    now = int(time.time())
    assert framegrep.verify_webhook("hush", b"{}", sign("hush", b"{}", now))
    forged = [
        sign("hush", b"[]", now),
        sign("guess", b"{}", now),
        sign("hush", b"{}", now - 600),
        "",
        f"t={now},渡",
    ]
    assert not any(framegrep.verify_webhook("hush", b"{}", signature) for signature in forged)


def test_a_package_adds_a_detector_a_reader_and_a_format(cli, film, tmp_path, monkeypatch):
    project = tomllib.loads((EXAMPLES / "plugin/pyproject.toml").read_text())["project"]
    (info := tmp_path / "site/framegrep_example-0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: framegrep-example\nVersion: 0\n")
    with (info / "entry_points.txt").open("w") as file:
        for group, entries in project["entry-points"].items():
            print(
                f"[{group}]", *(f"{name} = {target}" for name, target in entries.items()), sep="\n", file=file
            )
    monkeypatch.setenv("PYTHONPATH", f"{info.parent}:{EXAMPLES / 'plugin'}")
    video = film("a.mp4", "Call 5550 now", Caption("Up above", 0.2, 1, at=(0.5, 0.2)))
    done = cli("extract", video, "--detector", "bottom", "--reader", "masked", "--format", "words")
    assert done.stdout == "1 call\n1 xxxx\n1 now\n"
