"""Clips around hits."""

import av
import cv2
import numpy as np
import pytest

from framegrep.formats.clips import cut
from framegrep_indexer.video import picture_at
from framegrep_search.errors import FramegrepError
from support.inputs import WAYS, Saved, frames_of, save


@pytest.mark.parametrize(
    "name",
    ["rotated 90", "wide pixels", "odd size 4:4:4", "full range", "hdr pq", "variable rate mkv", "raw h264"],
)
def test_a_clip_is_plain_h264_that_looks_like_its_source(tmp_path, name):
    source, clip = save(tmp_path / f"a.{WAYS[name].extension}", WAYS[name]), tmp_path / "-c:1%d.mp4"
    cut(source, 2.5, 4, clip)
    with av.open(f"file:{clip}") as container:
        stream, first = container.streams.video[0], next(container.decode(video=0))
        assert (stream.cctx.name, first.width, first.height, first.rotation) == ("h264", 480, 270, 0)
        assert first.format.name in ("yuv420p", "yuvj420p")
        assert stream.sample_aspect_ratio in (0, 1)  # 0: not stated
        assert container.duration / av.time_base == pytest.approx(1.5, abs=0.03)
    shown = [(max(0, round(t - 2.5, 4)), number) for t, _, number in frames_of(source, 2.5, 4)[0]]
    assert [(t, number) for t, _, number in frames_of(clip)[0]] == shown
    assert cv2.absdiff(picture_at(clip, 0.2), picture_at(source, 2.7)[:270, :480]).mean() < 2.5


@pytest.mark.parametrize(
    ("way", "beep"),
    [
        (Saved(sound=6), 3),
        (WAYS["late start mkv"], 1),
        (WAYS["ts mpeg2"], 3),
        (WAYS["ps mpeg2"], 3),
        (Saved("ts", sound=5.9, later=Saved("ts", sound=6)), 9),
    ],
    ids=["mp4", "late start", "ts", "ps", "clock starts again"],
)
def test_the_sound_is_in_step(tmp_path, way, beep):
    cut(save(tmp_path / f"a.{way.extension}", way), beep - 0.4, beep + 1, tmp_path / "clip.mp4")
    with av.open(tmp_path / "clip.mp4") as container:
        assert container.streams.audio[0].cctx.name == "aac"
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    loud = np.flatnonzero(abs(samples) > 0.2) / 48000
    assert (loud[0], loud[-1]) == pytest.approx((0.4, 0.9), abs=0.025)


def test_a_clip_stays_within_the_video_and_replaces_only_a_clip(tmp_path):
    source, clip = save(tmp_path / "a.mp4", Saved(sound=6)), tmp_path / "clip.mp4"
    cut(source, -2, 1, clip, pixels=240 * 135)
    assert picture_at(clip, 0).shape == (134, 240, 3)
    cut(source, 5, 9, clip)
    assert len(frames_of(clip)[0]) == 25
    with pytest.raises(FramegrepError, match="no frame"):
        cut(source, 7, 9, clip)
    with pytest.raises(FramegrepError, match="left alone"):
        cut(source, 1, 2, source)
    assert sorted(path.name for path in tmp_path.iterdir() if path.is_file()) == ["a.mp4", "clip.mp4"]
