"""Chapters, EDL markers and timecode."""

from dataclasses import replace

import opentimelineio as otio
import pytest
import webvtt
from hypothesis import example, given, settings
from hypothesis import strategies as st
from timecode import Timecode

from framegrep.formats import render
from framegrep_search.timecode import timecode_at
from support.transcripts import LINES, NEWS, VIDEO

RATES = {"23.976": 24000 / 1001, "25": 25, "29.97": 30000 / 1001, "50": 50, "59.94": 60000 / 1001}


def titles(*shown):
    return replace(NEWS, lines=[replace(LINES[3], text=text, start=a, end=b) for text, a, b in shown])


def test_chapters_cover_the_video():
    assert [(c.start, c.end, c.text) for c in webvtt.from_string(render(NEWS, "chapters").decode())] == [
        ("00:00:00.000", "00:00:04.500", "Start"),
        ("00:00:04.500", "00:00:30.500", "Tide tables"),
        ("00:00:30.500", "00:01:00.500", "Ann Lee – Harbour Master"),
    ]


def test_repeated_and_flicked_past_slides_open_no_chapter():
    slides = titles(
        ("One", 0, 9),
        ("One", 10, 19),
        ("Oops", 20, 20.5),
        ("One", 20.5, 29),
        ("Oops", 30, 31),
        ("Two", 31, 60),
    )
    assert render(slides, "chapter-list") == b"00:00:00 One\n00:00:31 Two\n"
    assert render(titles(), "chapter-list") == b""


@pytest.mark.parametrize(
    ("fps", "first", "marked"),
    [
        (25, "10:00:00:00", "10:00:30:00"),
        (25, None, "00:00:30:00"),
        (30000 / 1001, "01:00:45;00", "01:01:15;01"),
    ],
)
def test_an_editor_reads_the_markers(fps, first, marked):
    edl = render(
        replace(NEWS, video=replace(VIDEO, fps=fps, timecode=first)), "edl", ["title", "lower_third"]
    ).decode()
    assert ("FCM: DROP FRAME" in edl) == (";" in marked)
    _, clip = otio.adapters.read_from_string(edl, "cmx_3600", rate=fps).find_clips()
    assert clip.source_range.start_time.to_timecode() == marked
    assert clip.source_range.duration.value == 1
    assert "|C:ResolveColorBlue |M:Ann Lee / Harbour Master |D:1" in edl
    assert f"* LOC: {marked} BLUE    Ann Lee / Harbour Master" in edl


def test_markers_as_avid_spells_them():
    timeline = otio.adapters.read_from_string(render(NEWS, "edl").decode(), "cmx_3600", rate=25)
    markers = [
        (m.marked_range.start_time.to_timecode(), m.name) for c in timeline.find_clips() for m in c.markers
    ]
    assert markers[0] == ("10:00:01:00", "渡轮五点出发 / The ferry leaves at five")
    assert len(markers) == 6


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(list(RATES)), st.booleans(), st.integers(0, 2_000_000), st.integers(0, 2_000_000))
@example("29.97", True, 0, 1800)
@example("29.97", True, 0, 17982)
@example("59.94", True, 3599, 1)
def test_timecode_agrees_with_another_library(rate, drop, first, frames):
    def label(frame):
        return str(Timecode(rate, frames=frame + 1, force_non_drop_frame=not drop))

    video = replace(VIDEO, fps=RATES[rate], timecode=label(first))
    assert timecode_at(video, round(frames / video.fps, 3)) == label(first + frames)


def test_no_timecode_is_made_up():
    assert timecode_at(replace(VIDEO, timecode=None), 1) is None
    assert timecode_at(replace(VIDEO, timecode="soon"), 1) is None
