"""Videos in a real S3 server, and behind HTTP."""

import re
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler

import pytest

import framegrep
from support.library import LONG, found, states, texts
from support.services import web_server

TEXTS = [caption.text for caption in LONG]


@pytest.fixture(autouse=True)
def _short_spans(monkeypatch):
    monkeypatch.setenv("FRAMEGREP_SPAN_SECONDS", "5")


def test_a_bucket_is_indexed_like_a_folder(s3, redis, cli, library, film):
    s3.put(str(film("a.mp4", *LONG)), "films/news/渡轮 1.mp4")
    s3.put(str(film("b.mp4", "Ferry at noon")), "films/news/b.mp4")
    s3.pipe({"films/news/notes.txt": b"clutter", "films/newsreel/c.mp4": b"elsewhere"})
    cli.start("worker", "--threads", 1)
    assert library.index("s3://films/news").read == 2
    (hit,) = library.search("across")
    assert hit.video.path == "s3://films/news/渡轮 1.mp4" and texts(library, hit.video.id) == TEXTS
    assert library.index("s3://films/news/").unchanged == 2

    s3.mv("films/news/b.mp4", "films/news/c.mp4")
    batch = library.index("s3://films/news")
    assert (batch.read, batch.known, batch.gone) == (0, 1, 1)
    assert found(library, "ferry") == [("c.mp4", "Ferry at noon")]
    assert library.index("s3://films/none.mp4").problems == [
        "s3://films/none.mp4: its server has no such file"
    ]

    assert library.index(s3.sign("films/news/c.mp4")).known == 1
    assert "Signature" not in cli("videos", "--json").stdout + cli("jobs").stdout


def test_a_server_that_cannot_send_ranges(library, film):
    folder = film("渡轮 1.mp4", *LONG).parent
    with web_server(SimpleHTTPRequestHandler, directory=folder) as address:
        assert library.index(f"{address}/渡轮 1.mp4").read == 1
        assert library.index(f"{address}/渡轮 1.mp4").unchanged == 1
        assert library.index(f"{address}/x.mp4").problems == [f"{address}/x.mp4: its server has no such file"]
    assert texts(library, 1) == TEXTS
    assert "its server cannot be read" in library.index(f"{address}/渡轮 1.mp4").problems[0]


def ranged(data, fails=lambda start: False):
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            allowed = self.headers["Authorization"] == f"Basic {b64encode(b'me:hush').decode()}"
            asked = re.match(r"bytes=(\d+)-(\d+)", self.headers["Range"] or f"bytes=0-{len(data)}")
            start, part = int(asked[1]), data[int(asked[1]) : int(asked[2]) + 1]
            self.send_response(
                401 if not allowed else 500 if fails(start) else 206 if self.headers["Range"] else 200
            )
            self.send_header("Content-Length", str(len(part)))
            self.end_headers()
            return part

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    return Handler


def test_credentials_are_used_and_never_shown(cli, library, film):
    with web_server(ranged(film("a.mp4", "Ferry at noon").read_bytes())) as address:
        url = address.replace("//", "//me:hush@") + "/a.mp4?token=hush"
        assert found(library, "ferry") == [] and library.index(url).read == 1
        refusal = cli("index", url.replace("me:", "you:"), status=2).stderr
    assert refusal == f"framegrep: {address}/a.mp4?…: its server refuses access\n"
    records = [
        *library.videos,
        *library.jobs.page().items,
        *library.search("ferry"),
        library.videos.transcript(1),
    ]
    assert "hush" not in f"{records}{library.index(url)}"
    assert library.videos.remove_path(f"{address}/a.mp4?…") == 1


def test_a_read_that_fails_midway_is_tried_again_and_leaves_no_gap(film):
    data, failed = film("a.mp4", *LONG).read_bytes(), []

    def fails(start):
        if not failed and start < len(data) - 1 and any(video.checksum for video in library.videos):
            failed.append(start)
            return True
        return False

    with framegrep.Library() as library, web_server(ranged(data, fails)) as address:
        assert not library.index(address.replace("//", "//me:hush@") + "/a.mp4").problems
        assert failed and states(library) == {"a.mp4": "done"}
        assert texts(library, 1) == TEXTS and not library.videos.get(1).unread
