"""Tickers, credits, clocks, signs and pages: each line once, with its whole text."""

import textwrap

import numpy as np
import pytest

from framegrep_indexer.read.neural import NeuralReader
from support.effects import Page, Ticker, filmed, rolling
from support.video import Caption, plain, timed

WIDE = "Council backs the plan for two hundred new homes near the old harbour"
CREDITS = ["Camera Anna Berg", "Sound Peter Novak", "摄影 王海", "Costumes Maria Santos", "Music Tom Baker"]
PROSE = [
    f"{who} {does} the {what}"
    for who, what in [("Anna", "garden"), ("Peter", "harbour"), ("Maria", "market"), ("Tom", "bridge")]
    for does in ["paints", "remembers", "crosses", "measures", "guards", "has found"]
]
STORY = textwrap.wrap(
    "The first boat of the day leaves before sunrise with bread and letters on board. Gulls follow her past "
    "the breakwater and out into open water where the wind turns cold. By seven she has reached an island "
    "so small that most maps forget it. Eleven families keep sheep there and grow potatoes behind stone "
    "walls. Children cross over for school unless a storm shuts the route. When that happens their teacher "
    "sends lessons by radio and nobody complains. Summer brings visitors who ask how anyone can bear such "
    "quiet. Most of them come back the next year and a few never go home. The captain says he knows which "
    "ones will stay from how they stand at the rail",
    32,
)
INWARDS = np.array([[16, 9], [-16, 9], [-16, -9], [16, -9]])
CAMERAS = {
    "shake": lambda t: np.array([14 * np.sin(7 * t) + 4 * np.sin(19 * t), 9 * np.sin(11 * t)]),
    "zoom": lambda t: 2.5 * (t - 0.5) * INWARDS,
    "perspective": lambda t: t * np.array([[12, -25], [12, 14], [12, -14], [12, 25]]),
}


@pytest.fixture
def readings(monkeypatch):
    """A list that gains an entry for each picture that the recogniser is given."""
    pictures, spell = [], NeuralReader.spell

    def counting(self, batch, *args, **kwargs):
        pictures.extend(batch)
        return spell(self, batch, *args, **kwargs)

    monkeypatch.setattr(NeuralReader, "spell", counting)
    return pictures


def assert_items(lines, ticker):
    assert [(line.text, line.role) for line in lines] == [(item, "ticker") for item in ticker.items]
    for line, times in zip(lines, ticker.times(), strict=True):
        assert (line.start, line.end) == pytest.approx(times, abs=0.2)


def test_a_ticker_item_wider_than_the_frame_is_one_line(read):
    ticker = Ticker([WIDE], speed=260)
    lines = read([ticker], 6)
    assert_items(lines, ticker)
    x0, _, x1, _ = lines[0].box_at(2.8)
    assert x0 == pytest.approx(640 - 260 * 2.8, abs=15) and x1 > 640


@pytest.mark.parametrize("between", ["  •  ", " " * 12], ids=["bullets", "gaps"])
def test_ticker_items_are_parted(read, between):
    ticker = Ticker(["Storm closes the road", "渡轮票价上涨", "Zoo gets two pandas"], between, speed=260)
    assert_items(read([ticker], 6), ticker)


def test_a_ticker_between_a_label_and_a_clock(read):
    ticker = Ticker(["Storm closes the coast road", "Ferry fares go up"], "  •  ", left=110, right=540)
    label = Caption("NEWS", 0, 6, (0.085, 0.92), 24, outline=0)
    clock = Caption("12:45", 0, 6, (0.92, 0.92), 24, outline=0)
    lines = read([ticker, label, clock], 5.4)
    assert [(line.text, line.role) for line in lines if not line.path] == [
        ("NEWS", "logo"),
        ("12:45", "clock"),
    ]
    assert_items([line for line in lines if line.path], ticker)


@pytest.mark.parametrize("start", [0.2, 0.32])
def test_a_lower_third_that_slides_in_is_one_line(read, start):
    def sliding(t):
        return 0.25 - 0.6 * max(0, 1 - (t - start) / 0.7) ** 2, 0.8

    (line,) = read([Caption("Weather Desk", start, 2.8, sliding)], 3)
    assert (line.text, line.role, line.end) == ("Weather Desk", "lower_third", 2.8)
    assert line.start == pytest.approx(start + 0.2, abs=0.25)  # at some time while it crosses the border


def test_each_rolling_credit_is_one_line(read):
    lines = read(rolling(CREDITS), 5, background=plain(0))
    assert [(line.text, line.role) for line in lines] == [(row, "credits") for row in CREDITS]
    for number, line in enumerate(lines):
        assert (line.start, line.end) == pytest.approx((number / 2 + 0.05, number / 2 + 2.7), abs=0.2)
        _, y0, _, y1 = line.box_at(number / 2 + 1.375)
        assert (y0 + y1) / 2 == pytest.approx(180, abs=8)


def test_a_running_clock_is_one_line_for_each_value(read):
    clock = Caption(lambda t: f"12:59:{37 + int(t + 1e-6)}", 0, 4, (0.85, 0.1))
    lines = read([clock], 4)
    assert timed(lines) == [(f"12:59:{37 + n}", 25 * n, 25 * n + 25) for n in range(4)]
    assert {line.role for line in lines} == {"clock"}


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_filmed_sign_is_one_line_of_scene_text(read, camera):
    cue = Caption("Is this the way?", 0.6, 2.0)
    lines = read([cue], 2.6, background=filmed("Harbour Street", CAMERAS[camera]))
    assert timed(lines) == [("Harbour Street", 0, 65), *timed([cue])]
    assert [(line.kind, line.role) for line in lines] == [("scene", None), ("graphics", "subtitle")]


def test_a_slide_in_two_columns_is_read_in_order(read):
    left, right = Page(PROSE[:7], 0, 1, top=100), Page(PROSE[7:14], 0, 1, left=340, top=100)
    lines = read([Page(["Who does what"], 0, 1, size=36), left, right], 1, background=plain(250))
    assert timed(lines) == [(row, 0, 25) for row in ["Who does what", *PROSE[:14]]]
    assert [line.role for line in lines] == ["title"] + 14 * ["other"]


def test_a_slide_is_not_read_again_as_it_is_built_up(read, readings):
    added = [Page([row], 0.6 * n, 3.6, left=340, top=40 * n) for n, row in enumerate(PROSE[10:15], 1)]
    lines = read([Page(PROSE[:10], 0, 3.6), *added], 3.6, background=plain(250))
    assert timed(lines) == [(row, 15 * max(0, n - 9), 90) for n, row in enumerate(PROSE[:15])]
    assert len(readings) < 3 * len(lines)  # the whole page at each change would be five times


@pytest.mark.parametrize("rows", [STORY, PROSE], ids=["unlike rows", "like rows"])
@pytest.mark.parametrize(
    "scrolled",
    [lambda t: np.interp(t, [0.5, 1.7, 2.3, 3.3], [0, 224, 224, 448]), lambda t: 112 * min(4, int(t / 0.8))],
    ids=["smoothly", "in jumps"],
)
def test_each_line_of_a_scrolling_page_is_read_once(read, readings, scrolled, rows):
    lines = read([Page(rows, 0, 4, scrolled=scrolled)], 4, background=plain(250))
    assert [(line.text, line.role) for line in lines] == [(row, "other") for row in rows]
    assert len(readings) < 4 * len(lines)
