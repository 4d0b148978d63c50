"""The rows of a transcript."""

from hypothesis import given, settings
from hypothesis import strategies as st

from framegrep.catalogue.lines import StoredLine
from framegrep.web.transcript import moment_of, rows
from support.web import add, line

LEFT, RIGHT = (10, 10, 60, 30), (250, 10, 300, 30)
LINES = st.builds(
    lambda start, length, role, box: line("12:00", start, start + length, role, box),
    st.integers(0, 40),
    st.floats(0.04, 20),
    st.sampled_from(["clock", "clock", "subtitle"]),
    st.sampled_from([LEFT, RIGHT]),
)


def stored(lines):
    return [StoredLine(n, 1, each, each, None) for n, each in enumerate(sorted(lines, key=lambda x: x.start))]


def test_each_clock_is_one_row():
    clocks = [line(f"12:0{t}", t, t + 1, "clock", box) for t in range(6) for box in (LEFT, RIGHT)]
    folded = list(rows(stored([*clocks, line("Hello", 2, 3), line("13:00", 60, 61, "clock", LEFT)]), []))
    assert [(row.stored.line.text, row.last.text, row.values) for row in folded] == [
        ("12:00", "12:05", 6),
        ("12:00", "12:05", 6),
        ("Hello", "Hello", 1),
        ("13:00", "13:00", 1),
    ]


@settings(derandomize=True, max_examples=50, database=None, deadline=None)
@given(st.lists(LINES))
def test_folding_loses_no_line(lines):
    folded = list(rows(stored(lines), []))
    assert sum(row.values for row in folded) == len(list(rows(stored(lines), [], fold=False))) == len(lines)
    assert all(row.values == 1 for row in folded if row.last.role != "clock")
    assert all(each.start <= moment_of(each) < each.end for each in lines)


def test_a_phrase_across_a_cue_lights_its_part_of_each_line(library, tmp_path):
    upper, lower = (70, 118, 250, 142), (70, 144, 250, 168)
    cue = [line("We take the night", 0.2, 1, box=upper), line("ferry to the island", 0.24, 1, box=lower)]
    video = add(library, tmp_path / "a.mp4", [line("night", 0.2, 1, "logo", LEFT), *cue])
    lit = [
        [text for text, marked in row.pieces if marked]
        for row in rows(library.lines.of(video), library.search('"night ferry"'))
    ]
    assert lit == [[], ["night"], ["ferry"]]
