"""The steps of the paper's method, and the detector made of the first three."""

import cv2
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from framegrep_indexer import geometry
from framegrep_indexer.binarise.thresholds import two_means
from framegrep_indexer.classify import eigen
from framegrep_indexer.classify.looks import looks
from framegrep_indexer.classify.symmetry import symmetric_edges
from framegrep_indexer.classify.temporal import still_mask
from framegrep_indexer.detect.strokes import StrokeDetector
from framegrep_indexer.options import ReadOptions
from support.lines import cut, grey, texture, write


def stripes(ink, gap):
    return np.tile(np.repeat(np.uint8([0, 255]), [gap, ink]), (32, 12))


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 1000), min_size=1, max_size=40))
def test_two_means_puts_each_value_with_the_nearer_mean(numbers):
    values = np.array(numbers, float)
    upper = two_means(values)
    if len(set(numbers)) == 1:
        assert not upper.any()
    else:
        to_upper, to_lower = (abs(values - values[side].mean()) for side in (upper, ~upper))
        assert np.all(np.where(upper, to_upper <= to_lower + 1e-9, to_lower <= to_upper + 1e-9))


def test_the_split_keeps_a_plate_still_and_takes_only_the_frames_it_needs():
    def frame(number):
        picture = grey(texture(600, 160, low=0, high=255))[:, 3 * number :][:, :320].copy()
        picture[96:128, 64:256] = stripes(8, 8)
        return picture

    differences = (cv2.absdiff(frame(0), frame(number)) for number in range(1, 60))
    still = still_mask(frame(0), differences)
    assert still[96:128, 64:256].all()
    assert still[:96].mean() < 0.3
    assert len(list(differences)) > 40


def test_noise_is_not_split():
    noise = np.random.default_rng(0).integers(0, 3, (5, 64, 64), np.uint8)
    assert still_mask(grey(texture(64, 64)), noise).all()


def test_evenly_spaced_strokes_are_symmetric_and_lone_ones_are_not():
    even = symmetric_edges(stripes(6, 6))
    assert even.share > 0.8 and np.median(even.widths) in (5, 6)
    assert symmetric_edges(stripes(3, 14)).share == 0


def test_the_eigenvalue_test_tells_a_crisp_line_from_a_blurred_and_shaded_one():
    black = np.zeros((80, 640, 3), np.uint8)
    crisp = cut(*write(black, "HARBOUR MASTER", (320, 40), font="DejaVuSans-Bold.ttf"))
    filmed = np.uint8(cv2.GaussianBlur(crisp, None, 1) * np.linspace(0.4, 1, crisp.shape[1])[:, None])
    assert [eigen.says_scene(looks(crop)["eigenvalue_peak"]) for crop in (crisp, filmed)] == [False, True]


def test_a_blank_line_has_no_peak():
    blank = np.zeros((32, 64), np.uint8)
    assert eigen.eigenvalue_peak(blank, symmetric_edges(blank)) == eigen.BINS


def test_the_detector_finds_each_line_and_not_a_fence():
    def frame(number):
        picture = np.roll(texture(1280, 720, high=120), 4 * number, axis=1)
        picture[200:232, 100:244] = stripes(6, 6)[..., None]
        picture, upper = write(picture, "渡轮五点出发", (640, 590), outline=(0, 0, 0), size=40)
        picture, lower = write(picture, "The ferry leaves at five", (640, 660), outline=(0, 0, 0), size=40)
        return picture, [upper, lower]

    picture, lines = frame(0)
    found = StrokeDetector(ReadOptions()).detect(picture, (grey(frame(n)[0]) for n in range(1, 20)))
    assert len(found) == 2
    for quad, line in zip(sorted(found, key=lambda quad: quad[0, 1]), lines, strict=True):
        assert geometry.covered(quad, line) > 0.9 and geometry.covered(line, quad) > 0.6


def test_the_detector_takes_a_tiny_picture_with_no_neighbours():
    picture, quad = write(texture(64, 64), "a", (32, 32))
    assert StrokeDetector(ReadOptions()).detect(cut(picture, quad)[:3, :2]) == []
