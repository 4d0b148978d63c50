"""The recogniser in int8, the comparer, and the compiled networks that are kept on disk."""

import locale
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from framegrep_indexer import geometry
from framegrep_indexer.detect import fcn
from framegrep_indexer.inference import Network
from framegrep_indexer.models import model_path
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.track import letters
from framegrep_indexer.track.follow import SURELY_SAME
from framegrep_indexer.track.letters import Comparer
from support.video import Caption, draw_frame, panning, render

TEXTS = ["The ferry leaves at 5:45", "Quay 3B, north side", "渡轮五点一刻开", "這裡的風景真漂亮"]


def crop(text, frame=(480, 44), t=0, seed=0, **style):
    return np.asarray(draw_frame([Caption(text, 0, 99, (0.5, 0.5), **style)], t, frame, panning(seed)))


@pytest.fixture(scope="module")
def reader():
    return NeuralReader(ReadOptions(threads=1))


def test_int8_reads_as_the_floats_do(reader, tmp_path):
    (tmp_path / "rec.onnx").symlink_to(model_path("rec", None))
    pictures = [crop(text) for text in TEXTS]
    floats = NeuralReader(ReadOptions(threads=1, models=str(tmp_path))).spell(pictures)
    for ours, theirs, text in zip(reader.spell(pictures), floats, TEXTS, strict=True):
        assert ours.text == theirs.text == text
        assert ours.confidence == pytest.approx(theirs.confidence, abs=0.02)


@pytest.mark.parametrize("width", [700, 800])
def test_large_narrow_type_keeps_all_its_letters(reader, width):
    text = "Keep still, I'll fill all the little bottles"
    picture = geometry.resize(crop(text, (940, 64), size=48), (width, 64))
    assert reader.spell([picture])[0].text == text


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("pattern", "pair"), [("Gate 1{} is open", "38"), ("这个{}字不对", "大太")])
def test_the_comparer_sees_one_stroke_and_not_the_background(pattern, pair, seed):
    one, other = (pattern.format(letter) for letter in pair)
    before = crop(one, (184, 36), seed=seed)[..., 0]
    same, changed = (crop(text, (184, 36), t=0.25, seed=seed)[..., 0] for text in (one, other))
    comparer = Comparer(1)
    assert comparer.odds(before, same) < SURELY_SAME
    assert comparer.odds(before, changed) > 0


@pytest.fixture
def extract(tmp_path):
    clip = render(tmp_path / "clip.mp4", [Caption("Good morning", 0, 1)], 0.6)

    def run(cache):
        command = [sys.executable, "-m", "framegrep", "extract", clip, "--format", "txt"]
        env = os.environ | {"XDG_CACHE_HOME": str(cache)}
        assert "Good morning" in subprocess.check_output(command, env=env, text=True)
        return {path: path.stat().st_size for path in cache.glob("framegrep/networks/*")}

    return run


def test_each_network_is_kept_once_and_a_damaged_one_is_made_again(extract, tmp_path):
    kept = extract(tmp_path / "cache")
    assert len(kept) == 4
    for path in kept:
        path.chmod(0o600)
        os.truncate(path, 1000)
    assert extract(tmp_path / "cache") == pytest.approx(kept, rel=0.001)  # names inside vary in length


def test_reading_needs_no_cache(extract, tmp_path):
    (tmp_path / "taken").touch()
    assert extract(tmp_path / "taken") == {}


def test_loading_side_by_side_leaves_the_locale_alone():
    before = locale.setlocale(locale.LC_CTYPE)
    try:
        locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
        with ThreadPoolExecutor(2) as threads:
            for _ in range(30):
                list(threads.map(Network, [fcn.WEIGHTS, letters.WEIGHTS], [1, 1]))
                assert locale.getencoding() == "UTF-8"
    finally:
        locale.setlocale(locale.LC_CTYPE, before)
