"""Time the web server on a large library: searches, also while it reads, pages, pictures and uploads.

python benchmarks/web.py [--videos 10000] [--lines 100] [--keep DIR]
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode

import httpx
from sqlalchemy import literal, select

from framegrep.catalogue.schema import files, jobs
from framegrep.library import Library
from framegrep.settings import Settings
from framegrep_search.records import Line
from search import Archive, query_makers

SAMPLE = Path(__file__).parents[1] / "examples/sample_video.py"
LONG_VIDEO = 10_000  # lines in video 1: hours of news
PAGES = "/ /videos /videos?name=77 /videos?page=100 /jobs /jobs?page=100 /review /status /metrics /videos/2"
LONG = "/videos/1 /videos/1?q=the /api/videos/1/lines"
BROWSER_CONNECTIONS = 6


class ManyVideos(Archive):
    def __init__(self, videos: int, each: int) -> None:
        super().__init__(0)
        self.videos, self.each = videos, each

    def lines(self, number: int) -> list[Line]:
        return list(islice(self._endless(number), LONG_VIDEO if number == 1 else self.each))

    def fill(self, library: Library) -> None:
        super().fill(library)
        same = {"stamp": "", "state": "done", "priority": 0, "weight": 0, "created": 0, "finished": 1}
        rows = select(files.c.location, literal({}, jobs.c.options.type), *map(literal, same.values()))
        with library.database.write() as db:
            db.execute(jobs.insert().from_select(["location", "options", *same], rows))
        library.reindex()


@contextmanager
def server(folder: Path) -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "framegrep", "serve", "--port", "0", "--library", folder]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://\S+", process.stderr.readline())[0]
            with httpx.Client(base_url=url, timeout=600, trust_env=False) as http:
                yield http
        finally:
            process.terminate()


def milliseconds(http: httpx.Client, url: str) -> float:
    start = time.perf_counter()
    http.get(url).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def report(name: str, times: Iterable[float]) -> None:
    times = list(times)
    high = f"{quantiles(times, n=20)[-1]:.0f}" if len(times) >= 20 else ""
    print(f"| {name} | {len(times)} | {median(times):.0f} | {high} |", flush=True)


def upload(http: httpx.Client, path: Path) -> int:
    with path.open("rb") as file:
        return http.post("/api/videos", files={"file": file}).raise_for_status().json()["id"]


def to_first_hit(http: httpx.Client, sample: Path) -> tuple[int, float]:
    start = time.perf_counter()
    video = upload(http, sample)
    while not http.get("/api/search", params={"q": "ferry", "video": video}).json()["hits"]:
        if error := http.get(f"/api/videos/{video}").json()["error"]:
            sys.exit(error)
        time.sleep(0.1)
    return video, 1000 * (time.perf_counter() - start)


def time_uploads_and_pictures(http: httpx.Client, sample: Path) -> None:
    video, first = to_first_hit(http, sample)
    report("Upload of the 15 s sample to its first hit, models not yet loaded", [first])
    http.delete(f"/api/videos/{video}")
    video, second = to_first_hit(http, sample)
    report("The same, with the models loaded", [second])
    urls = [f"/api/videos/{video}/thumbnail?t={t / 4}" for t in range(60)]
    report("The first thumbnail", [milliseconds(http, urls[0])])
    report("A new thumbnail, 720p", (milliseconds(http, url) for url in urls[1:30]))
    report("A kept thumbnail", (milliseconds(http, url) for url in urls[:30]))
    start = time.perf_counter()
    with ThreadPoolExecutor(BROWSER_CONNECTIONS) as pool:
        list(pool.map(lambda url: milliseconds(http, url), urls[30:]))
    report("A page of 30 new thumbnails", [1000 * (time.perf_counter() - start)])
    report("A 12 s preview", (milliseconds(http, f"/api/videos/{video}/preview?start={t}") for t in range(3)))
    http.delete(f"/api/videos/{video}")


def while_reading(http: httpx.Client, sample: Path, urls: list[str]) -> Iterator[float]:
    """Two videos are in the queue throughout, so every core has one to read."""
    twin = sample.with_name("twin.mp4")
    twin.write_bytes(sample.read_bytes() + b"\0\0\0\x08free")  # an empty box makes it another file
    videos = upload(http, sample), upload(http, twin)
    for url in urls:
        for video in videos:
            if http.get(f"/api/videos/{video}").json()["state"] == "done":
                http.post(f"/api/videos/{video}/read").raise_for_status()
        time.sleep(0.05)  # as someone typing, and so that videos end and are indexed meanwhile
        yield milliseconds(http, url)
    for video in videos:
        http.delete(f"/api/videos/{video}")


def measure(http: httpx.Client, archive: Archive, sample: Path, count: int) -> None:
    makers = cycle(query_makers(archive, random.Random(0)).values())

    def searches(path: str) -> list[str]:
        return [f"{path}?{urlencode({'q': make()})}" for make in islice(makers, count)]

    print("| What | Times | Median, ms | 95th percentile, ms |\n|---|---|---|---|")
    time_uploads_and_pictures(http, sample)
    for name, path in ("Search API", "/api/search"), ("Search page", "/"):
        report(name, (milliseconds(http, url) for url in searches(path)))
        report(f"{name}, while videos are read", while_reading(http, sample, searches(path)))
    for url in PAGES.split():
        report(f"`{url}`", (milliseconds(http, url) for _ in range(20)))
    for url in LONG.split():
        report(f"`{url}`, {LONG_VIDEO:,} lines", (milliseconds(http, url) for _ in range(3)))
    for name in http.get("/api/formats").json():
        url = f"/api/videos/1/export?format={name}"
        report(f"Export of {LONG_VIDEO:,} lines as {name}", (milliseconds(http, url) for _ in range(3)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--videos", type=int, default=10_000)
    parser.add_argument("--lines", type=int, default=100, help="in each video")
    parser.add_argument("--queries", type=int, default=280, help="for each row of searches")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make the library here, or use it again")
    options = parser.parse_args()
    archive = ManyVideos(options.videos, options.lines)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder, sample = (options.keep or scratch / "library").absolute(), scratch / "sample.mp4"
        subprocess.run([sys.executable, SAMPLE, sample], check=True)
        with Library(Settings(folder)) as library:
            if not library.videos.page().items:
                archive.fill(library)
        measure(stack.enter_context(server(folder)), archive, sample, options.queries)


if __name__ == "__main__":
    main()
