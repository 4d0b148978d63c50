"""Our detector on drawn frames, and its line construction on plain boxes."""

import random

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from framegrep_indexer import geometry, probe
from framegrep_indexer.detect import fcn
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.presets import EFFORTS
from framegrep_indexer.video import Decoder, open_container
from support.video import FONT, Caption, landscape, load_font, render

WIDTH, HEIGHT = 800, 450


@pytest.fixture(scope="module")
def detector():
    return fcn.FcnDetector(ReadOptions(threads=1))


def ground(level=None):
    if level is None:
        return Image.fromarray(landscape(WIDTH, HEIGHT, 0)[:, :WIDTH, 0] // 2)
    return Image.new("L", (WIDTH, HEIGHT), level)


def write(image, text, at, size, fill=255, **style):
    """Returns the box that the line should get: its ink, and an eighth of its thickness all round."""
    ink = Image.new("L", image.size)
    ImageDraw.Draw(ink).text(at, text, 255, load_font(FONT, size), direction=style.get("direction"))
    ImageDraw.Draw(image).text(at, text, fill, load_font(FONT, size), **style)
    x0, y0, x1, y1 = ink.getbbox()
    margin = min(x1 - x0, y1 - y0) / 8
    return x0 - margin, y0 - margin, x1 + margin, y1 + margin


def assert_finds(detector, image, boxes, slack=0.3):
    """One level line for each box, with every edge within `slack` of its thickness."""
    found, _ = detector.find(np.asarray(image))
    assert len(found) == len(boxes)
    for box in boxes:
        quad = min((line.quad for line in found), key=lambda q: np.abs(q[0] - box[:2]).sum())
        assert fcn.is_level(quad)
        assert geometry.bounds(quad) == pytest.approx(box, abs=slack * min(box[2] - box[0], box[3] - box[1]))


@pytest.mark.parametrize(
    "text",
    [
        "The ferry leaves at a quarter past five",
        "渡轮五点一刻开 请勿迟到",
        "Паром уходит в пять",
        "여객선은 다섯 시에 떠납니다",
        "Stop",
        "42",
        "好",
    ],
)
def test_finds_a_caption(detector, text):
    image = ground()
    assert_finds(detector, image, [write(image, text, (120, 370), 26)])


@pytest.mark.parametrize("size", [10, 16, 48, 110])
def test_finds_every_size(detector, size):
    image = ground()
    assert_finds(detector, image, [write(image, "Night Ferry", (61, 103), size)])


@pytest.mark.parametrize(
    ("level", "style"),
    [
        (255, {"fill": 255, "stroke_width": 1, "stroke_fill": 0}),
        (240, {"fill": 20}),
        (16, {"fill": 60}),
    ],
    ids=["white on white", "dark on light", "dim"],
)
def test_finds_every_style(detector, level, style):
    image = ground(level)
    assert_finds(detector, image, [write(image, "Harbour pilots go home", (200, 200), 28, **style)])


def test_keeps_the_lines_of_a_dense_slide_apart(detector):
    image = ground(255)
    words = "The quarterly report says that 42 ferries left every harbour on time during July"
    chance = random.Random(0)
    places = [(x, y) for x in (30, 420) for y in range(20, 420, 22)]
    lines = [write(image, " ".join(chance.sample(words.split(), 6)), at, 16, fill=0) for at in places]
    assert_finds(detector, image, lines, slack=0.4)


def test_a_wide_gap_ends_a_line(detector):
    image = ground()
    first = write(image, "Departures today", (100, 200), 24)
    assert_finds(detector, image, [first, write(image, "Gangway eight", (first[2] + 60, 200), 24)])


def test_finds_columns_side_by_side(detector):
    image = ground()
    columns = [("海港渡轮时刻表", 400), ("请旅客提前登船", 345)]
    assert_finds(detector, image, [write(image, text, (x, 90), 30, direction="ttb") for text, x in columns])


@pytest.mark.parametrize("degrees", [-25, -6, 12])
def test_slanted_text_gets_a_turned_quad(detector, degrees):
    image = ground(200)
    x0, y0, x1, y1 = write(image, "HARBOUR OFFICE", (270, 200), 32, fill=30)
    turn = cv2.getRotationMatrix2D((400, 225), degrees, 1)
    [line], _ = detector.find(cv2.warpAffine(np.asarray(image), turn, image.size, borderValue=200))
    assert line.quad == pytest.approx(cv2.transform(geometry.box_quad(x0, y0, x1, y1)[None], turn)[0], abs=9)


def test_is_quiet_on_textures(detector):
    noise = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH), np.uint8), (0, 0), 1)
    fence, windows = np.array(ground()), np.array(ground(190))
    fence[200:230, np.arange(WIDTH) % 9 < 3] = 240
    windows[np.ix_(np.arange(HEIGHT) % 50 < 22, np.arange(WIDTH) % 24 < 14)] = 40
    assert [detector.find(picture)[0] for picture in (noise, fence, windows, np.array(ground(0)))] == [[]] * 4


@pytest.mark.parametrize("size", [(640, 360), (1080, 1920)])
def test_a_step_is_warm_only_where_text_is(detector, tmp_path, size):
    clip = render(tmp_path / "clip.mp4", [Caption("No", 0, 1, at=(0.8, 0.9), size=size[1] // 20)], 0.1, size)
    with open_container(clip) as container:
        step = next(probe.steps([list(Decoder(container, "clip").frames())], detector, EFFORTS["balanced"]))
    places = [(0.8, 0.9), (0.2, 0.9), (0.8, 0.4), (-0.01, -0.01)]
    quads = [geometry.box_quad(x - 0.02, y - 0.02, x + 0.02, y + 0.02) * size for x, y in places]
    assert [step.is_warm(quad) for quad in quads] == [True, False, False, False]


@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (700, 3), (33, 65)])
def test_takes_any_size(detector, shape):
    assert detector.detect(np.zeros((*shape, 3), np.uint8)) == []


def test_detect_answers_in_the_pixels_of_a_large_colour_picture(detector):
    image = ground()
    box = write(image, "Last sailing tonight", (250, 380), 24)
    [quad] = detector.detect(np.asarray(image.resize((1920, 1080)).convert("RGB")))
    assert quad.dtype == np.float32
    assert geometry.bounds(quad) == pytest.approx(np.multiply(box, 2.4), abs=15)


def test_the_weights_are_small():
    assert fcn.WEIGHTS.stat().st_size <= 2_000_000


def constructed(boxes):
    lines = fcn.construct_lines([fcn.Found(geometry.box_quad(*box), 1.0) for box in boxes])
    return sorted(geometry.bounds(line.quad) for line in lines)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.integers(20, 90), min_size=1, max_size=5), max_size=5), st.randoms())
def test_words_in_any_order_make_their_lines(rows, chance):
    words, lines = [], []
    for row, widths in enumerate(rows):
        ends = np.cumsum(np.add(widths, 6)).tolist()
        words += [
            (end - width, 22 * row, end, 22 * row + 20) for end, width in zip(ends, widths, strict=True)
        ]
        lines.append((6, 22 * row, ends[-1], 22 * row + 20))
    chance.shuffle(words)
    assert constructed(words) == lines


@pytest.mark.parametrize(
    "boxes",
    [
        [(0, 0, 100, 20), (145, 0, 200, 20)],
        [(0, 0, 30, 200), (40, 0, 70, 200)],
        [(0, 0, 60, 44), (65, 0, 200, 20), (65, 22, 200, 42)],
    ],
    ids=["a wide gap", "two columns", "two lines beside a tall one"],
)
def test_other_lines_are_not_joined(boxes):
    assert constructed(boxes) == boxes
