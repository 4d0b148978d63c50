"""The labels say where the ink is, and the detector's own decoding gives them back. Needs no torch."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from framegrep_indexer import geometry
from framegrep_indexer.detect import fcn
from support.video import FONT, load_font
from training.chance import Chance
from training.detector import blocks, labels, scenes
from training.lettering import EM, set_line

SHAPE = (320, 448)


def perfect_answer(quads):
    target = labels.maps(np.array(quads), SHAPE)
    return np.vstack([target[[labels.TEXT]] * 20 - 10, np.log(target[labels.EDGES].clip(1))])


def lettering(text, **layout):
    return set_line(text, "simplified", load_font(FONT, EM), **layout)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(10, 40), st.floats(4, 6), st.floats(0, 4), st.sampled_from([0, -30, 8, 20]), st.booleans())
def test_labels_decode_to_the_ink_and_its_margin(thickness, ratio, offset, degrees, column):
    half = np.array([ratio, 1])[:: -1 if column else 1] * thickness / 2
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    ink = geometry.box_quad(*-half, *half) @ turn + (160 + offset)
    found = fcn.measure_boundaries(perfect_answer([ink]))
    assert len(found) == 1
    assert found[0].quad == pytest.approx(geometry.pad(ink, thickness / 8, thickness / 8), abs=1)


@pytest.mark.parametrize("top", [40, 41, 42, 43])
def test_tiny_close_lines_keep_their_own_cores(top):
    quads = [geometry.box_quad(20, y, 200, y + 7) for y in range(top, 140, 10)]
    assert len(fcn.measure_boundaries(perfect_answer(quads))) == len(quads)


def test_a_row_read_across_two_columns_does_not_tie_them_together():
    columns = [geometry.box_quad(x, 40, x + 32, 280) for x in (100, 156)]
    answer, across = perfect_answer(columns), perfect_answer([geometry.box_quad(100, 140, 188, 172)])
    found = fcn.measure_boundaries(np.where(answer[0] > 0, answer, across))
    assert [round(geometry.length(line.quad)) for line in found] == [40, 40]


def test_boundary_expansion_undoes_the_shrinking_and_words_become_a_line():
    words = [geometry.box_quad(x, 104, x + 82, 136) for x in (44, 144, 244)]
    pieces = fcn.expand_boundaries(perfect_answer(words)[0])
    [line] = fcn.construct_lines(pieces)
    assert len(pieces) == 3
    assert geometry.bounds(line.quad) == pytest.approx((40, 100, 330, 140), abs=2)


@pytest.mark.parametrize("layout", [{}, {"tracking": 0.3}, {"column": True}])
def test_each_word_or_chinese_character_has_a_box(layout):
    line = lettering("Pier 9 渡轮", **layout)
    outside = line.mask.copy()
    for x0, y0, x1, y1 in line.words:
        outside[y0:y1, x0:x1] = 0
    assert len(line.words) == 4
    assert line.mask.any() and not outside.any()


@pytest.mark.parametrize("seed", range(6))
def test_a_painted_sign_lies_where_its_label_says(seed, monkeypatch):
    monkeypatch.setattr(scenes, "panel", lambda *_: None)  # so that all that shows is letters
    chance, picture = Chance(seed), np.full(SHAPE, 128, np.uint8)
    block = blocks.assemble([(lettering("HARBOUR 渡轮").scaled(24), 0, 0)], 24, (20, 12))
    matrix = scenes.shift(224, 160) @ scenes.pose(chance, block)
    scenes.paint(chance, picture, block, matrix, sign=True)
    [quad] = scenes.corners(block.lines, matrix)
    change = cv2.absdiff(picture, 128)
    ink = cv2.convexHull(cv2.findNonZero((change > change.max() / 3).view(np.uint8))).reshape(-1, 2)
    assert geometry.covered(quad.astype(np.float32), ink.astype(np.float32)) > 0.7
    assert min(cv2.pointPolygonTest(quad.astype(np.float32), point.tolist(), True) for point in ink) > -4
