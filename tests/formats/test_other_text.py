"""Subtitle streams and sidecars as lines."""

from dataclasses import replace

import av
import pytest

from framegrep.formats import files
from framegrep.formats.readers.sidecars import sidecar_lines, sidecars_by_video
from framegrep.formats.readers.streams import stream_lines
from framegrep_indexer.video import inspect
from framegrep_search.errors import FramegrepError
from framegrep_search.index import open_index
from support.index import Shelf, texts
from support.inputs import WAYS, save
from support.transcripts import VIDEO

SRT = """1
00:00:02,500 --> 00:00:03,500
<i>The ferry</i> leaves
渡轮五点出发，别忘了护照

2
00:00:05,000 --> 00:00:06,250
{\\an8}Fish &amp; chips, 2
"""
VTT = """WEBVTT

NOTE not a cue

first
00:02.500 --> 00:03.500 align:start
<v Ann>The <c.loud>ferry</c> leaves
渡轮五点出发，别忘了护照

second
00:05.000 --> 00:06.250
Fish &amp; chips, 2
"""
ASS = """[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:05.00,0:00:06.25,Default,,0,0,0,,Fish & chips, 2
Dialogue: 1,0:00:05.00,0:00:06.25,Default,,0,0,0,,{\\blur3}Fish & chips, 2
Dialogue: 0,0:00:02.50,0:00:03.50,Default,,0,0,0,,The {\\b1}ferry\\hleaves\\N渡轮五点出发，别忘了护照
Comment: 0,0:00:02.50,0:00:03.50,Default,,0,0,0,,not shown
Dialogue: 0,0:00:02.50,0:00:03.50,Default,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}
"""
SPOKEN = [
    ("The ferry leaves", 0.5, 1.5, "en"),
    ("渡轮五点出发，别忘了护照", 0.5, 1.5, "zh"),
    ("Fish & chips, 2", 3, 4.25, "en"),
]
LATE = replace(VIDEO, offset=2.0)


def facts(lines, source):
    assert {(line.source, line.role) for line in lines} == {(source, "subtitle")}
    return [(line.text, line.start, line.end, line.language) for line in lines]


SAVED = {
    "plain.srt": SRT.encode(),
    "windows.SRT": SRT.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac.srt": SRT.replace("\n", "\r").encode(),
    "notepad.srt": SRT.encode("utf-16"),
    "chinese windows.srt": SRT.encode("gbk"),
    "loose.srt": ("\n\n" + SRT.replace("\n\n", " \n\n\n").replace(",500", ".500")).strip(" ").encode(),
    "web.vtt": VTT.encode("utf-8-sig"),
    "old mac.vtt": VTT.replace("\n", "\r").encode(),
    "fansub.ass": ASS.encode("utf-16"),
    "misnamed.srt": VTT.encode(),
    "misnamed.vtt": SRT.encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_sidecar_as_people_save_it(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert facts(sidecar_lines(tmp_path / name, LATE), "sidecar") == SPOKEN


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Meet me at the café", "cp1252"),
        ("Don’t go", "cp1252"),
        ("渡輪五點出發", "big5"),
        ("Паром отходит в пять", "cp1251"),
    ],
)
def test_older_encodings(tmp_path, text, encoding):
    (tmp_path / "a.srt").write_text(f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n", encoding)
    assert [line.text for line in sidecar_lines(tmp_path / "a.srt", VIDEO)] == [text]


def test_roll_up_captions_give_one_hit_for_each_line(tmp_path):
    rolled = [
        ("00.000", "02.000", " \nthe<00:00.500><c> ferry</c>"),
        ("02.000", "02.010", "the ferry\n "),
        ("02.010", "04.000", "the ferry\nleaves<00:02.500><c> at</c>"),
        ("04.000", "04.010", "leaves at\n "),
        ("04.010", "06.000", "leaves at\nnoon"),
        ("07.000", "08.000", "noon"),
    ]
    (tmp_path / "a.vtt").write_text("WEBVTT" + "".join("\n\n00:{} --> 00:{}\n{}".format(*c) for c in rolled))
    lines = sidecar_lines(tmp_path / "a.vtt", replace(VIDEO, offset=0))
    assert [(line.start, line.end) for line in lines] == [(0, 4), (2.01, 6), (4.01, 6), (7, 8)]
    index = open_index(tmp_path / "index")
    index.replace(*Shelf().put(1, lines))
    assert texts(index, "ferry") == ["the ferry"]
    assert texts(index, '"ferry leaves"') == ["the ferry leaves at"]
    assert texts(index, '"at noon"') == ["leaves at noon"]


def test_our_own_export_is_not_indexed_until_someone_edits_it(tmp_path):
    with files.marked(tmp_path / "a.srt", files.Mark("a.mp4", None)) as draft:
        draft.write_text(SRT)
    assert sidecar_lines(tmp_path / "a.srt", VIDEO) == []
    (tmp_path / "a.srt").write_text(SRT + "\n")
    assert len(sidecar_lines(tmp_path / "a.srt", VIDEO)) == 3


@pytest.mark.parametrize(
    "contents", [b"<html>Not found</html>", bytes(range(256)), b"ffconcat version 1.0\nfile b.srt\n"]
)
def test_a_sidecar_with_no_subtitles_is_named(tmp_path, contents):
    (tmp_path / "a.srt").write_bytes(contents)
    (tmp_path / "b.srt").write_text(SRT)
    with pytest.raises(FramegrepError, match=r"a\.srt: .*no subtitles"):
        sidecar_lines(tmp_path / "a.srt", VIDEO)


def test_which_sidecars_belong_to_a_video():
    videos = ["Film.mkv", "film.2.mkv", "other.mp4"]
    names = [
        "film.SRT",
        "film.zh.forced.ass",
        "film.mkv.vtt",
        "film.2.en.srt",
        "film2.srt",
        "film.txt",
        ".srt",
    ]
    assert sidecars_by_video(videos, [*videos, *names]) == {
        "Film.mkv": ["film.SRT", "film.mkv.vtt", "film.zh.forced.ass"],
        "film.2.mkv": ["film.2.en.srt"],
    }


@pytest.mark.parametrize(
    ("extension", "subtitles"), [("mkv", "plain.srt"), ("mkv", "web.vtt"), ("mkv", "a.ass")]
)
def test_subtitle_streams(tmp_path, extension, subtitles):
    (tmp_path / subtitles).write_bytes(SAVED.get(subtitles, ASS.encode()))
    silent, path = save(tmp_path / "silent.mkv", WAYS["late start mkv"]), tmp_path / f"film.{extension}"
    with av.open(silent) as film, av.open(tmp_path / subtitles) as text, av.open(path, "w") as both:
        copies = {stream: both.add_stream_from_template(stream) for stream in (*film.streams, *text.streams)}
        for packet in (*text.demux(), *film.demux()):
            if packet.size:
                packet.stream = copies[packet.stream]
                both.mux(packet)
    assert facts(stream_lines(path, inspect(path)), "stream") == SPOKEN
    assert stream_lines(silent, inspect(silent)) == []
