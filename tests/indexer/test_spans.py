"""A video read in spans gives the lines of a single pass, wherever the cuts fall."""

from itertools import pairwise

import pytest

from framegrep_indexer import spans
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.pipeline import read_span
from support.effects import Ticker, Typed, filmed, rolling
from support.video import Caption, plain, render

FRAME = 0.0401
CHARACTER = 24  # pixels; the ends of a moving line are known to about this
CROSSING = 0.1  # seconds; when a moving line crosses the border is worked out from its speed, not seen
CUES = [
    Caption("NORTH TV", 0, 5, (0.85, 0.1)),
    Caption("Room 305 is on your left", 0.4, 2.0),
    Caption("Room 306 is on your left", 2.0, 3.2),
    Caption("快跑", 3.28, 3.6),
    Caption("快跑", 3.68, 4.4),
]
ITEMS = [
    "Ferry fares go up",
    "Council backs the plan for the new homes near the old harbour",
    "Zoo gets pandas",
]
CREDITS = ["Camera Anna Berg", "Sound Peter Novak", "Music Tom Baker"]

# What is shown, for how long, on what, and sets of cuts. The next span begins 1.5 s before a cut.
SCENES = {
    "cues": (CUES, 4.6, None, [[1.2, 2.0, 3.5], [2.04, 3.46, 3.64], [1.9, 3.2, 3.54]]),
    "ticker": ([Ticker(ITEMS, speed=280)], 7.4, None, [[1.7, 3.4, 5.1], [2.5, 4.3, 6.9]]),
    "typing": ([Typed("The harvest came early that year", 0.2, 3.6)], 3.8, None, [[1.6], [2.7]]),
    "credits": (rolling(CREDITS), 4, plain(0), [[1.1, 2.8], [1.7, 3.7]]),
    "sign": ([], 3.6, filmed("Harbour Street", lambda t: (12 * t, 4 * t)), [[2.2]]),
}


def read_in_spans(path, cuts):
    return spans.join([read_span(path, span) for span in spans.cut_at(ReadOptions(threads=1), cuts)]).lines


@pytest.mark.parametrize("scene", SCENES)
def test_spans_match_a_single_pass(tmp_path, scene):
    captions, duration, background, plans = SCENES[scene]
    path = render(tmp_path / "clip.mp4", captions, duration, background=background)
    whole = read_in_spans(path, [])
    assert len(whole) == {"cues": 5, "ticker": 3, "credits": 3}.get(scene, 1)
    slack = CROSSING if scene in ("ticker", "credits") else FRAME
    for cuts in plans:
        lines = read_in_spans(path, cuts)
        assert [(a.text, a.kind, a.role) for a in lines] == [(b.text, b.kind, b.role) for b in whole], cuts
        for a, b in zip(lines, whole, strict=True):
            assert (a.start, a.end) == pytest.approx((b.start, b.end), abs=slack), (cuts, a.text)
            middle = (b.start + b.end) / 2
            assert a.box_at(middle) == pytest.approx(b.box_at(middle), abs=CHARACTER), (cuts, a.text)
            assert all(p.t < q.t for p, q in pairwise(a.path))
