"""Lines as a reader would report them, boxed by a real font's measures, with no video."""

from framegrep_search.language import language_of
from framegrep_search.records import Line, Waypoint
from support.video import FONT, load_font


def line(text, start, end, x=640, y=660, size=36, anchor="mm", **fields):
    """The box holds the ink, so it is taller for words with tails."""
    left, top, right, bottom = load_font(FONT, size).getbbox(text, anchor=anchor)
    margin = (bottom - top) / 8
    box = tuple(
        round(n) for n in (x + left - margin, y + top - margin, x + right + margin, y + bottom + margin)
    )
    return Line(text, start, end, language=language_of(text), box=box, **fields)


def left(text, start, end, x=80, y=660, size=36):
    return line(text, start, end, x, y, size, "lm")


def run(texts, start=1, length=2, pause=0.1, place=line, **where):
    """One after another in one place."""
    starts = [start + n * (length + pause) for n in range(len(texts))]
    return [place(text, t, t + length, **where) for text, t in zip(texts, starts, strict=True)]


def rows(texts, start, end, y, pitch, place=line, **where):
    return [place(text, start, end, y=y + n * pitch, **where) for n, text in enumerate(texts)]


def moved(still, *shifts):
    """Each shift is a time, and how far right and down the line then is."""
    x0, y0, x1, y1 = still.box
    path = tuple(Waypoint(t, (x0 + dx, y0 + dy, x1 + dx, y1 + dy)) for t, dx, dy in shifts)
    return Line(
        still.text, still.start, still.end, still.kind, language=still.language, box=still.box, path=path
    )
