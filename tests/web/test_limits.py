"""Floods are refused at once, and the server is whole afterwards."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import HTTPException

from framegrep.web import limits
from support.library import PATIENCE
from support.web import client


def test_a_search_past_the_limit_is_refused_until_another_ends(site, monkeypatch):
    monkeypatch.setitem(limits.AT_ONCE, "requests", 1)
    begun, release = threading.Event(), threading.Event()

    def held(*_):
        begun.set()
        release.wait(PATIENCE)

    monkeypatch.setattr(site.library.searcher, "flush", held)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(site.found, "office")
        assert begun.wait(PATIENCE)
        refused, upload = site.http.get("/api/search?q=office"), site.upload(b"")
        release.set()
    assert (refused.status_code, refused.headers["retry-after"], upload.status_code) == (503, "5", 422)
    assert site.http.get("/api/videos/99").status_code == 404  # a failure gives its place back too
    assert first.result() == site.found("office") == ["Harbour Office"]


@pytest.mark.parametrize(
    ("kind", "method", "path"),
    [
        ("uploads", "POST", "/api/videos"),
        ("pictures", "GET", "/api/videos/1/thumbnail"),
        ("pictures", "GET", "/api/videos/1/preview"),
        ("pictures", "GET", "/api/lines/1/crop"),
    ],
)
def test_uploads_and_pictures_are_counted_apart(serve, monkeypatch, kind, method, path):
    monkeypatch.setitem(limits.AT_ONCE, kind, 0)
    site = serve()
    refused = site.http.request(method, path)
    assert refused.status_code == 503 and kind in refused.json()["detail"]
    assert site.found("ferry") == []


def test_a_video_that_is_playing_takes_no_place(site, monkeypatch, tmp_path):
    monkeypatch.setitem(limits.AT_ONCE, "requests", 1)
    with (tmp_path / "news.mp4").open("r+b") as file:
        file.truncate(1 << 30)  # more than a connection's buffers hold
    with client(site.url) as player, player.stream("GET", "/api/videos/1/media") as playing:
        assert playing.status_code == 200 and site.found("office")


def test_wrong_tokens_shut_out_only_their_address(serve, monkeypatch):
    monkeypatch.setattr(limits, "GUESSES", 2)
    site = serve(locked=True)
    right = site.use_token()

    def sign_in(token):
        return site.http.post("/api/session", json={"token": token}).status_code

    assert [sign_in(token) for token in ("", "old", "old", "old", right)] == [401] * 4 + [204]
    assert site.http.get("/api/videos", headers={"Authorization": "Bearer other"}).status_code == 401
    refused = site.http.get("/api/videos")
    assert (sign_in(right), refused.status_code, refused.headers["retry-after"]) == (429, 429, "60")
    assert site.http.get("/api/videos", headers={"X-Forwarded-For": "127.0.0.2"}).status_code == 200


def test_wrong_tokens_are_forgotten_after_a_minute(monkeypatch):
    guesses = limits.Guesses()
    guesses.check("here")
    for n in range(limits.GUESSES):
        guesses.note_wrong("here", str(n))
    with pytest.raises(HTTPException):
        guesses.check("here")
    later = limits.monotonic() + 60
    monkeypatch.setattr(limits, "monotonic", lambda: later)
    guesses.check("here")
