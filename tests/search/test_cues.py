import pytest

from framegrep_search.cues import cues
from framegrep_search.language import language_of
from framegrep_search.records import Line, Waypoint

TOP, BOTTOM = (100, 600, 500, 635), (150, 640, 450, 675)


def line(text, box, start=1.0, end=3.0, **fields):
    return Line(text, start, end, box=box, **{"role": "subtitle"} | fields)


def grouped(*lines):
    return [" ".join(line.text for line in cue) for cue in cues(lines)]


def test_stacked_lines_are_read_downwards_even_if_the_lower_starts_a_frame_sooner():
    assert grouped(line("b", BOTTOM, 0.96), line("a", TOP), line("next", TOP, 3, 5)) == ["a b", "next"]


@pytest.mark.parametrize(
    "other",
    [
        line("b", (150, 100, 450, 135)),
        line("b", (900, 640, 1200, 675)),
        line("b", (150, 640, 450, 650)),
        line("b", BOTTOM, 2.5, 4),
        line("b", BOTTOM, 1, 60),
        line("b", BOTTOM, role="logo"),
        line("b", BOTTOM, kind="scene", role=None),
        Line("b", 1, 3, role="subtitle", source="sidecar"),
    ],
)
def test_lines_apart_in_place_size_time_or_kind_are_two_cues(other):
    assert grouped(line("a", TOP), other) == ["a", "b"]


def test_a_doubtful_role_does_not_split_a_cue():
    assert grouped(line("a", TOP, role="other"), line("b", BOTTOM)) == ["a b"]


def test_a_row_is_read_in_the_direction_of_its_script():
    pieces = [("left", (100, 602, 250, 637)), ("right", (330, 600, 500, 635)), ("below", BOTTOM)]
    assert grouped(*(line(*piece) for piece in pieces)) == ["left right below"]
    assert grouped(*(line(*piece, language="ar") for piece in pieces)) == ["right left below"]


def test_columns_are_read_from_the_right():
    left, right = (100, 50, 140, 300), (150, 50, 190, 300)
    assert grouped(line("疑是", left, language="zh"), line("床前", right, language="zh")) == ["床前 疑是"]


def test_rolling_credits_stay_in_order_and_a_cue_shows_all_at_once():
    low, high = (100, 700, 500, 730), (100, 0, 500, 30)
    roll = [line(str(t), low, t, t + 18, path=(Waypoint(t, low), Waypoint(t + 18, high))) for t in range(40)]
    found = cues(roll)
    assert [line for cue in found for line in cue] == roll
    assert all(len(cue) > 1 and cue[-1].start < cue[0].end for cue in found)


def test_lines_with_no_box_keep_their_order():
    lines = [Line(text, 1, end, source="stream") for text, end in [("z", 3), ("a", 3), ("other", 2.9)]]
    assert grouped(*lines) == ["z a", "other"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Café", "en"),
        ("ＷＩＤＥ", "en"),
        ("新款iPhone", "zh"),
        ("The character 水 means water", "en"),
        ("東京都の天気", "ja"),
        ("大韓民國 만세", "ko"),
        ("Москва", "ru"),
        ("مرحبا", "ar"),
        ("12:30 ♪", "und"),
    ],
)
def test_language(text, language):
    assert language_of(text) == language
