"""Searching, describing, correcting and administering through the API."""

import io
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler

import av
import pytest
from PIL import Image
from prometheus_client.parser import text_string_to_metric_families

from framegrep import Library, formats
from framegrep.web import pictures
from support.library import until
from support.services import web_server
from support.web import NEWS, add, line, second_shown


def test_hits_are_those_of_the_command_line(site, cli):
    assert site.get("/api/search", q="ferry").json()["hits"] == cli.json("search", "ferry") != []


def test_filters_and_pages(site):
    today = date.today()
    everything = site.found("ferry")
    assert len(everything) == 3
    assert site.found("ferry", kind="scene") == ["FERRY TERMINAL"]
    assert site.found("ferry", role="subtitle", collection="news") == ["The ferry leaves"]
    assert site.found("ferry", video=2) == ["Secret ferry plans"]
    assert len(site.found("ferry", meta="year=1998")) == 2
    assert site.found("ferry", language="zh") == []
    assert site.found("ferry", kind="", role="", collection="", added_to="") == everything
    assert site.found("ferry", added_from=today - timedelta(1), added_to=today) == everything
    assert (
        site.found("ferry", added_from=today + timedelta(1))
        == site.found("ferry", added_to="0001-01-01")
        == []
    )
    assert site.found("ferry", limit=1, offset=1) == everything[1:2]
    groups = site.get("/api/search/videos", q="ferry", each=1).json()["videos"]
    assert {group["video"]["id"]: group["more"] for group in groups} == {1: True, 2: False}


def test_mistakes_get_one_line(site):
    for path, status, words in [
        ("/api/search?q=x&kind=sign", 422, "kind: Input should be 'graphics' or 'scene'"),
        (f"/api/search?q={'x' * 501}", 422, "the limit is 500"),
        ("/api/videos/99", 404, "no video 99"),
        ("/api/videos/1/export?format=doc", 422, "doc"),
        ("/api/videos/1/thumbnail?t=60", 422, "ends before"),
    ]:
        response = site.http.get(path)
        assert response.status_code == status and words in response.json()["detail"]
    assert site.http.patch("/api/videos/1", json={"titel": "x"}).status_code == 422
    assert site.http.patch("/api/videos/1", json={"title": "x" * 300_000}).status_code == 413


@pytest.mark.parametrize("depth", [30, 300, 900])
def test_no_metadata_breaks_the_lists(site, depth):
    body = '{"metadata": ' + '{"a": ' * depth + "1" + "}" * (depth + 1)
    headers = {"Content-Type": "application/json"}
    assert site.http.patch("/api/videos/1", content=body, headers=headers).status_code < 500
    for path in "/api/videos", "/api/search?q=ferry", "/videos/1":
        site.get(path)


def test_describe_and_remove(site, tmp_path):
    site.http.patch("/api/videos/1", json={"title": "Morning news", "collection": "1998"})
    assert site.get("/api/collections").json() == {"1998": 1, "private": 1}
    (video,) = site.get("/api/videos", name="morning").json()["videos"]
    assert (video["lines"], video["duration"], video["metadata"]) == (len(NEWS), 9, {"year": 1998})
    site.get("/api/videos/1/thumbnail")
    assert site.http.delete("/api/videos/1").status_code == 204
    assert site.found("ferry") == ["Secret ferry plans"]
    assert (tmp_path / "news.mp4").exists()
    assert not list(site.library.folder.glob("cache/*/*"))


def test_a_correction_is_searchable_at_once_and_survives_a_rebuild(site):
    worst, *_ = site.get("/api/doubtful", video=1).json()["lines"]
    url = f"/api/lines/{worst['id']}"
    fixed = site.http.patch(url, json={"text": "Passes sold here", "kind": "scene"}).json()
    assert (fixed["read_as"], fixed["role"]) == ("Tlckets sold here", None)
    assert site.found("passes", kind="scene") == ["Passes sold here"]
    assert site.http.post("/api/reindex").status_code == 202
    until(lambda: site.get("/api/reindex").json()["state"] != "running")
    assert site.get("/api/reindex").json() == {"state": "done", "videos": 2, "error": None}
    assert site.found("passes") == ["Passes sold here"]
    site.http.patch(url, json={"hidden": True})
    assert site.found("sold") == [] and "sold" not in site.get("/api/videos/1/export").text
    site.http.delete(f"{url}/correction")
    assert site.found("sold") == ["Tlckets sold here"]


def test_reading_again_keeps_the_options_left_out_and_can_be_cancelled(site):
    job = site.http.post("/api/videos/1/read", json={"preset": "fast"}).json()
    assert job["state"] == "queued"
    assert site.http.post(f"/api/jobs/{job['id']}/cancel").json()["state"] == "cancelled"
    assert site.get("/api/jobs").json()["counts"] == {"cancelled": 1, "done": 1}
    site.http.post(f"/api/jobs/{job['id']}/retry")
    list(site.library.jobs.follow([job["id"]], threads=1))
    job = site.http.post("/api/videos/1/read", json={"lang": "en"}).json()
    list(site.library.jobs.follow([job["id"]], threads=1))
    options = site.get("/api/videos/1").json()["options"]
    assert (options["preset"], options["lang"]) == ("fast", ["en"])


def test_pictures_show_the_moment_asked_for(site, tmp_path):
    first = site.get("/api/videos/1/thumbnail", t=4.5)
    assert second_shown(first.content) == 4
    assert site.http.get(first.url, headers={"If-None-Match": first.headers["etag"]}).status_code == 304
    crop = Image.open(io.BytesIO(site.get(f"/api/lines/{site.line_id('leaves')}/crop").content))
    assert crop.size == (196, 42) and crop.convert("L").getextrema()[1] > 220  # its white letters
    quad = (100, 20), (180, 80), (168, 96), (88, 36)  # 100 by 20
    add(site.library, tmp_path / "sign.mp4", [line("Slanted", 0, 1, box=(88, 20, 180, 96), quad=quad)])
    crop = Image.open(io.BytesIO(site.get(f"/api/lines/{site.line_id('slanted')}/crop").content))
    assert crop.size == (113, 33)
    with av.open(io.BytesIO(site.get("/api/videos/1/preview", start=6).content)) as clip:
        assert round(next(clip.decode(video=0)).to_image().getpixel((4, 4))[0] / 16) == 6
    (tmp_path / "news.mp4").unlink()
    assert "no longer there" in site.http.get("/api/videos/1/thumbnail?t=2").json()["detail"]
    assert site.http.get("/api/videos/1/media").status_code == 404


def test_the_cache_keeps_to_its_size_and_to_videos_that_exist(site, monkeypatch):
    monkeypatch.setattr(pictures, "CACHE_BYTES", 4000)
    site.get("/api/videos/2/thumbnail")
    site.library.videos.remove(2)
    sizes = [len(site.get("/api/videos/1/thumbnail", t=t).content) for t in range(2, 8)]
    kept = list(site.library.folder.glob("cache/*/*"))
    assert {path.parent.name for path in kept} == {"1"}
    assert sum(path.stat().st_size for path in kept) <= 4000 + max(sizes) < sum(sizes)


@pytest.mark.parametrize("remote", [False, True])
def test_ranges(library, serve, tmp_path, request, remote):
    add(library, tmp_path / "a.mp4", [])
    content = (tmp_path / "a.mp4").read_bytes()
    if remote:
        request.getfixturevalue("s3").pipe("films/a.mp4", content)
        library.index("s3://films/a.mp4")
        (tmp_path / "a.mp4").unlink()
    http, url = serve().http, "/api/videos/1/media"
    assert http.get(url).content == content
    assert int(http.head(url).headers["content-length"]) == len(content)
    for asked, part in ("10-19", content[10:20]), ("100-", content[100:]), ("-7", content[-7:]):
        response = http.get(url, headers={"Range": f"bytes={asked}"})
        assert (response.status_code, response.content) == (206, part)
    assert http.get(url, headers={"Range": f"bytes={len(content)}-"}).status_code == 416


def test_every_format_downloads_without_the_servers_paths(site, tmp_path):
    assert list(site.get("/api/formats").json()) == formats.names()
    for name in formats.names():
        response = site.get("/api/videos/1/export", format=name, role="all")
        assert "ferry leaves" in response.text and str(tmp_path) not in response.text
        assert f'filename="news.{formats.load(name).extension}"' in response.headers["content-disposition"]
    assert "Harbour Office" not in site.get("/api/videos/1/export", format="srt", role="").text


def test_health_and_metrics(site):
    assert site.get("/healthz").json() == {"ok": True}
    assert all(check["ok"] for check in site.get("/api/health", thorough=True).json())
    site.get("/api/videos/1")
    families = text_string_to_metric_families(site.get("/metrics").text)
    values = {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}
    assert values["framegrep_videos", "done"] == 2
    assert values["framegrep_request_seconds_count", "/api/videos/{video_id}", "200", "GET"] == 1


def test_with_the_search_server_down_videos_can_still_be_watched(stocked, serve):
    with web_server(BaseHTTPRequestHandler) as url:
        pass  # nothing listens there now
    with Library(elasticsearch=url) as library:
        site = serve(library)
        for path in "/healthz", "/api/search?q=ferry", "/?q=ferry":
            assert site.http.get(path).status_code == 503
        assert "The ferry leaves" in site.get("/videos/1").text
        assert "Trouble" in site.get("/status").text
