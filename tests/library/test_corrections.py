import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from framegrep import Line, NotFound, Transcript, VideoInfo
from framegrep.catalogue.lines import StoredLine, carry_over
from framegrep.errors import BadInput
from support.library import found, texts

BOX = (100, 200, 300, 230)


@pytest.fixture
def stored(either_catalogue, library, film):
    """Stores lines as if a video had been read, and returns the video's id."""
    video = film("a.mp4")
    return lambda *lines: library.store(video, Transcript(VideoInfo("a", 9, 480, 270), [*lines])).video_id


def line(text, start, confidence=1.0):
    return Line(text, start, start + 1, role="subtitle", confidence=confidence, box=BOX)


def test_corrections_are_searchable_at_once_and_survive(library, film):
    library.index(film("a.mp4", "Ferry at noon", "Harbour closed"))
    (video,) = library.videos
    first, second = library.lines.of(video.id)
    library.lines.correct(first.id, text="渡轮  中午\n", kind="scene")
    library.lines.correct(second.id, hidden=True)
    for then in (
        lambda: None,
        library.reindex,
        lambda: library.index(video.path, again=True, preset="thorough"),
    ):
        then()
        assert found(library, "渡轮", kind="scene", language="zh") == [("a.mp4", "渡轮 中午")]
        assert not found(library, "ferry") + found(library, "harbour")
        assert texts(library, video.id) == ["渡轮 中午"]
    for each in library.lines.of(video.id):
        library.lines.restore(each.id)
    assert texts(library, video.id) == ["Ferry at noon", "Harbour closed"]


def test_a_correction_outlives_readings_that_differ_or_miss_the_line(library, stored):
    video = stored(line("Fcrry", 1), line("Second", 3))
    library.lines.correct(library.lines.of(video)[0].id, text="Ferry")
    stored(line("Second", 3))
    assert texts(library, video) == ["Ferry", "Second"]
    above = replace(line("Above", 1), box=(100, 160, 300, 190))
    stored(above, replace(line("Perry", 1.1), box=(98, 201, 303, 232)), line("Fcrry", 5))
    assert texts(library, video) == ["Above", "Ferry", "Fcrry"]


def test_doubtful_lines_come_worst_first_until_someone_looks(library, stored):
    stored(line("Sure", 0), line("Unsure", 2, 0.7), line("Lost", 4, 0.5))
    lost, unsure = library.lines.doubtful().items
    assert (lost.line.text, unsure.line.text) == ("Lost", "Unsure")
    assert not library.lines.doubtful(collections=["other"]).items
    library.lines.correct(lost.id)
    assert library.lines.doubtful().items == [unsure]


def test_only_graphics_have_a_role(library, stored):
    (only,) = library.lines.of(stored(line("Exit", 0)))
    assert library.lines.correct(only.id, kind="scene").line.role is None
    assert library.lines.correct(only.id, kind="graphics").line.role == "subtitle"
    assert library.lines.correct(only.id, role="Lower third").line.role == "lower_third"


def test_bad_input_changes_nothing(library, stored):
    video = stored(line("Exit", 0))
    (only,) = library.lines.of(video)
    for wrong in ({"text": " \n"}, {"text": ""}, {"text": "x" * 1001}, {"kind": "sign"}, {"role": "villain"}):
        with pytest.raises(BadInput):
            library.lines.correct(only.id, **wrong)
    for metadata in (
        [1],
        {"a": float("nan")},
        {"a": "x" * 40_000},
        {"a": "\ud800"},
        json.loads('{"a":' * 21 + "1" + "}" * 21),
    ):
        with pytest.raises(BadInput):
            library.videos.describe(video, metadata=metadata)
    for lookup in (library.lines.get, library.videos.get, library.jobs.get):
        with pytest.raises(NotFound):
            lookup(10**30)
    assert library.lines.of(video) == [only]


def test_details_filter_searches_and_lists(library, stored):
    video = stored(line("Exit", 0))
    library.videos.describe(video, "100% \0news", "Evening", {"year": 1999})
    assert found(library, "exit", collections=["Evening"], metadata={"year": 1999})
    assert not found(library, "exit", metadata={"year": 2000})
    assert [each.title for each in library.videos.page(name="0% NEWS").items] == ["100% news"]
    assert not library.videos.page(name="1_0").items and not library.videos.page(collections=[]).items
    assert library.videos.collections() == {"Evening": 1} and library.videos.counts() == {"done": 1}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(*[st.lists(st.builds(line, st.text("ab", min_size=1, max_size=3), st.integers(0, 4)), max_size=5)] * 2)
def test_no_correction_or_new_line_is_ever_lost(old, new):
    corrected = [StoredLine(n, 1, each, each, {"text": f"fix {n}"}) for n, each in enumerate(old)]
    result = carry_over(corrected, new)
    assert [each for each, _ in result[: len(new)]] == new
    assert sorted(fix["text"] for _, fix in result if fix) == [f"fix {n}" for n in range(len(old))]
