"""What each reading option does to the transcript of one clip."""

import os
import subprocess
import sys
from itertools import pairwise

import pytest

import framegrep
from framegrep_indexer import probe
from framegrep_indexer.models import model_path
from framegrep_indexer.presets import EFFORTS
from framegrep_indexer.video import Decoder, open_container
from support.video import Caption, render, timed

HEADING = Caption("Morning report", 0.2, 3.2, (0.3, 0.15), 32)
CUES = [Caption("The fog has lifted", 0.4, 1.8, size=32), Caption("港口今天开放", 1.8, 3.2, size=32)]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return render(tmp_path_factory.mktemp("options") / "clip.mp4", [HEADING, *CUES], 3.4)


def extract(clip, **options):
    return framegrep.extract(clip, **{"threads": 1} | options)


@pytest.mark.parametrize("region", ["0,0.7,1,1", "0,250,640,360"])
def test_a_region_leaves_out_the_rest_and_keeps_boxes_in_place(clip, region):
    lines = extract(clip, region=region).lines
    assert timed(lines) == timed(CUES)
    assert all(line.box[1] < 0.87 * 360 < line.box[3] for line in lines)


def test_a_region_outside_the_picture_is_refused(clip):
    with pytest.raises(framegrep.BadOption, match="640×360"):
        extract(clip, region="700,0,900,100")


def test_a_stretch_keeps_the_times_of_the_whole(clip):
    lines = extract(clip, start=1, end=2.4).lines
    assert timed(lines) == [(HEADING.text, 25, 60), (CUES[0].text, 25, 45), (CUES[1].text, 45, 60)]


def test_a_stretch_past_the_end_is_refused(clip):
    with pytest.raises(framegrep.BadOption, match=r"ends at 3\.4"):
        extract(clip, start=5)


@pytest.mark.parametrize("preset", ["balanced", "thorough"])
def test_exact_presets(clip, preset):
    assert timed(extract(clip, preset=preset).lines) == timed([HEADING, *CUES])


def test_the_fast_preset_is_right_to_within_a_second(clip):
    for line, caption in zip(extract(clip, preset="fast").lines, [HEADING, *CUES], strict=True):
        assert line.text == caption.text
        assert (line.start, line.end) == pytest.approx((caption.start, caption.end), abs=1)


def test_the_fast_preset_keeps_few_frames_and_leaves_no_hole(clip):
    with open_container(clip) as container:
        groups = list(probe.grouped(Decoder(container, "clip").frames(), EFFORTS["fast"]))
    assert max(map(len, groups)) <= 7
    assert all(before[-1].end == after[0].t for before, after in pairwise(groups))
    assert max(b.t - a.t for group in groups for a, b in pairwise(group)) < probe.ROUGH


@pytest.mark.parametrize("detector", ["fcn", "stock", "strokes"])
def test_each_detector_alone(clip, detector):
    transcript = extract(clip, detector=detector)
    assert timed(transcript.lines) == timed([HEADING, *CUES])
    assert transcript.made_by["options"]["detector"] == detector


def test_models_from_a_folder(clip, tmp_path):
    for job in ("det", "rec"):
        with pytest.raises(framegrep.BadOption, match=r"\.onnx is missing"):
            extract(clip, models=tmp_path)
        (tmp_path / f"{job}.onnx").symlink_to(model_path(job, None))
    transcript = extract(clip, models=tmp_path)
    assert timed(transcript.lines) == timed([HEADING, *CUES])
    assert {"det", "rec"} <= set(transcript.made_by["models"])


def test_a_file_that_is_no_model_is_named_as_the_cause(clip, tmp_path):
    for job in ("det", "rec"):
        (tmp_path / f"{job}.onnx").write_text("not a network")
    with pytest.raises(framegrep.BadOption, match=r"\.onnx"):
        extract(clip, models=tmp_path)


def test_threads_do_not_change_the_transcript(clip):
    one, two = (extract(clip, threads=threads) for threads in (1, 2))
    assert len(one.lines) == 3
    assert one == two


def test_reading_loads_no_telemetry_and_leaves_nothing_at_home(clip, tmp_path):
    script = (
        "import sys, framegrep; print(len(framegrep.extract(sys.argv[1], end=1, threads=1).lines));"
        "print([name for name in sys.modules if 'openvino_telemetry' in name])"
    )
    env = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}  # without CI, which itself silences telemetry
    done = subprocess.run([sys.executable, "-B", "-c", script, clip], env=env, capture_output=True, text=True)
    assert done.stdout.split() == ["2", "[]"], done.stderr
    cache = tmp_path / ".cache" / "framegrep"
    assert [
        path for path in tmp_path.rglob("*") if path != cache.parent and not path.is_relative_to(cache)
    ] == []
