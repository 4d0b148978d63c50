"""Lines, a catalogue and indexes for the tests of searching."""

from contextlib import closing, contextmanager

from framegrep_search.documents import Video
from framegrep_search.index import Server, open_index
from framegrep_search.records import Line
from support.opensearch import Gate

ENGINES = ["sqlite", "server"]


def cue(text, start=0.0, **fields):
    """Subtitle lines, one for each row of the text, stacked at the foot of the picture."""
    fields = {"role": "subtitle", "language": "en"} | fields
    rows = enumerate(text.split("\n"))
    return [
        Line(row, start, start + 2, box=(100, 600 + 40 * i, 500, 635 + 40 * i), **fields) for i, row in rows
    ]


def script(*texts, **fields):
    return [line for i, text in enumerate(texts) for line in cue(text, 3.0 * i, **fields)]


class Shelf:
    """A catalogue in memory."""

    def __init__(self):
        self.entries = {}

    def put(self, number, lines, **fields):
        revision = self.entries[number][0].revision + 1 if number in self.entries else 1
        video = Video(number, **{"path": f"/films/{number}.mp4", "revision": revision} | fields)
        self.entries[number] = video, dict(enumerate(lines, 1000 * number))
        return self.entries[number]

    def revisions(self):
        return {number: video.revision for number, (video, _) in self.entries.items()}

    def entry(self, number):
        return self.entries.get(number)


@contextmanager
def opened(request):
    """An empty index on the engine that a fixture's parameter names."""
    if request.param == "sqlite":
        yield open_index(request.getfixturevalue("tmp_path_factory").mktemp("index") / "index.db")
        return
    with (
        Gate(request.getfixturevalue("search_node")) as gate,
        closing(open_index(Server(gate.url, gate.index))) as index,
    ):
        yield index


def texts(index, query, filters=None, limit=50):
    return [hit.line.text for hit in index.search(query, filters, limit).items]


def marked(hit):
    return "~" * hit.near + "".join(f"[{text}]" if lit else text for text, lit in hit.pieces())
