import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import framegrep
from framegrep.cli.terminal import harmless
from framegrep.options import parse_time, read_options
from framegrep.wording import clock


@pytest.mark.parametrize(
    ("name", "forms", "value"),
    [
        (
            "lang",
            ["en,zh", "zh, en", "eng+chi_sim", "English Chinese", ["en-GB", "zh_TW"], "en，zh"],
            ("en", "zh"),
        ),
        ("start", [90, "90", "1:30", "00:01:30,000", "1m30s", " 90s"], 90),
        ("region", ["0,0.7,1,1", "0 70% 100% 100%", "[0, .7, 1, 1]", (0, 0.7, 1, 1)], (0, 0.7, 1, 1)),
    ],
)
def test_forms_that_people_type(name, forms, value):
    assert {getattr(read_options(**{name: form}), name) for form in forms} == {value}


@pytest.mark.parametrize(
    "wrong",
    [
        {"lang": ","},
        {"start": "soon"},
        {"end": ""},
        {"start": 5, "end": 2},
        {"region": "1,2,3"},
        {"colour": 1},
    ],
)
def test_wrong_options_are_refused(wrong):
    with pytest.raises(framegrep.BadOption):
        read_options(**wrong)


@settings(derandomize=True, deadline=None)
@given(st.floats(0, 1e6))
def test_a_time_that_we_print_can_be_typed_back(seconds):
    assert parse_time(clock(seconds)) == pytest.approx(seconds, abs=0.0501)


def test_text_cannot_steer_the_terminal():
    assert harmless("a\x1b[2J\x9b\n\u202e渡") == "a\\x1b[2J\\x9b\\n\\u202e渡"


def test_every_public_name_exists():
    assert all(getattr(framegrep, name) for name in framegrep.__all__)
