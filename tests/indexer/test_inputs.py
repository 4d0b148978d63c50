"""The same film gives the same frames, lines and times, however it was saved."""

import io
from dataclasses import replace
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

import framegrep
from framegrep_indexer.video import Decoder, inspect, open_container, picture_at, survey
from support.inputs import (
    INTERLACED,
    NTSC,
    SIZE,
    WAYS,
    Saved,
    expected_lines,
    frames_of,
    number_in,
    picture,
    save,
)
from support.video import Caption, draw_frame


@pytest.fixture(scope="module", params=WAYS)
def film(request, tmp_path_factory):
    way = WAYS[request.param]
    return save(tmp_path_factory.mktemp("film") / f"film.{way.extension}", way), way


def test_frames_and_their_times(film):
    path, way = film
    video = inspect(path)
    assert (video.width, video.height) == way.shown
    assert (video.duration, video.offset) == pytest.approx((way.duration, way.offset), abs=0.01)
    assert video.fps == pytest.approx(way.fps)

    frames, unread = frames_of(path)
    assert [number for _, _, number in frames] == way.numbers
    assert [t for t, _, _ in frames] == pytest.approx(way.times, abs=0.001)
    assert [end for _, end, _ in frames[:-1]] == [t for t, _, _ in frames[1:]]
    assert unread == []

    for start, threads in (1.01, 1), (1.97, 2), (2.99, 1), (3.0, 2), (3.9, 1), (5.99, 2):
        showing = [frame for frame in frames if frame[1] > start and frame[0] < start + 0.5 - 1e-6]
        assert frames_of(path, start, start + 0.5, threads) == (showing, []), f"seeking to {start}"

    seen = cv2.resize(picture_at(path, 2.0 + 0.5 / way.fps), SIZE, interpolation=cv2.INTER_AREA)
    tick = next(tick for tick in reversed(way.frames) if tick / way.fps <= 2.0 + 0.5 / way.fps)
    rough = way.codec == "gif" or "color_trc" in way.settings
    assert cv2.absdiff(seen, picture(tick, way.fps)[..., ::-1]).mean() < (12 if rough else 2.5)


def test_lines_and_their_times(film):
    path, way = film
    transcript = framegrep.extract(path, threads=1)
    found = [(line.text, line.start, line.end) for line in transcript.lines]
    assert found == [pytest.approx(line, abs=0.002) for line in expected_lines(way)]
    assert transcript.unread == []
    for line in transcript.lines:
        x0, y0, x1, y1 = line.box
        centre = (x0 + x1) / 2 / way.shown[0], (y0 + y1) / 2 / way.shown[1]
        assert centre == pytest.approx((0.5, 0.87), abs=0.02)


@pytest.mark.parametrize("extension", ["mp4", "mkv", "ts", "h264"])
def test_ntsc_does_not_drift_over_two_hours(tmp_path, extension):
    second = save(
        tmp_path / "second.h264",
        Saved("h264", shown=(96, 68), fps=NTSC, frames=tuple(range(30)), options={"bf": "0", "g": "30"}),
    )
    path = tmp_path / f"long.{extension}"
    with av.open(second) as source, av.open(path, "w") as long:
        stream = long.add_stream_from_template(source.streams.video[0])
        packets = [bytes(packet) for packet in source.demux() if packet.size]
        for tick in range(216_000):
            packet = av.Packet(packets[tick % 30])
            packet.stream, packet.time_base, packet.is_keyframe = stream, 1 / NTSC, tick % 30 == 0
            packet.pts, packet.dts, packet.duration = tick, tick, 1
            long.mux(packet)
    [(t, _, number)], _ = frames_of(path, 215_987.5 / NTSC, 215_987.6 / NTSC)
    assert (t, number) == (pytest.approx(215_987 / NTSC, abs=0.001), 215_987 % 30)


@pytest.mark.parametrize(
    "name", ["ts h264", "ps mpeg2", "clock wraps", "clock jumps ahead", "clock starts again"]
)
def test_a_large_broadcast_file_is_scanned_only_if_its_clock_changes(tmp_path, monkeypatch, name):
    way = WAYS[name]
    path = save(tmp_path / f"film.{way.extension}", way)
    small = [frames_of(path, start) for start in (0, 1.5, 3.5)]
    monkeypatch.setattr(survey, "ALWAYS_SCAN_BYTES", 0)
    monkeypatch.setattr(survey, "SAMPLES", 4)
    if not way.later:
        monkeypatch.setattr(survey, "_scan", None)
    assert [frames_of(path, start) for start in (0, 1.5, 3.5)] == small
    assert inspect(path).duration == pytest.approx(6, abs=0.3)


def test_padding_in_a_broadcast_is_not_damage(tmp_path):
    way = Saved("ts", muxer={"muxrate": "4000000"})
    frames, unread = frames_of(save(tmp_path / "film.ts", way), 4.5)
    assert ([number for _, _, number in frames], unread) == (list(range(112, 150)), [])


def test_a_recording_that_starts_between_keyframes(tmp_path):
    data = save(tmp_path / "film.ts", WAYS["ts h264"]).read_bytes()
    frames, unread = frames_of(io.BytesIO(data[len(data) * 3 // 10 // 188 * 188 :]))
    assert (frames[0], frames[-1], unread) == ((0, 0.04, 50), (3.96, 4, 149), [])


def test_interlaced_ticker_does_not_comb_and_still_text_stays_sharp(tmp_path):
    captions = [
        Caption("Ferries cancelled", 0, 9, lambda t: (0.8 - t / 2, 0.8)),
        Caption("渡轮量重直", 0, 9, (0.5, 0.3), size=18, outline=0),
    ]
    fields = [
        np.array(draw_frame(captions, n / 50, SIZE, lambda t, size: np.zeros((*size[::-1], 3), np.uint8)))
        for n in range(20)
    ]
    with av.open(tmp_path / "news.ts", "w") as container:
        stream = container.add_stream("mpeg2video", 25, INTERLACED | {"qmax": "2"}, width=480, height=270)
        for top, bottom in zip(fields[::2], fields[1::2], strict=True):
            woven = top.copy()
            woven[1::2] = bottom[1::2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(woven, "rgb24")))
        container.mux(stream.encode())
    error = cv2.absdiff(picture_at(tmp_path / "news.ts", 0.37), fields[18])
    assert error[200:235].mean() < cv2.absdiff(woven, fields[18])[200:235].mean() / 3
    assert error[65:100].max() < 30


def test_haste_skips_frames_but_none_that_stays(tmp_path):
    slides = Saved("mkv", frames=tuple(range(0, 150, 15)), options={"x264-params": "b-adapt=0:scenecut=0"})
    counts = []
    for way in slides, replace(slides, frames=tuple(range(30))):
        with open_container(save(tmp_path / "film.mkv", way)) as container:
            counts.append(len(list(Decoder(container, "film", hasty=True).frames())))
    assert counts[0] == 10 and counts[1] < 25


@pytest.mark.parametrize("extension", ["mp4", "ts"])
@pytest.mark.parametrize("params", ["b-pyramid=normal", "b-pyramid=strict", "open-gop=1"])
def test_haste_drops_the_b_frames_of_h264_and_sees_no_damage(tmp_path, extension, params):
    options = {"x264-params": f"b-adapt=0:bframes=3:scenecut=0:keyint=40:ref=3:{params}"}
    with open_container(save(tmp_path / f"film.{extension}", Saved(extension, options=options))) as container:
        decoder = Decoder(container, "film", hasty=True)
        times = [frame.t for frame in decoder.frames()]
    assert 5 <= sum(1 <= t < 2 for t in times) <= 8
    assert times[-1] > decoder.info.duration - 0.1
    assert decoder.unread == []


@pytest.mark.parametrize(
    "name", ["mp4 h264", "ts hevc", "ps h264, most timestamps missing", "variable rate mkv"]
)
def test_a_hasty_picture_is_the_right_frame(tmp_path, name):
    way = WAYS[name]
    path = save(tmp_path / f"film.{way.extension}", way)
    for number in [*way.frames[:4], *way.frames[30:42]]:
        assert number_in(picture_at(path, (number + 0.5) / 25, hasty=True)[..., 1]) == number


def test_frames_held_for_looking_back_are_small(tmp_path):
    way = Saved(pixels="yuv444p10le", shown=(3840, 2160), frames=(0,), options={"preset": "ultrafast"})
    with open_container(save(tmp_path / "film.mp4", way)) as container:
        [frame] = Decoder(container, "film").frames()
    assert not any(isinstance(value, av.VideoFrame) for value in vars(frame).values())
    assert sum(plane.nbytes for plane in (frame.grey, *frame.chroma)) < 3_200_000


@pytest.mark.parametrize(
    ("extension", "codec", "fps", "timecode"),
    [
        ("mov", "libx264", Fraction(25), "10:00:00:00"),
        ("mxf", "mpeg2video", NTSC, "01:00:00;02"),
        ("mkv", "libx264", Fraction(25), "23:59:59:24"),
    ],
)
def test_source_timecode(tmp_path, extension, codec, fps, timecode):
    way = Saved(extension, codec, fps=fps, frames=tuple(range(5)), tags={"timecode": timecode})
    assert inspect(save(tmp_path / f"film.{extension}", way)).timecode == timecode


def test_the_contents_decide_the_format_not_the_name(tmp_path):
    way = replace(WAYS["mkv h264"], frames=tuple(range(5)))
    path = save(tmp_path / "film.mkv", way).rename(tmp_path / "-100%d 'a':b 渡轮\udcff.MP4")
    assert len(frames_of(path)[0]) == 5
