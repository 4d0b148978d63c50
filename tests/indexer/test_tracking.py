"""The tracker's own bookkeeping, and that no text, however placed or moved, breaks it."""

import json
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from framegrep_indexer import geometry
from framegrep_indexer.belief import Claim, settle_kinds
from framegrep_indexer.tidy import tidy
from framegrep_indexer.track.tape import Tape
from framegrep_search.records import Line, Waypoint
from support.video import Caption

TEXTS = [
    "Ferry",
    "7",
    "渡轮五点出发",
    "12:45:01",
    "· ·",
    "|",
    "Storm closes the coast road • Fares go up again",
]
BOX = (100, 100, 200, 130)


def wild_caption(chance):
    x, y = chance.uniform(-0.1, 1.1), chance.choice([chance.random(), 0, 1])
    across, down, sway = chance.choice([0, -0.3, 0.8]), chance.choice([0, 0, -0.3]), chance.choice([0, 9])
    start = chance.choice([0, chance.random()])

    def place(t):
        return x + across * t + 0.05 * math.sin(sway * t), y + down * t

    return Caption(
        chance.choice(TEXTS), start, start + chance.choice([0.1, 9]), place, chance.choice([8, 20, 70])
    )


@pytest.mark.parametrize("seed", range(20))
def test_any_jumble_of_text_gives_well_formed_lines(read, seed):
    chance = random.Random(seed)
    size = chance.choice([(320, 180), (96, 64), (180, 320), (480, 48)])
    for line in read([wild_caption(chance) for _ in range(5)], 2, size=size):
        assert 0 <= line.start < line.end <= 2
        assert line.text == line.text.strip() != ""
        assert [point.t for point in line.path] == sorted(point.t for point in line.path)
        json.dumps(line.to_dict(), allow_nan=False)


class Ruler:
    """A frame in which each column's shade says where it lies on a tape that has moved by `shift`."""

    size = 200, 40

    def __init__(self, shift):
        self.shift = shift

    def crop(self, quad, size):
        x0, _, x1, _ = geometry.bounds(quad)
        shades = (np.linspace(x0, x1, size[0], endpoint=False) - self.shift + 400) / 4
        return np.broadcast_to(shades[None, :, None], (size[1], size[0], 3)).astype(np.uint8)


@settings(derandomize=True, max_examples=200)
@given(st.integers(3, 60), st.lists(st.tuples(st.integers(-20, 20), st.integers(0, 40)), max_size=5))
def test_a_tape_puts_each_column_where_it_belongs(width, steps):
    first = geometry.box_quad(100, 0, 100 + width, 20)
    tape, shift = Tape(0, Ruler(0).crop(first, (width, 20)), first), 0
    for t, (move, reach) in enumerate(steps, 1):
        shift += move
        tape.move(t, move)
        tape.extend(Ruler(shift), max(0, tape.left + shift - reach), min(200, tape.right + shift + reach))
    expected = (np.arange(tape.left, tape.right) + 400) / 4
    assert np.abs(tape.picture()[0, :, 0] - expected).max() <= 1


def sign(text, start, end, confidence=1.0):
    path = Waypoint(start, BOX), Waypoint(end, BOX)
    return Line(text, start, end, "scene", confidence=confidence, box=BOX, path=path)


def test_a_sign_that_was_hidden_for_a_moment_is_one_line_in_its_best_words():
    (line,) = tidy([sign("Harbonr Road", 1, 2, confidence=0.9), sign("Harbour Road", 3, 4)], 0, 9)
    assert (line.text, line.start, line.end) == ("Harbour Road", 1, 4)


def test_signs_that_clearly_differ_by_a_digit_stay_two():
    assert len(tidy([sign("Platform 18", 1, 2), sign("Platform 19", 2, 4)], 0, 9)) == 2


@pytest.mark.parametrize(
    ("unsure", "signs", "end", "kind"),
    [(True, 3, 5, "scene"), (False, 3, 5, "graphics"), (True, 2, 5, "graphics"), (True, 3, 2, "graphics")],
)
def test_a_line_of_doubtful_kind_that_keeps_time_with_signs_is_one(unsure, signs, end, kind):
    claim = Claim(Line("CENTRE COURT", 0, end, box=BOX), "credible", False, True, unsure)
    settle_kinds([claim, *(Claim(sign("Exit", 0, 5), "credible", False, True, False) for _ in range(signs))])
    assert claim.line.kind == kind
