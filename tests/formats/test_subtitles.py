"""Subtitles, read back by other people's parsers."""

import html
import io
import unicodedata
from dataclasses import replace
from xml.etree import ElementTree

import av
import pysubs2
import pytest
import srt
import ttconv.imsc.reader
import ttconv.model
import webvtt
from hypothesis import example, given, settings
from hypothesis import strategies as st

from framegrep.formats import render
from framegrep.formats.readers.streams import subtitle_lines
from framegrep.formats.tracks import by_language
from support.transcripts import NEWS, VIDEO, subtitle


def read_srt(data):
    return [(c.start.total_seconds(), c.end.total_seconds(), c.content) for c in srt.parse(data.decode())]


def read_vtt(data):
    def seconds(time):
        return 3600 * time.hours + 60 * time.minutes + time.seconds + time.milliseconds / 1000

    captions = webvtt.from_string(data.decode())
    return [(seconds(c.start_time), seconds(c.end_time), html.unescape(c.text)) for c in captions]


def read_ttml(data):
    def text(node):
        if isinstance(node, ttconv.model.Text):
            return node.get_text()
        return "\n" if isinstance(node, ttconv.model.Br) else "".join(map(text, node))

    body = ttconv.imsc.reader.to_model(ElementTree.parse(io.BytesIO(data))).get_body()
    return [(float(p.get_begin()), float(p.get_end()), text(p)) for division in body for p in division]


def read_by_ffmpeg(data, demuxer):
    with av.open(io.BytesIO(data), "r", demuxer) as container:
        return [(line.start, line.end, line.text) for line in subtitle_lines(container, 0, "sidecar")]


READERS = {"srt": read_srt, "vtt": read_vtt, "ttml": read_ttml}


@pytest.mark.parametrize("name", READERS)
def test_only_subtitles_joined_in_reading_order_on_the_players_clock(name):
    assert READERS[name](render(NEWS, name)) == [
        (1.5, 3.5, "渡轮五点出发\nThe ferry leaves at five"),
        (40.5, 42.5, "小心空隙\nMind the gap"),
    ]


def test_other_roles():
    assert [cue[2] for cue in read_srt(render(NEWS, "srt", ["lower_third", "scene"]))] == [
        "BAKERY",
        "Ann Lee\nHarbour Master",
    ]
    assert len(read_srt(render(NEWS, "srt", ["all"]))) == 7


@pytest.mark.parametrize("name", READERS)
def test_times_past_an_hour_and_no_lines(name):
    late = replace(NEWS, lines=[subtitle("Late", 3599.4996, 36000.25)])
    assert READERS[name](render(late, name)) == [(3600.0, 36000.75, "Late")]
    assert READERS[name](render(replace(NEWS, lines=[]), name)) == []


PIECES = [
    "-->",
    "<i>",
    "</i>",
    "<",
    ">",
    "{\\an8}",
    "{",
    "}",
    "\\N",
    "\\h",
    "\\",
    "&",
    "\n\n",
    "\r",
    "\x00",
    "\x1b[2J",
    "\x85",
    "\u2028",
    "]]>",
    ",",
    " ",
    "1",
    "é",
    "渡",
    "NOTE",
]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
@example("\n\n2\n00:00:05,000 --> 00:00:06,000\n")
@example("<font color=red>")
def test_text_stays_text(middle):
    def plain(text):
        return "".join(c for c in unicodedata.normalize("NFKC", text) if c.isprintable() and c != " ")

    transcript = replace(NEWS, lines=[subtitle(f"a {middle} z", 1, 2), subtitle("next", 3, 4)])
    readings = [read(render(transcript, name)) for name, read in READERS.items()]
    readings += [read_by_ffmpeg(render(transcript, name), name) for name in ("srt", "ass")]
    for cues in readings:
        assert [(start, plain(text)) for start, _, text in cues] == [
            (1.5, plain(f"a{middle}z")),
            (3.5, "next"),
        ]


def test_harmless_signs_are_left_as_they_are():
    text = r"3 < 5 > 2 & C:\Films -> R&D"
    assert read_srt(render(replace(NEWS, lines=[subtitle(text, 1, 2)]), "srt"))[0][2] == text


def test_ass_places_each_line():
    data = render(NEWS, "ass", ["all"])
    script = pysubs2.SSAFile.from_string(data.decode())
    assert (script.info["PlayResX"], script.info["PlayResY"]) == ("1280", "720")
    texts = [event.text for event in script]
    assert r"{\pos(640,658)\fs36}The ferry leaves at five" in texts
    assert r"{\pos(210,270)\fs45\frz26.6}BAKERY" in texts
    assert r"{\move(1480,696,600,696)\fs32}Storm warning" in texts
    assert (8.5, 12.5, "Storm warning") in read_by_ffmpeg(data, "ass")  # its legs meet


def test_ass_stacks_a_column():
    column = replace(subtitle("渡轮", 1, 2), box=(10, 10, 40, 80))
    assert r"{\pos(25,45)\fs30}渡\N轮" in render(replace(NEWS, lines=[column]), "ass").decode()


def test_each_language_is_a_track_and_strays_join_their_row():
    lines = [
        subtitle(text, n, n + 1, row, code)
        for n in range(6)
        for row, (text, code) in enumerate([("你好", "zh"), ("Hello", "en")])
    ]
    lines += [subtitle("一九九九", 9, 10, 0, "ja"), subtitle("1999", 9, 10, 1, "und")]
    tracks = by_language(replace(NEWS, video=VIDEO, lines=lines))
    assert {code: [line.text for line in track.lines] for code, track in tracks.items()} == {
        "zh": ["你好"] * 6 + ["一九九九"],
        "en": ["Hello"] * 6 + ["1999"],
    }


def test_a_few_english_words_make_no_track():
    lines = [subtitle("你好", n, n + 1, language="zh") for n in range(9)] + [subtitle("OK", 9, 10)]
    assert [(code, len(track.lines)) for code, track in by_language(replace(NEWS, lines=lines)).items()] == [
        ("zh", 10)
    ]
