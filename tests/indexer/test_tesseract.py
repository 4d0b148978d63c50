from typing import get_args

import cv2
import numpy as np
import pytesseract
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from framegrep_indexer.binarise import binarise, second_tries
from framegrep_indexer.errors import BadOption
from framegrep_indexer.options import Binariser, ReadOptions
from framegrep_indexer.protocols import Crop
from framegrep_indexer.read import scripts
from framegrep_indexer.read.tesseract import TesseractReader, recognise
from support.lines import cut, grey, texture, write

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
TEXT = "Good boats go home at 6"


def line(text=TEXT, ground=None, **style):
    return cut(*write(texture(640, 80) if ground is None else ground, text, (320, 40), **style))


def flat(level):
    return np.full((80, 640, 3), level, np.uint8)


def likeness(page, crop_of_white_on_black):
    """The overlap of a binarised line's ink with the letters themselves."""
    letters = cv2.resize(grey(crop_of_white_on_black), page.shape[::-1]) > 127
    return (letters & (page == 0)).sum() / (letters | (page == 0)).sum()


def read(crops, **options):
    return [reading.text for reading in TesseractReader(ReadOptions(**options)).read(crops)]


@pytest.mark.parametrize("name", get_args(Binariser))
@pytest.mark.parametrize(
    ("ground", "style"),
    [
        (flat(20), {"fill": WHITE}),
        (flat(250), {"fill": (110, 110, 110)}),
        (texture(640, 80), {"fill": WHITE, "outline": BLACK}),
        (flat(255), {"fill": WHITE, "outline": BLACK}),
    ],
    ids=["light", "dark", "outlined", "white on white"],
)
def test_every_binariser_leaves_the_letters_black(name, ground, style):
    letters = line(ground=flat(0), outline=style.get("outline"))
    page = binarise(Crop(line(ground=ground, **style)), name)
    assert set(np.unique(page)) == {0, 255}
    assert likeness(page, letters) > 0.6


def test_frames_fused_over_time_lose_a_ground_as_bright_as_the_ink():
    first, *others = (line(ground=texture(640, 80, seed, 0, 255) // 2 * 2 | 64) for seed in range(8))
    crop, letters = Crop(first, others=[grey(other) for other in others]), line(ground=flat(0))
    assert likeness(binarise(crop, "temporal"), letters) > likeness(binarise(crop, "otsu"), letters) + 0.1


def test_a_frame_from_a_fade_does_not_erase_the_line():
    crop = Crop(line(ground=flat(20)), others=[grey(line(ground=flat(20), fill=(20, 20, 20)))])
    assert np.array_equal(binarise(crop, "temporal"), binarise(crop, "otsu"))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.integers(1, 100),
    st.integers(1, 200),
    st.sampled_from([1, 2, 256]),
    st.sampled_from(get_args(Binariser)),
)
def test_any_crop_can_be_binarised(height, width, levels, name):
    crop = Crop(np.random.default_rng(0).integers(0, levels, (height, width, 3), np.uint8))
    for page in (binarise(crop, name), *second_tries(crop)):
        assert page.dtype == np.uint8 and page.shape[0] == 64 and page.size


def test_a_batch_is_read_in_order_with_each_language_spaced_its_own_way():
    texts = ["I told you it was 5 pm", "我们明天早上出发", TEXT]
    first, second, third = (Crop(line(text, outline=BLACK)) for text in texts)
    assert read([first, Crop(flat(90)), second, third]) == [texts[0], "", *texts[1:]]
    assert read([]) == []


def test_the_space_around_a_line_makes_no_difference():
    page = binarise(Crop(line("先把姜和蒜切成细末", flat(20), fill=WHITE), "graphics"))
    pages = [np.pad(page, rim, constant_values=255) for rim in (0, 7, 40)] + [np.full_like(page, 255)]
    *readings, blank = recognise(pages, "chi_sim")
    assert len(set(readings)) == 1
    assert readings[0].text.startswith("先把")
    assert blank.confidence < 0.3


def test_dark_letters_in_a_light_outline_are_read():
    crop = Crop(line(ground=texture(640, 80, low=100), fill=(20, 20, 20), outline=WHITE))
    assert read([crop], lang=("en",)) == [TEXT]


@pytest.mark.parametrize(
    ("lang", "text", "font"),
    [
        ("ko", "오늘 날씨가 좋습니다", "NotoSansCJK-Regular.ttc"),
        ("ru", "Паром уходит утром", "DejaVuSans.ttf"),
        ("zh-TW", "我們明天早上出發", "NotoSansCJK-Regular.ttc"),
    ],
)
def test_other_scripts(lang, text, font):
    assert read([Crop(line(text, flat(30), font=font))], lang=(lang,)) == [text]


@pytest.mark.parametrize(
    ("codes", "packs", "needs_tesseract"),
    [
        (["en", "zh"], ["eng", "chi_sim"], False),
        (["EN-us", "eng", "fr", "pt_BR", "ja"], ["eng", "fra", "por", "jpn"], False),
        (["zh-TW", "zh_Hant", "chi_tra", "zh-Hans-HK", "zh-CN"], ["chi_tra", "chi_sim"], False),
        (["chi_sim+eng", "no, is"], ["chi_sim", "eng", "nor", "isl"], False),
        (["sr-Latn"], ["srp_latn"], False),
        (["sr"], ["srp"], True),
        (["en", "ko", "kor"], ["eng", "kor"], True),
        (["vi"], ["vie"], True),
    ],
)
def test_language_codes_as_people_type_them(codes, packs, needs_tesseract):
    assert scripts.packs(codes) == packs
    assert scripts.needs_tesseract(codes) == needs_tesseract


def test_an_unknown_language_is_refused():
    with pytest.raises(BadOption, match="no language is called 'klingon'"):
        scripts.needs_tesseract(["klingon"])


def test_a_missing_pack_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(BadOption, match=r"no chi_tra language pack.*tesseract-ocr-chi-tra"):
        TesseractReader(ReadOptions(lang=("zh-TW",)))


def test_a_missing_program_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(pytesseract.pytesseract, "tesseract_cmd", str(tmp_path / "tesseract"))
    with pytest.raises(BadOption, match=r"not installed.*apt install tesseract-ocr"):
        TesseractReader(ReadOptions())
