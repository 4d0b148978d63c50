"""A small library of known lines, a server on it, and a browser."""

import io
import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import httpx
import pytest
import uvicorn
from PIL import Image

from framegrep import Library
from framegrep.web.app import create_app
from framegrep.web.tokens import Tokens
from framegrep_indexer.video import inspect
from framegrep_search.language import language_of
from framegrep_search.records import Line, Transcript
from support.library import PATIENCE, until
from support.video import Caption, render

SIZE = 320, 180
FERRY_BOX = 70, 144, 250, 170
MARKUP = "<img src=x onerror=alert(1)>"
QUIET_BROWSER = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-proxy-server"
)


def line(text, start, end, role="subtitle", box=FERRY_BOX, **more):
    return Line(text, start, end, role=role, language=language_of(text), box=box, **more)


NEWS = [
    line("The ferry leaves", 1, 2),
    line("Harbour Office", 1, 3, "lower_third", (10, 100, 130, 120)),
    line("FERRY TERMINAL", 3, 4, None, (200, 40, 300, 60), kind="scene"),
    line("渡轮七点出发", 4, 5),
    line("Tlckets sold here", 5, 6, confidence=0.4),
    line("~x~ noise", 6, 7, confidence=0.5),
    line(MARKUP, 7, 8, confidence=0.6),
]
PRIVATE = [line("Secret ferry plans", 0.2, 1, confidence=0.3)]


def colour_of_each_second(t, size):
    """A frame tells its own time: its red is 16 for each whole second."""
    return Image.new("RGB", size, (16 * int(t) % 256, 90, 90))


def second_shown(jpeg):
    return round(Image.open(io.BytesIO(jpeg)).getpixel((4, 4))[0] / 16)


def add(library, path, lines, seconds=1.5, **details):
    """Store the lines as a video's transcript, and return its id. A file that is not there is rendered."""
    if not Path(path).exists():
        captions = [Caption("The ferry leaves", 1, 2, size=20), Caption(Path(path).stem, 0, 0.2)]
        render(path, captions, seconds, SIZE, 5, colour_of_each_second)
    video_id = library.store(path, Transcript(replace(inspect(Path(path)), path=str(path)), lines)).video_id
    return library.videos.describe(video_id, **details).id


@dataclass
class Site:
    library: Library
    url: str
    http: httpx.Client

    def get(self, path, **params):
        response = self.http.get(path, params=params or None)
        assert response.status_code == 200, response.text
        return response

    def found(self, query, **params):
        return [hit["text"] for hit in self.get("/api/search", q=query, **params).json()["hits"]]

    def line_id(self, query):
        return self.library.search(query)[0].line_id

    def upload(self, content, name="clip.mp4", **fields):
        content = content.read_bytes() if isinstance(content, Path) else content
        return self.http.post("/api/videos", files={"file": (name, content)}, data=fields)

    def use_token(self, **grant):
        tokens = Tokens(self.library.folder)
        token = tokens.add(f"token {len(tokens.stored())}", **grant)
        self.http.headers["Authorization"] = f"Bearer {token}"
        return token


def client(url):
    return httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False)


@contextmanager
def serving(library, locked=False, reading=False):
    """In a thread of this process. Unless `reading`, the queue stands still."""
    app = create_app(library, locked, threads=1)
    config = uvicorn.Config(
        app, log_config=None, lifespan="on" if reading else "off", ws="none", timeout_graceful_shutdown=1
    )
    server = uvicorn.Server(config)
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        until(lambda: server.started)
        try:
            with client(url) as http:
                yield Site(library, url, http)
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve(library):
    with ExitStack() as stack:
        yield lambda served=library, **options: stack.enter_context(serving(served, **options))


@pytest.fixture
def stocked(library, tmp_path):
    """Video 1 is news.mp4 in the collection news, and video 2 is board.mp4 in private."""
    add(library, tmp_path / "news.mp4", NEWS, 9, collection="news", metadata={"year": 1998})
    add(library, tmp_path / "board.mp4", PRIVATE, collection="private")
    return library


@pytest.fixture
def site(stocked, serve):
    return serve()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE / 3)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_BROWSER.split())


@pytest.fixture
def page(browser):
    """Fails the test on a script error, an alert, a breach of the security policy or an outside request."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(1000 * PATIENCE / 3)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda r: r.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(r.url))
        yield page
    assert not faults
