"""Who may see and change what."""

import socket

import pytest

from framegrep.catalogue import videos
from framegrep.web.tokens import Tokens
from support.web import MARKUP, add

OPEN = {"/healthz", "/api/session"}
PAGES = "/", "/?q=ferry", "/videos", "/videos/1?q=ferry", "/upload", "/review", "/jobs", "/status", "/docs"


@pytest.fixture
def locked(stocked, serve):
    return serve(locked=True)


def operations(site, **ids):
    """Every method and path of the API, so that a new route is tested without being named here."""
    ids = {"video_id": 1, "line_id": 1, "job_id": 1} | ids
    paths = site.get("/openapi.json").json()["paths"]
    return [
        (method, path, path.format(**ids)) for path in paths if path not in OPEN for method in paths[path]
    ]


def test_on_loopback_only_its_own_names_are_answered(site):
    for host in "localhost:8000", "LOCALHOST", "127.0.0.1", "[::1]:80":
        assert site.http.get("/api/videos", headers={"Host": host}).status_code == 200
    for host in "example.test", "localhost.example.test", "127.0.0.1.example.test:8000", "":
        assert site.http.get("/api/videos", headers={"Host": host}).status_code == 403


def test_a_proxy_does_not_make_everyone_an_admin(site):
    for name in "X-Forwarded-For", "X-Forwarded-Proto", "X-Real-IP", "Forwarded", "Via":
        proxied = site.http.get("/api/videos", headers={name: "any"})
        assert proxied.status_code == 403 and "--require-token" in proxied.text
    with socket.create_connection(("127.0.0.1", site.http.base_url.port)) as as_nginx:
        as_nginx.sendall(b"GET /api/videos HTTP/1.0\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n")
        with as_nginx.makefile() as answer:
            assert answer.readline().split()[1] == "403"


def test_another_sites_page_can_only_link_here(site):
    foreign = [{"Origin": origin} for origin in ("https://example.test", "null", "http://127.0.0.1:1")]
    for method, _, url in operations(site):
        for headers in [{"Sec-Fetch-Site": "cross-site"}] + foreign * (method != "get"):
            assert site.http.request(method, url, headers=headers).status_code == 403, url
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert site.http.get("/videos/1", headers=link).status_code == 200
    assert site.http.delete("/api/videos/1", headers={"Origin": site.url}).status_code == 204


def test_nothing_is_shown_or_done_without_a_live_token(locked):
    locked.use_token(admin=True)
    for page in PAGES:
        locked.get(page)
    Tokens(locked.library.folder).revoke("token 0")
    for method, url in [(m, url) for m, _, url in operations(locked)] + [("get", page) for page in PAGES]:
        for header in locked.http.headers["Authorization"], "":
            assert locked.http.request(method, url, headers={"Authorization": header}).status_code == 401, url
    locked.get("/healthz")


def test_a_read_only_token_changes_nothing_and_sees_no_hidden_line(locked):
    hidden = locked.library.lines.correct(locked.line_id("office"), hidden=True)
    locked.use_token()
    for method, _, url in operations(locked):
        if method != "get":
            assert locked.http.request(method, url, json={}).status_code == 403, url
    assert len(locked.found("ferry")) == 3
    for path in "/api/videos/1/lines", "/videos/1":
        assert "Harbour Office" not in locked.get(path).text
    assert locked.http.get(f"/api/lines/{hidden.id}/crop").status_code == 404


def test_a_limited_token_finds_no_trace_of_other_collections(locked):
    ids = {
        "video_id": 2,
        "line_id": locked.line_id("secret"),
        "job_id": locked.library.jobs.page(video_id=2).items[0].id,
    }
    locked.use_token(admin=True)
    locked.get("/api/videos/2/thumbnail")  # so that it is in the cache
    locked.use_token(admin=True, collections=["news"])
    listings = list(PAGES)
    for method, path, url in operations(locked, **ids):
        if path != url:
            assert locked.http.request(method, url, json={}).status_code == 404, url
        elif method == "get":
            listings += [f"{url}?q=ferry", f"{url}?q=ferry&video=2", f"{url}?q=ferry&collection=private"]
    for url in listings:
        text = locked.http.get(url).text
        assert not any(trace in text for trace in ("Secret", "board.mp4", '"private"')), url
    assert len(locked.found("ferry")) == 2
    assert (
        locked.get("/api/videos").json()["counts"] == locked.get("/api/jobs").json()["counts"] == {"done": 1}
    )
    for method, url in ("get", "/metrics"), ("get", "/api/health"), ("post", "/api/reindex"):
        assert locked.http.request(method, url).status_code == 403
    assert locked.http.get("/videos/2").status_code == locked.http.get("/review?video=2").status_code == 404


def test_an_index_that_is_behind_gives_nothing_away(locked, monkeypatch):
    locked.use_token(collections=["news"])
    monkeypatch.setattr(locked.library.searcher, "flush", lambda *_: None)
    with locked.library.database.write() as db:
        videos.change(db, 1, collection="private")
    assert locked.library.search("ferry", collections=["news"])
    assert locked.found("ferry") == locked.get("/api/search/videos", q="ferry").json()["videos"] == []


def test_a_limited_admin_files_videos_only_in_its_collections(locked, film, tmp_path):
    locked.use_token(admin=True, collections=["news"])
    assert locked.http.patch("/api/videos/1", json={"collection": ""}).status_code == 403
    assert locked.upload(film("a.mp4", "Hello"), collection="private").status_code == 403
    assert locked.upload(film("a.mp4", "Hello")).json()["collection"] == "news"
    twin = locked.upload((tmp_path / "board.mp4").rename(tmp_path / "moved.mp4"))
    assert locked.library.videos.get(2).collection == "private"
    assert twin.status_code == 409 and "private" not in twin.text


def test_a_token_signs_a_browser_in(locked):
    token = Tokens(locked.library.folder).add("office")
    assert locked.http.post("/api/session", json={"token": "wrong"}).status_code == 401
    cookie = locked.http.post("/api/session", json={"token": f" {token}\n"}).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert locked.found("office")
    locked.http.delete("/api/session")
    assert locked.http.get("/api/search?q=office").status_code == 401
    assert token not in (locked.library.folder / "tokens.json").read_text()


def test_names_stay_text(serve, library, tmp_path):
    path = tmp_path / f'{MARKUP}"\r\nSet-Cookie: a=港.html'
    add(library, tmp_path / "a.mp4", [])
    library.videos.remove(1)
    (tmp_path / "a.mp4").rename(path)
    video = add(library, path, [], title=MARKUP, collection=MARKUP, metadata={MARKUP: [MARKUP]})
    site = serve()
    for url in "/", "/videos", f"/videos/{video}", "/jobs", f"/?q={MARKUP}&collection={MARKUP}x":
        response = site.get(url)
        assert "<img src=x" not in response.text and "&lt;img src=x" in response.text
        assert "default-src 'none'" in response.headers["content-security-policy"]
    for part in "media", "export":
        headers = site.get(f"/api/videos/{video}/{part}").headers
        assert "set-cookie" not in headers and "html" not in headers["content-type"]
        assert (
            headers["content-disposition"].count('"') == 2 and "%E6%B8%AF" in headers["content-disposition"]
        )
