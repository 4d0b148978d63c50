"""Joining, on what spans would report of known lines."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from framegrep_indexer import spans
from framegrep_indexer.options import ReadOptions
from framegrep_search.records import Gap, Line, Transcript, VideoInfo, Waypoint
from support.layouts import left, line, moved, rows, run

VIDEO = VideoInfo("clip.mp4", 30, 1280, 720)
PITCH, SPEED = 16, 200  # of the ticker: pixels for each character, and in each second
LONG = " ".join(f"ferry {n} is late and" for n in range(10, 22))


def item(text, comes):
    """A ticker item whose head comes into view at that time."""
    goes, width = comes + (VIDEO.width + PITCH * len(text)) / SPEED, PITCH * len(text)
    path = Waypoint(comes, (1280, 685, 1280 + width, 715)), Waypoint(goes, (-width, 685, 0, 715))
    return Line(text, comes, goes, box=path[0].box, path=path)


PROGRAMME = [
    line("NORTH TV", 0, 30, 1150, 50),
    line("NEWS", 0, 30, 60, 700, 28),
    *run([f"Room 30{n} is on your left." for n in range(8)], 0.4, 1.2, 0, y=630),
    *run(["快跑"] * 12, 11, 0.24, 0.08, y=630),
    *rows(["Anna Berg", "Harbour Master"], 3, 9, 500, 46, left),
    *run([f"12:59:{n}" for n in range(10, 40)], 0, 1, 0, x=120, y=50),
    item("Rain", 0.3),
    item(LONG, 1),
    item("Zoo gets two pandas", 21.5),
]


def seen(whole, start, end):
    """The part of a line that shows between two times."""
    part = replace(whole, start=max(whole.start, start), end=min(whole.end, end))
    if not whole.path:
        return part
    first = max(0, -whole.box_at(part.start)[0] // PITCH)
    last = min(len(whole.text), (VIDEO.width - whole.box_at(part.end)[0]) // PITCH)
    heads = [(t, whole.box_at(t)[0]) for t in (part.start, part.end)]
    path = tuple(Waypoint(t, (x + first * PITCH, 685, x + last * PITCH, 715)) for t, x in heads)
    return replace(part, text=whole.text[first:last].strip(), box=path[0].box, path=path)


def part(lines, start, end, **fields):
    return Transcript(VIDEO, lines, made_by={"options": {"start": start, "end": end}}, **fields)


def in_spans(lines, cuts):
    parts = []
    for span in spans.cut_at(ReadOptions(), cuts):
        start, end = span.start, span.end or VIDEO.duration
        shown = [seen(whole, start, end) for whole in lines if whole.start < end and whole.end > start]
        parts.append(part([piece for piece in shown if piece.text], start, end))
    return spans.join(parts).lines


def summary(lines):
    return sorted((round(line.start, 2), round(line.end, 2), line.text, line.role) for line in lines)


def across_a_cut(earlier, later):
    """The spans meet from 8.5 to 10 s."""
    return [
        (line.text, line.start, line.end)
        for line in spans.join([part(earlier, 0, 10), part(later, 8.5, None)]).lines
    ]


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.sets(st.integers(1, 749), max_size=8))
def test_the_cuts_make_no_difference(frames):
    assert summary(in_spans(PROGRAMME, [n / 25 for n in sorted(frames)])) == summary(in_spans(PROGRAMME, []))


def test_a_stitched_item_has_the_box_of_the_whole():
    whole = item(LONG, 1)
    (joined,) = in_spans([whole], [6, 12, 18])
    assert joined.text == LONG
    assert all(joined.box_at(t) == pytest.approx(whole.box_at(t), abs=2) for t in range(2, 24))


def test_spans_that_differ_by_a_frame_keep_like_cues_apart():
    five, six = line("Gate 5", 7, 10), line("Gate 6", 9.96, 12)
    assert across_a_cut([five], [replace(five, start=8.5, end=9.96), six]) == [
        ("Gate 5", 7, 9.96),
        ("Gate 6", 9.96, 12),
    ]


def test_the_better_reading_of_a_line_stands():
    poor, good = line("Gale warnlng", 8, 10, confidence=0.8), line("Gale warning", 8.5, 11)
    assert across_a_cut([poor], [good]) == [("Gale warning", 8, 11)]


def test_typing_ends_in_its_final_wording():
    begun, ended = left("The harvest came earl", 2, 10), left("The harvest came early", 8.5, 10.4)
    assert across_a_cut([begun], [ended]) == [("The harvest came early", 2, 10.4)]


def test_scraps_at_the_edges_of_spans_are_dropped():
    assert across_a_cut([line("Th", 9.88, 10, 1260)], [line("st", 8.5, 8.62, 20)]) == []


def test_a_line_that_only_one_span_found_is_kept():
    earlier, later = line("好", 9.3, 9.7), line("Yes", 8.8, 9.1)
    assert across_a_cut([earlier], [later]) == [("Yes", 8.8, 9.1), ("好", 9.3, 9.7)]


def test_a_sign_hidden_through_the_overlap_is_one_line():
    sign = moved(line("Harbour Street", 4, 8.4, kind="scene"), (4, -50, 0), (8.4, 0, 0))
    assert across_a_cut([sign], [line("Harbour Street", 10.1, 14, kind="scene")]) == [
        ("Harbour Street", 4, 14)
    ]


def test_gaps_notes_and_options_are_joined():
    gaps = [Gap(2, 3, "damaged"), Gap(8, 10, "damaged"), Gap(8.5, 12, "damaged")]
    first = part([], 1, 10, unread=gaps[:2], notes=["Korean was left unread (at 0:02)"])
    second = part([], 8.5, 20, unread=gaps[2:], notes=["Korean was left unread (at 0:11)", "another"])
    whole = spans.join([first, second])
    assert whole.unread == [gaps[0], Gap(8, 12, "damaged")]
    assert whole.notes == [*first.notes, "another"]
    assert whole.made_by["options"] == {"start": 1, "end": 20}
