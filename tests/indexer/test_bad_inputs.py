"""Damaged files are read around the damage; other bad files are refused with their cause."""

import os
import random
import struct
import subprocess
import sys
import wave
from dataclasses import replace
from itertools import pairwise

import av
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import framegrep
from framegrep_indexer.errors import BadVideo
from framegrep_indexer.video import container, inspect, open_container
from framegrep_indexer.video.timing import mended, timed
from framegrep_indexer.video.track import Decoded
from support.inputs import WAYS, Saved, expected_lines, frames_of, save

DAMAGEABLE = [
    "mp4 h264",
    "mp4 hevc",
    "mp4 av1",
    "mov prores 4:2:2 10-bit",
    "mkv h264",
    "webm vp9",
    "avi h264",
    "avi mpeg4",
    "ps mpeg2",
    "ts h264",
    "mxf mpeg2 4:2:2",
    "flv h264",
    "wmv",
]


def spoil(path, way, begin, end, filler):
    """Overwrite the bytes between the packets of two frames."""
    with av.open(save(path, way)) as container:
        places = [packet.pos for packet in container.demux(video=0) if packet.size]
    a, b = (next(place for place in places[n:] if place) + 40 for n in (begin, end))
    data = path.read_bytes()
    path.write_bytes(data[:a] + filler(b - a) + data[b:] if filler else data[:a])
    return path


def assert_right_or_reported(frames, unread, way):
    """A decoder may quietly patch up the few frames before a gap from their neighbours."""
    read = {round(t * 25): number for t, _, number in frames}
    for tick in way.frames:
        assert read.get(tick) == tick or any(gap.start - 0.13 <= tick / 25 < gap.end for gap in unread), tick


@pytest.mark.parametrize(
    "filler", [bytes, lambda size: random.Random(1).randbytes(size)], ids=["zeros", "noise"]
)
@pytest.mark.parametrize("name", DAMAGEABLE)
def test_a_damaged_stretch(tmp_path, name, filler):
    way = WAYS[name]
    path = spoil(tmp_path / f"film.{way.extension}", way, 58, 84, filler)
    frames, unread = frames_of(path)
    [gap] = unread
    assert 2 <= gap.start < 2.5 < 3.3 < gap.end <= 4.1
    assert_right_or_reported(frames, unread, way)

    spans = [frames_of(path, start, start + 1.5, threads=2) for start in (0, 1.5, 3, 4.5)]
    gaps = [gap for _, unread in spans for gap in unread]
    assert_right_or_reported([frame for frames, _ in spans for frame in frames], gaps, way)
    assert (gaps[0].start, gaps[-1].end) == pytest.approx((gap.start, gap.end), abs=0.2)


@pytest.mark.parametrize(
    "name", ["mp4 h264", "mkv h264", "webm vp9", "avi mpeg4", "mxf mpeg2 4:2:2", "flv h264"]
)
def test_a_cut_off_end(tmp_path, name):
    way = WAYS[name]
    path = tmp_path / f"film.{way.extension}"
    if way.extension == "mp4":
        way = replace(way, muxer={"movflags": "faststart"})
    spoil(path, way, 80, 80, None)
    frames, [gap] = frames_of(path)
    assert (gap.start, gap.end) == (pytest.approx(3.1, abs=0.2), 6)
    assert "cut off" in gap.reason
    assert_right_or_reported(frames, [gap], way)
    assert frames_of(path, 2, 2.5) == (frames[50:63], [])
    assert frames_of(path, 4, 5) == ([], [replace(gap, start=4, end=5)])


def test_a_damaged_start_does_not_move_the_rest(tmp_path):
    path = spoil(tmp_path / "film.mp4", Saved(), 0, 30, bytes)
    path.write_bytes(path.read_bytes()[:48] + bytes(2000) + path.read_bytes()[2048:])
    frames, [gap] = frames_of(path)
    assert (gap.start, gap.end, frames[0]) == (0, 2, (2, 2.04, 50))


def test_a_long_loss_in_a_broadcast_is_not_a_change_of_clock(tmp_path):
    way = Saved("ts", fps=Saved.fps / 25, frames=tuple(range(40)), options={"g": "1"})
    frames, [gap] = frames_of(spoil(tmp_path / "film.ts", way, 10, 30, bytes))
    assert frames[-1] == (39, 40, 39)
    assert (gap.start, gap.end) == pytest.approx((10, 31), abs=1)


@pytest.mark.parametrize("name", ["mp4 h264", "mkv h264", "ts h264"])
def test_the_lines_around_damage_are_read(tmp_path, name):
    way = WAYS[name]
    transcript = framegrep.extract(spoil(tmp_path / f"film.{way.extension}", way, 60, 90, bytes), threads=1)
    first, interrupted, last = ((line.text, line.start, line.end) for line in transcript.lines)
    assert [first, last] == [pytest.approx(line) for line in expected_lines(way)[::2]]
    [gap] = transcript.unread
    assert interrupted[:2] == ("渡轮五点出发", 2)
    assert gap.start - 0.05 <= interrupted[2] <= gap.start + 0.3


@settings(derandomize=True, deadline=None)
@given(st.lists(st.none() | st.integers(0, 200).map(lambda tick: tick / 25), min_size=1))
def test_any_timestamps_give_times_that_rise(stamps):
    raw = av.VideoFrame(2, 2, "yuv420p")
    gaps = []
    frames = list(mended(timed((Decoded(raw, stamp, 0.04, False, None) for stamp in stamps), 0), gaps))
    assert (len(frames), gaps) == (len(stamps), [])
    assert all(a.t < a.end == b.t for a, b in pairwise(frames))


def test_one_wild_timestamp_moves_no_other_frame():
    pictures = (Decoded(None, stamp, 1, False, None) for stamp in (0, 1, 900, 3, 4))
    assert [frame.t for frame in timed(pictures, 0)] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "empty"),
        (b"Dear diary\n" * 100, "not a video"),
        (random.Random(0).randbytes(100_000), "not a video"),
        (b"1\n00:00:01,000 --> 00:00:02,000\nHello\n", "not a video"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nother.ts\n#EXT-X-ENDLIST\n", "playlist"),
        (b"ffconcat version 1.0\nfile other.ts\n", "playlist"),
    ],
    ids=["empty", "text", "noise", "subtitles", "hls", "concat"],
)
@pytest.mark.parametrize("name", ["film.mp4", "film.m3u8"])
def test_what_is_not_a_video(tmp_path, monkeypatch, name, contents, cause):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "other.ts", Saved("ts", frames=(0, 1)))
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(BadVideo, match=cause):
        inspect(tmp_path / name)


def test_what_is_not_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe.mp4")
    (tmp_path / "loop.mp4").symlink_to("loop.mp4")
    for name, cause in (
        ("gone.mp4", "no such"),
        ("", "folder"),
        ("pipe.mp4", "regular"),
        ("loop.mp4", "links"),
    ):
        with pytest.raises(BadVideo, match=cause):
            inspect(tmp_path / name)


def test_sound_only(tmp_path):
    with wave.open(str(tmp_path / "talk.wav"), "w") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16000))
    for path in tmp_path / "talk.wav", save(tmp_path / "song.mp4", Saved(frames=(), sound=1, cover=True)):
        with pytest.raises(BadVideo, match="sound only"):
            inspect(path)


def test_a_picture_past_the_limit_is_refused_without_being_decoded(tmp_path):
    path = save(tmp_path / "huge.gif", Saved("gif", "gif", "rgb8", frames=(0, 1)))
    data = path.read_bytes()
    path.write_bytes(data[:6] + struct.pack("<HH", 15_000, 15_000) + data[10:])
    script = f"""
import pathlib, resource
from framegrep_indexer.video import inspect
held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + (200 << 20),) * 2)
inspect(pathlib.Path({str(path)!r}))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "BadVideo" in result.stderr
    assert "8K" in result.stderr


@pytest.mark.parametrize("extension", ["flv", "mpg"])
def test_a_stream_that_no_header_lists_is_measured_first(tmp_path, monkeypatch, extension):
    path = save(tmp_path / f"film.{extension}", Saved(extension, frames=tuple(range(25))))
    monkeypatch.setattr(container, "MAX_PIXELS", 1000)
    with pytest.raises(BadVideo, match="larger than the limit"), open_container(path):
        pass


def test_a_length_past_the_limit(tmp_path):
    path = save(tmp_path / "film.mkv", Saved("mkv", frames=(0, 25 * 3600 * 300)))
    with pytest.raises(BadVideo, match="300 hours"):
        inspect(path)
