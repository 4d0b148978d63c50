"""Uploads are kept whole or not at all."""

import socket
from collections import namedtuple

import pytest

from framegrep import Library
from support.library import until


def kept(library):
    return [path.name for path in library.folder.glob("uploads/**/*") if path.is_file()]


def test_an_upload_is_queued_once_and_goes_with_its_video(serve, film):
    site, clip = serve(), film("a.mp4", "Hello")
    first = site.upload(clip, "港口 news.mp4", title="港口", collection="news", metadata='{"year": 1998}')
    video = first.json()
    assert (first.status_code, video["duplicate"], video["job"]["state"]) == (202, False, "queued")
    assert (video["title"], video["collection"], video["metadata"]) == ("港口", "news", {"year": 1998})
    assert site.get(f"{first.headers['location']}/media").content == clip.read_bytes()
    second = site.upload(clip, "other.mp4")
    assert (second.status_code, second.json()["duplicate"], second.json()["id"]) == (200, True, video["id"])
    assert kept(site.library) == ["港口 news.mp4"]
    site.http.delete(first.headers["location"])
    assert kept(site.library) == []


def test_what_is_refused_leaves_nothing(serve, film):
    site, clip = serve(), film("a.mp4", "Hello")
    twice = [("file", ("a.mp4", clip.read_bytes()))] * 2
    for response, words in [
        (site.upload(b"Dear diary", "notes.mp4"), "notes.mp4: not a video"),
        (site.upload(b""), "empty"),
        (
            site.upload(f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{clip}\n".encode(), "a.m3u8"),
            "playlist",
        ),
        (site.upload(f"ffconcat version 1.0\nfile '{clip}'\n".encode()), "playlist"),
        (site.upload(clip, metadata="[1]"), "metadata"),
        (site.upload(clip, reader="none"), "none"),
        (site.upload(clip, models=str(clip.parent)), "models"),
        (site.upload(clip, title="x" * 300_000), "limit"),
        (site.http.post("/api/videos", files=twice), "one video"),
        (site.http.post("/api/videos", json={"path": str(clip)}), "multipart"),
        (site.http.post("/api/videos", files={"file": (None, str(clip))}), "multipart"),
    ]:
        assert response.is_client_error and words in response.json()["detail"]
    assert kept(site.library) == list(site.library.videos) == []


@pytest.mark.parametrize("size", [1001, 1_000_000])
def test_the_limit(serve, size):
    with Library(max_upload_bytes=1000) as library:
        response = serve(library).upload(bytes(size))
        assert response.status_code == 413 and "1,000 bytes" in response.json()["detail"]
        assert kept(library) == []


def test_a_full_disk(serve, film, monkeypatch):
    site = serve()
    monkeypatch.setattr("shutil.disk_usage", lambda path: namedtuple("Usage", "free")(0))
    response = site.upload(film("a.mp4", "Hello"))
    assert (response.status_code, response.json()["detail"]) == (507, "the library's disk is full")
    assert kept(site.library) == []


def test_an_upload_is_written_as_it_comes_and_dropped_if_it_stops(serve, film):
    site, content = serve(), film("a.mp4", "Hello").read_bytes()
    kind = "multipart/form-data; boundary=cut"
    start = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.mp4"\r\n\r\n' + content
    head = f"POST /api/videos HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\nContent-Length: 9999999"
    with socket.create_connection(("127.0.0.1", site.http.base_url.port)) as connection:
        connection.sendall(f"{head}\r\n\r\n".encode() + start)
        until(lambda: any(path.stat().st_size for path in site.library.folder.glob("uploads/.*")))
    until(lambda: not kept(site.library))
    response = site.http.post("/api/videos", content=start, headers={"Content-Type": kind})
    assert "cut off" in response.json()["detail"]
    assert kept(site.library) == list(site.library.videos) == []
