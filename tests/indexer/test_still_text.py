"""Captions that stand still come out with the right text, to the frame."""

import math

import pytest

from support.effects import Fading, Karaoke, Turned, Typed, column
from support.video import Caption, plain, shots, timed


def test_english_chinese_and_both_in_one_line(read):
    captions = [
        Caption("The ferry leaves at noon", 0.2, 1.0),
        Caption("我们明天再说吧", 1.0, 1.8),
        Caption("用WiFi把照片传给我", 1.92, 2.6),
    ]
    lines = read(captions, 2.8)
    assert timed(lines) == timed(captions)
    assert [line.language for line in lines[:2]] == ["en", "zh"]
    assert {(line.kind, line.role) for line in lines} == {("graphics", "subtitle")}


def test_both_languages_at_once(read):
    captions = [Caption("港口的雾已经散了", 0.2, 1.2, (0.5, 0.78)), Caption("The fog has lifted.", 0.2, 1.2)]
    assert timed(read(captions, 1.4)) == timed(captions)


def test_text_is_found_anywhere_in_the_frame(read):
    places = [(0.12, 0.06), (0.88, 0.06), (0.5, 0.5), (0.12, 0.94), (0.88, 0.94)]
    texts = ["North gate", "图书馆", "Market day", "火车站", "South pier"]
    captions = [Caption(text, 0.2, 1.2, at) for text, at in zip(texts, places, strict=True)]
    lines = read(captions, 1.4)
    assert timed(lines) == timed(captions)
    for line, (x, y) in zip(lines, places, strict=True):
        x0, y0, x1, y1 = line.box
        assert ((x0 + x1) / 2, (y0 + y1) / 2) == pytest.approx((640 * x, 360 * y), abs=8)
        assert 22 < y1 - y0 < 48


@pytest.mark.parametrize("fps", [24, 25, 30, 60])
def test_a_quarter_second_cue_is_found_at_every_phase(read, fps):
    """Each cue begins a little later than the last, against probes that come about every quarter second."""
    length = fps // 4
    period = length + math.ceil(fps / 24)
    texts = ["Stop there", "快跑", "Why not?", "不行", "Look out", "真的吗", "Come back", "等一下"]
    starts = [4 + n * (length + period) for n in range(len(texts))]
    captions = [Caption(text, n / fps, (n + length) / fps) for text, n in zip(texts, starts, strict=True)]
    lines = read(captions, captions[-1].end + 0.2, fps=fps, size=(480, 270))
    assert timed(lines, fps) == timed(captions, fps)


@pytest.mark.parametrize("pattern", ["Room 30{} is on your left", "火车8点1{}分开"])
def test_cues_that_differ_by_one_digit_stay_apart(read, pattern):
    captions = [
        Caption(pattern.format(digit), 0.2 + 0.68 * n, 0.88 + 0.68 * n) for n, digit in enumerate("5683")
    ]
    lines = read(captions, 3.1)
    assert timed(lines) == timed(captions)
    assert {line.role for line in lines} == {"subtitle"}


def test_a_cue_survives_cuts_behind_it(read):
    captions = [Caption("Nobody has seen the ferry", 0.2, 2.0)]
    assert timed(read(captions, 2.2, background=shots(0.6, 1.12, 1.96))) == timed(captions)


def test_cues_that_change_with_the_shot(read):
    captions = [Caption("Where is the boat?", 0.4, 1.0), Caption("它已经开走了", 1.0, 1.72)]
    assert timed(read(captions, 2, background=shots(0.4, 1.0, 1.72))) == timed(captions)


def test_a_line_said_again_after_two_frames_is_another_line(read):
    captions = [Caption("Open the door!", 0.2 + 0.68 * n, 0.8 + 0.68 * n) for n in range(5)]
    assert timed(read(captions, 3.7)) == timed(captions)


def test_cues_at_the_very_start_and_end(read):
    captions = [Caption("Good morning", 0, 0.28), Caption("Good night", 0.92, 1.2)]
    assert timed(read(captions, 1.2)) == timed(captions)


def test_spaces_case_and_punctuation_are_kept(read):
    texts = [
        "It is a day to go to the sea.",
        "It costs $14.50, not $40.",
        "We'll meet at 6:45, OK?",
        "别走 我还有话要说",
    ]
    captions = [Caption(text, 0.6 * n, 0.6 * n + 0.6, size=32) for n, text in enumerate(texts)]
    assert timed(read(captions, 2.4)) == timed(captions)


@pytest.mark.parametrize(
    "background", [shots(0.5, 1.0), plain(0), plain(255)], ids=["shots", "black", "white"]
)
def test_no_text_gives_no_lines(read, background):
    assert read([], 1.5, background=background) == []


@pytest.mark.parametrize(("shade", "outline"), [(255, 1), (0, 0)], ids=["on white", "on black"])
def test_white_text_on_a_plain_ground(read, shade, outline):
    texts = ["Snow fell all night", "雪下了一整夜"]
    captions = [Caption(text, 0.2 + n, 1.2 + n, size=34, outline=outline) for n, text in enumerate(texts)]
    lines = read(captions, 2.4, background=plain(shade))
    assert timed(lines) == timed(captions)
    assert {line.kind for line in lines} == {"graphics"}


@pytest.mark.parametrize("text", ["The harvest came early that year.", "这条路一直通到山脚下"])
def test_typing_is_one_line_with_its_final_wording(read, text):
    typed = Typed(text, 0.2, 2.8, rate=len(text) / 2)
    (line,) = read([typed], 3)
    assert (line.text, line.end) == (text, 2.8)
    assert line.start == pytest.approx(0.2, abs=0.25)  # a first letter alone is not yet a line


def test_a_karaoke_sweep_is_one_line(read):
    captions = [
        Caption("Row your boat gently", 0.2, 1.8, size=34),
        Caption("月亮代表我的心", 1.8, 3.4, size=34),
    ]
    assert timed(read([Karaoke(caption) for caption in captions], 3.6)) == timed(captions)


def test_a_fade_is_one_line(read):
    captions = [Caption("The light is going", 0.2, 1.8), Caption("天快黑了", 1.8, 3.4)]
    lines = read([Fading(caption, 0.4) for caption in captions], 3.6)
    assert [(line.text, line.kind) for line in lines] == [(caption.text, "graphics") for caption in captions]
    for line, caption in zip(lines, captions, strict=True):
        assert caption.start <= line.start <= caption.start + 0.4
        assert caption.end - 0.4 <= line.end <= caption.end + 0.04


def test_vertical_columns_are_read_downwards_and_from_the_right(read):
    lines = read(column("床前明月光", 0.2, 1.4, 0.8) + column("疑是地上霜", 0.2, 1.4, 0.68), 1.6)
    assert timed(lines) == [("床前明月光", 5, 35), ("疑是地上霜", 5, 35)]


@pytest.mark.parametrize("degrees", [12, -30])
def test_slanted_text_has_its_quad(read, degrees):
    caption = Caption("Summer sale today", 0.2, 1.2, (0.5, 0.5), 36)
    (line,) = read([Turned(caption, degrees)], 1.4)
    assert timed([line]) == timed([caption])
    (x0, y0), (x1, y1), _, (_, y3) = line.quad
    assert math.degrees(math.atan2(y0 - y1, x1 - x0)) == pytest.approx(degrees, abs=3)
    assert y3 > y0


@pytest.mark.parametrize("font", ["NotoSans-Regular.ttf", "NotoSerif-Regular.ttf"])
def test_ok_is_not_taken_for_cyrillic(read, font):
    captions = [Caption("Shall we go now?", 0.2, 1.0, font=font), Caption("OK", 1.0, 1.6, font=font)]
    assert timed(read(captions, 1.8)) == timed(captions)


def test_one_changed_stroke_is_timed_to_the_frame_over_a_busy_picture(read):
    texts = [f"他说这个{letter}字写错了" for letter in "大太日目"]
    captions = [Caption(text, 0.2 + 0.72 * n, 0.92 + 0.72 * n, size=32) for n, text in enumerate(texts)]
    assert timed(read(captions, 3.2, background=shots(*(n / 5 for n in range(16))))) == timed(captions)
