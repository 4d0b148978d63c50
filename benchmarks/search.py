"""Time reindexing and searching a library of English and Chinese lines with real word frequencies.

python benchmarks/search.py --lines 1000000 [--server URL | --opensearch]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from statistics import median, quantiles

from wordfreq import get_frequency_dict

from framegrep.catalogue.lines import replace_lines
from framegrep.catalogue.videos import create
from framegrep.library import Library
from framegrep.settings import Settings
from framegrep_search.hits import Filters
from framegrep_search.records import Line, Transcript, VideoInfo

LINES_IN_VIDEO = 500
VOCABULARY = 100_000  # words of each language


class Language:
    def __init__(self, code: str, space: str) -> None:
        frequencies = sorted(get_frequency_dict(code).items(), key=lambda item: -item[1])
        listed = [(word, share) for word, share in frequencies if word.isascii() == (code == "en")]
        self.code, self.space = code, space
        self.words, shares = zip(*listed[:VOCABULARY], strict=True)
        self.weights = list(accumulate(shares))

    def text(self, rng: random.Random, words: int) -> str:
        return self.space.join(rng.choices(self.words, cum_weights=self.weights, k=words))


class Archive:
    """Made-up videos: subtitles of one or two lines, some signs, a logo and a clock."""

    def __init__(self, lines: int) -> None:
        self.languages = Language("en", " "), Language("zh", "")
        self.videos = max(1, lines // LINES_IN_VIDEO)

    def fill(self, library: Library) -> None:
        for number in range(1, self.videos + 1):
            path = f"/films/{number}.mp4"
            summary = Transcript(VideoInfo(path, 1000, 1280, 720), []).to_dict()
            details = {"collection": f"c{number % 50}", "metadata": {"year": 1980 + number % 40}}
            with library.database.write() as db:
                (video,) = create(db, [path], state="done", **details)
                replace_lines(db, video, ["picture"], self.lines(number), summary=summary, added=number)

    def lines(self, number: int) -> list[Line]:
        return list(islice(self._endless(number), LINES_IN_VIDEO))

    def _endless(self, number: int) -> Iterator[Line]:
        rng, language = random.Random(number), self.languages[number % 5 < 2]
        for t in range(0, 10**6, 3):
            if t % 150 == 0:
                yield Line(f"Channel {number % 9}", t, t + 150, role="logo", box=(0, 0, 99, 30))
            if t % 60 == 0:
                yield Line(f"12:{t // 60:02}", t, t + 60, role="clock", box=(900, 0, 999, 30))
            if rng.random() < 0.05:
                yield Line(
                    language.text(rng, 2), t, t + 2, "scene", None, language.code, 0.9, (9, 99, 99, 130)
                )
            for row in range(1 + (rng.random() < 0.4)):
                text, box = language.text(rng, rng.randint(4, 9)), (100, 600 + 40 * row, 900, 635 + 40 * row)
                yield Line(text, t, t + 2, "graphics", "subtitle", language.code, 0.98, box)


def query_makers(archive: Archive, rng: random.Random) -> dict[str, Callable[[], str]]:
    english, chinese = archive.languages

    def word(first: int, last: int) -> str:
        return rng.choice(rng.choice(archive.languages).words[first:last])

    def remembered() -> str:
        text = rng.choice(archive.lines(rng.randint(1, archive.videos))).text
        return " ".join(text.split()[:4]) if text.isascii() else text[:6]

    def misspelt(text: str) -> str:
        i = rng.randrange(len(text))
        wrong = rng.choice("etaoinsr") if text.isascii() else chinese.text(rng, 1)[0]
        return text[:i] + wrong + text[i + 1 :]

    return {
        "rare": lambda: word(20_000, VOCABULARY),
        "common": lambda: word(0, 100),
        "one character": lambda: word(0, 20_000)[0],
        "misspelt word": lambda: misspelt(word(200, 20_000)),
        "phrase": remembered,
        "misspelt phrase": lambda: misspelt(remembered()),
        "half typed": lambda: english.text(rng, 2) + " " + english.text(rng, 1)[:2],
    }


def ways_to_search(library: Library, archive: Archive) -> dict[str, Callable[[str], object]]:
    filters = {
        "scene only": Filters(kind="scene"),
        "collection and year": Filters(collections=["c7"], metadata={"year": 1987}),
        "two videos": Filters(videos=[1, archive.videos]),
        "oldest tenth": Filters(added_before=archive.videos / 10 + 1),
    }
    return {"grouped": library.search_videos} | {
        name: partial(library.search_page, filters=f) for name, f in filters.items()
    }


def report(
    name: str, search: Callable[[str], object], queries: list[str], clock: Callable[[], float]
) -> None:
    times = []
    for query in queries:
        start = clock()
        search(query)
        times.append(1000 * (clock() - start))
    worst, query = max(zip(times, queries, strict=True))
    print(
        f"| {name} | {median(times):.1f} | {quantiles(times, n=20)[-1]:.1f} | {worst:.0f} ({query}) |",
        flush=True,
    )


def search_command(settings: Settings, query: str) -> None:
    unset = ("FRAMEGREP_", "PYTHONDONTWRITEBYTECODE")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(unset)} | {
        "FRAMEGREP_LIBRARY": str(settings.folder),
        "FRAMEGREP_ELASTICSEARCH": settings.elasticsearch,
        "PYTHONPYCACHEPREFIX": str(settings.folder / "bytecode"),  # compiled, as pip leaves an install
    }
    command = [sys.executable, "-m", "framegrep", "search", "--", query]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode > 1 or "Traceback" in done.stderr:
        sys.exit(done.stderr)


def cpu_time() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


def measure(library: Library, archive: Archive, count: int, clock: Callable[[], float]) -> None:
    if not library.videos.page().items:
        archive.fill(library)
    start = clock()
    lines = library.reindex() * LINES_IN_VIDEO
    print(f"Reindexed {lines:,} lines in {clock() - start:.1f} s\n")
    rng = random.Random(0)
    makers = query_makers(archive, rng)
    mixed = [make() for make in [*makers.values()] * count]
    for query in mixed[-300:]:  # a server compiles its code as it runs
        library.search(query)
    print("| Queries | Median, ms | 95th percentile, ms | Worst, ms |\n|---|---|---|---|")
    for name, make in makers.items():
        report(name, library.search, [make() for _ in range(count)], clock)
    for name, search in ways_to_search(library, archive).items():
        report(f"all kinds, {name}", search, mixed[:count], clock)
    search_command(library.settings, "渡輪碼頭 warmup")
    report("the whole command", partial(search_command, library.settings), mixed[:21], clock)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--queries", type=int, default=200, help="of each kind")
    parser.add_argument(
        "--cpu", action="store_true", help="count CPU time, not a server's, on a busy machine"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make the library here, or use it again")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--server", default="", metavar="URL", help="a scratch server; the index stays on it")
    where.add_argument("--opensearch", action="store_true", help="start the tests' OpenSearch")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if options.opensearch:
            sys.path.append(str(Path(__file__).parents[1] / "tests"))
            from support.opensearch import running_node

            options.server = stack.enter_context(running_node("-Xms2g -Xmx2g -XX:+UseParallelGC")).url
        library = stack.enter_context(Library(Settings(folder, elasticsearch=options.server)))
        measure(
            library, Archive(options.lines), options.queries, cpu_time if options.cpu else time.perf_counter
        )


if __name__ == "__main__":
    main()
