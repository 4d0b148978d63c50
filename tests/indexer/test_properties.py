"""Seeded random checks of the indexer's arithmetic."""

import json
import math
from dataclasses import replace
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from framegrep_indexer import geometry, spans
from framegrep_indexer.classify.roles import with_roles
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.order import in_reading_order
from framegrep_indexer.read.spelling import Spelling
from framegrep_indexer.track import paths
from framegrep_search.records import Gap, Kind, Line, Role, Source, Transcript, VideoInfo, Waypoint

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
VIDEO = VideoInfo("clip.mp4", 60, 1280, 720)

pixels, sides, times = (
    st.integers(-200, 1400),
    st.integers(0, 400),
    st.integers(0, 1500).map(lambda n: n / 25),
)
boxes = st.builds(lambda x, y, w, h: (x, y, x + w, y + h), pixels, pixels, sides, sides)


@st.composite
def quads(draw):
    angle = math.radians(draw(st.integers(-180, 180)))
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    level = geometry.box_quad(0, 0, draw(st.integers(8, 300)), draw(st.integers(8, 60)))
    return np.float32(level @ turn + [draw(st.integers(0, 200)), draw(st.integers(0, 200))])


@st.composite
def tracks(draw):
    """Rows of t, x0, y0, x1, y1, for a box that wanders."""
    steps = np.array(
        draw(st.lists(st.tuples(st.integers(-30, 30), st.integers(-30, 30)), min_size=2, max_size=20))
    )
    corners = steps.cumsum(axis=0) + 200
    return np.column_stack([np.arange(len(steps)) / 4, corners, corners + np.array([120, 30])])


@st.composite
def spellings(draw):
    text = draw(st.text("abAB1 ,一二Ａ", max_size=10))
    scores = draw(st.lists(st.floats(0, 1), min_size=len(text), max_size=len(text)))
    return Spelling(text, np.array(scores), np.arange(len(text)) / 2)


@st.composite
def lines(draw):
    start, end = sorted((draw(times), draw(times)))
    waypoints = sorted(draw(st.dictionaries(times, boxes, max_size=3)).items())
    return Line(
        draw(st.text(max_size=8) | st.sampled_from(["12:30", "7", "Anna Berg", "Why not?", "快跑"])),
        start,
        end,
        kind=draw(st.sampled_from(get_args(Kind))),
        role=draw(st.sampled_from([None, *get_args(Role)])),
        confidence=draw(st.floats(0, 1)),
        box=draw(boxes),
        quad=draw(st.just(()) | st.tuples(*[st.tuples(pixels, pixels)] * 4)),
        path=tuple(Waypoint(*point) for point in waypoints),
        source=draw(st.sampled_from(get_args(Source))),
    )


@seeded
@given(boxes, boxes)
def test_shared_is_a_share_and_the_union_holds_both(a, b):
    assert 0 <= geometry.shared(a, b) == geometry.shared(b, a) <= 1
    assert geometry.intersect(a, geometry.union(a, b)) == a
    assert geometry.area(geometry.intersect(a, b)) <= min(geometry.area(a), geometry.area(b))


@seeded
@given(quads(), boxes)
def test_measure_undoes_place(quad, box):
    assert geometry.measure(quad, geometry.place(quad, box)) == pytest.approx(box, abs=0.05)


@seeded
@given(quads(), st.integers(1, 20))
def test_padding_keeps_the_slant_and_covers_the_quad(quad, margin):
    padded = geometry.pad(quad, margin, margin)
    assert geometry.height(padded) == pytest.approx(geometry.height(quad) + 2 * margin, abs=0.01)
    assert geometry.slant(padded) == pytest.approx(geometry.slant(quad), abs=0.01)
    assert geometry.covered(quad, padded) == pytest.approx(1, abs=0.01)
    assert geometry.covered(padded, quad) < 1


@seeded
@given(st.integers(0, 20), st.integers(0, 20), st.integers(2, 20), st.integers(2, 20), st.integers(0, 3))
def test_straightening_whole_pixels_only_cuts_and_turns(x, y, width, height, turns):
    picture = np.random.default_rng(0).integers(0, 256, (40, 40), np.uint8)
    quad = np.roll(geometry.box_quad(x, y, x + width, y + height), -turns, axis=0)
    expected = np.rot90(picture[y : y + height, x : x + width], turns)
    assert np.array_equal(geometry.straighten(picture, quad, geometry.size_at(quad, 96)), expected)


@seeded
@given(tracks(), st.integers(1, 20))
def test_a_simplified_path_stays_within_its_tolerance(path, tolerance):
    simple = paths.simplify(path, tolerance)
    redrawn = np.column_stack([np.interp(path[:, 0], simple[:, 0], column) for column in simple.T])
    assert np.abs(redrawn - path).max() <= tolerance + 1e-6
    assert len(paths.simplify(redrawn, 1e-6)) <= len(simple)


@seeded
@given(tracks())
def test_running_out_only_adds_to_the_ends(path):
    longer = paths.run_out(path, (150, 150, 400, 300))
    assert (np.diff(longer[:, 0]) > 0).all()
    assert np.array_equal(longer[np.isin(longer[:, 0], path[:, 0])], path)


@seeded
@given(st.integers(50, 400), st.integers(20, 900))
def test_a_crawl_shows_from_its_first_edge_to_its_last(speed, width):
    path = np.array([(t, 700 - speed * t, 0, 700 + width - speed * t, 30) for t in range(40)], float)
    shown = paths.within(path, 100, 600)
    assert (shown[0, 1], shown[-1, 3]) == pytest.approx((600, 100))
    assert shown[-1, 0] - shown[0, 0] == pytest.approx((500 + width) / speed)


@seeded
@given(spellings(), st.integers(0, 10))
def test_a_spelling_keeps_each_character_with_its_score_and_place(spelling, at):
    whole, stripped = spelling[:at] + spelling[at:], spelling.strip()
    assert whole.text == spelling.text and np.array_equal(whole.scores, spelling.scores)
    assert (
        stripped.text == spelling.text.strip() == "".join(spelling.text[int(2 * x)] for x in stripped.places)
    )
    assert len(spelling.letters[0]) == len(spelling.letters[1])
    assert 0 <= spelling.confidence <= 1


@seeded
@given(spellings(), st.sampled_from("2三"))
def test_sure_readings_agree_only_in_the_same_letters(spelling, extra):
    sure = replace(spelling, scores=np.ones(len(spelling.text)))
    longer = sure + Spelling(extra, np.ones(1), np.array([9.0]))
    assert sure.agrees(replace(sure, text=sure.text.upper().replace(",", " ")))
    assert not sure.agrees(longer) and not longer.agrees(sure)
    assert longer.extends(sure) and not sure.extends(longer)


@seeded
@given(st.floats(0.1, 1e5), st.floats(0, 0.99), st.none() | st.floats(0.1, 1e5), st.floats(100, 600))
def test_spans_cover_the_stretch_and_overlap(duration, share, seconds, length):
    options = ReadOptions(
        start=share * duration, end=seconds and share * duration + seconds, reader="tesseract"
    )
    plan = spans.plan(replace(VIDEO, duration=duration), options, length)
    assert (plan[0].start, plan[-1].end) == (options.start, options.end)
    assert all(a.end - b.start == pytest.approx(spans.OVERLAP, abs=0.002) for a, b in pairwise(plan))
    assert all(min(duration, span.end or duration) - span.start < 1.6 * length for span in plan)
    assert {span.reader for span in plan} == {"tesseract"}


@seeded
@given(st.lists(lines(), max_size=8), st.randoms(use_true_random=False))
def test_order_loses_nothing_and_does_not_hang_on_the_order_given(some, random):
    some = [replace(line, start=line.start // 30, path=()) for line in some]
    ordered, again = in_reading_order(some), in_reading_order(random.sample(some, len(some)))
    assert sorted(map(id, ordered)) == sorted(map(id, some))
    assert all(a.start <= b.start for a, b in pairwise(ordered))
    assert [(line.box, line.text) for line in ordered] == [(line.box, line.text) for line in again]


@seeded
@given(st.integers(1, 3), st.integers(2, 6), st.sampled_from(["prose", "table", "upright"]), st.randoms())
def test_prose_is_read_by_columns_a_table_by_rows_and_upright_text_from_the_right(across, down, form, random):
    cells = [(column, row) for column in range(across) for row in range(1 if form == "upright" else down)]
    width, height = {"prose": (300, 30), "table": (60, 30), "upright": (30, 200)}[form]
    key = {"prose": lambda c: c, "table": lambda c: c[::-1], "upright": lambda c: -c[0]}[form]
    page = [Line("Title", 0, 1, box=(0, 0, 1200, 50))]
    for column, row in sorted(cells, key=key):
        x, y = 400 * column + random.randint(0, 4), 80 + 36 * row + random.randint(0, 4)
        page.append(Line(f"{column},{row}", 0, 1, box=(x, y, x + width, y + height)))
    assert in_reading_order(random.sample(page, len(page))) == page


@seeded
@given(st.lists(lines(), max_size=12))
def test_any_lines_are_given_roles_and_nothing_else_changes(some):
    given = with_roles(some, VIDEO)
    assert all((line.role in get_args(Role)) == (line.kind == "graphics") for line in given)
    for before, after in zip(sorted(some, key=lambda line: line.start), given, strict=True):
        assert replace(after, kind=before.kind, role=before.role) == before
        assert after.kind == before.kind or after.role == "subtitle"


@seeded
@given(st.lists(lines(), max_size=4), st.lists(st.builds(Gap, times, times, st.text()), max_size=2))
def test_a_transcript_comes_back_from_json_as_it_went(some, gaps):
    transcript = Transcript(VIDEO, some, gaps, ["a note"], {"options": ReadOptions().to_dict()})
    assert Transcript.from_dict(json.loads(json.dumps(transcript.to_dict()))) == transcript
