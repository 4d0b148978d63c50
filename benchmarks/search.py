"""Time rebuilding and searching an index of English and Chinese lines with real word frequencies.

python benchmarks/search.py --lines 1000000 [--server URL | --opensearch]
"""

import argparse
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import accumulate
from pathlib import Path
from statistics import median, quantiles

from wordfreq import get_frequency_dict

from framegrep_search.documents import Lines, Video
from framegrep_search.hits import Filters
from framegrep_search.index import Index, Server, open_index
from framegrep_search.records import Line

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
    """A catalogue of made-up videos: subtitles of one or two lines, some signs, a logo and a clock."""

    def __init__(self, lines: int) -> None:
        self.languages = Language("en", " "), Language("zh", "")
        self.videos = max(1, lines // LINES_IN_VIDEO)

    def revisions(self) -> dict[int, int]:
        return dict.fromkeys(range(1, self.videos + 1), 1)

    def entry(self, number: int) -> tuple[Video, Lines]:
        metadata = {"year": 1980 + number % 40}
        video = Video(number, f"/films/{number}.mp4", "", f"c{number % 50}", number, metadata, revision=1)
        lines = self._lines(random.Random(number), self.languages[number % 5 < 2], number)
        return video, dict(zip(range(LINES_IN_VIDEO), lines, strict=False))

    def _lines(self, rng: random.Random, language: Language, number: int) -> Iterator[Line]:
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
        text = archive.entry(rng.randint(1, archive.videos))[1][rng.randrange(LINES_IN_VIDEO)].text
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


def ways_to_search(index: Index, archive: Archive) -> dict[str, Callable[[str], object]]:
    filters = {
        "scene only": Filters(kind="scene"),
        "collection and year": Filters(collections=["c7"], metadata={"year": 1987}),
        "two videos": Filters(videos=[1, archive.videos]),
        "oldest tenth": Filters(added_before=archive.videos / 10 + 1),
    }
    return {"grouped": index.search_videos} | {
        name: partial(index.search, filters=f) for name, f in filters.items()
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


def measure(index: Index, archive: Archive, count: int, clock: Callable[[], float]) -> None:
    if index.out_of_step(archive):
        start = clock()
        index.rebuild(archive)
        print(
            f"Rebuilt {archive.videos * LINES_IN_VIDEO:,} lines in {clock() - start:.1f} s, making them included\n"
        )
    rng = random.Random(0)
    makers = query_makers(archive, rng)
    for make in [*makers.values()] * 50:  # a server compiles its code as it runs
        index.search(make())
    print("| Queries | Median, ms | 95th percentile, ms | Worst, ms |\n|---|---|---|---|")
    for name, make in makers.items():
        report(name, index.search, [make() for _ in range(count)], clock)
    for name, search in ways_to_search(index, archive).items():
        report(f"all kinds, {name}", search, [rng.choice([*makers.values()])() for _ in range(count)], clock)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--queries", type=int, default=200, help="of each kind")
    parser.add_argument("--cpu", action="store_true", help="count this process's CPU time, on a busy machine")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--file", type=Path, help="keep the SQLite index here, and use it again")
    where.add_argument("--server", help="use the index framegrep-benchmark at this URL")
    where.add_argument("--opensearch", action="store_true", help="start the tests' OpenSearch")
    options = parser.parse_args()
    with ExitStack() as stack:
        place = options.file or Path(stack.enter_context(tempfile.TemporaryDirectory())) / "index.db"
        if options.opensearch:
            sys.path.append(str(Path(__file__).parents[1] / "tests"))
            from support.opensearch import running_node

            options.server = stack.enter_context(running_node("-Xms2g -Xmx2g -XX:+UseParallelGC")).url
        index = open_index(Server(options.server, "framegrep-benchmark") if options.server else place)
        stack.enter_context(closing(index))
        measure(
            index,
            Archive(options.lines),
            options.queries,
            time.process_time if options.cpu else time.perf_counter,
        )


if __name__ == "__main__":
    main()
