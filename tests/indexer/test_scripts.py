"""Text in scripts that the neural reader lacks, and what a second reader is trusted with."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz import fuzz

import framegrep
from framegrep_indexer import spans
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.pipeline import read_span
from framegrep_indexer.protocols import Crop, Reading
from framegrep_indexer.read import foreign
from framegrep_indexer.read.spelling import FOREIGN, Spelling
from framegrep_indexer.track.drafts import Draft
from framegrep_indexer.wording import Wording
from framegrep_search.records import Line
from support.video import FONT, Caption, render

CUES = {
    "ko": (FONT, "오늘 날씨가 정말 좋네요", "배는 5시에 떠납니다", "배는 6시에 떠납니다"),
    "ru": ("NotoSans-Regular.ttf", "Паром отходит в пять", "Паром отходит в шесть", "МОСКВА"),
    "uk": ("NotoSans-Regular.ttf", "Ми їдемо до Києва завтра", "Де ти був учора?"),
    "el": ("NotoSans-Regular.ttf", "Το πλοίο φεύγει στις πέντε", "Πού ήσουν χθες;"),
    "ar": ("NotoSansArabic-Regular.ttf", "السفينة تغادر في الخامسة", "أين كنت في الصباح"),
    "he": ("NotoSansHebrew-Regular.ttf", "המעבורת יוצאת בחמש", "איפה היית אתמול"),
    "th": ("NotoSansThai-Regular.ttf", "เรือออกตอนห้าโมงเย็น", "เมื่อวานคุณไปไหนมา"),
    "hi": ("NotoSansDevanagari-Regular.ttf", "नौका पाँच बजे निकलती है", "तुम कल कहाँ थे"),
}
LOGO = "NORTH TV"
MARKS = FOREIGN * 12


def subtitled(folder, font, *cues):
    """Cues of 0.8 s with no gap between them, from 1.1 s on, under a logo."""
    captions = [Caption(cue, 1.1 + 0.8 * n, 1.9 + 0.8 * n, font=font) for n, cue in enumerate(cues)]
    duration = captions[-1].end + 0.3
    logo = Caption(LOGO, 0, duration, at=(0.15, 0.1), size=20)
    return render(folder / "film.mp4", [*captions, logo], duration, fps=10)


@pytest.mark.parametrize("language", CUES)
def test_by_default_another_script_gives_a_note_and_no_nonsense(tmp_path, language):
    transcript = framegrep.extract(subtitled(tmp_path, *CUES[language]), threads=1)
    assert [line.text for line in transcript.lines] == [LOGO]
    (note,) = transcript.notes
    assert "another script" in note and "0:00:01" in note and "--lang" in note


def test_the_scripts_that_it_knows_are_read_with_no_note(tmp_path):
    cues = [
        "Où étiez-vous cet été",
        "Schöne Grüße aus Köln",
        "今日はいい天気ですね",
        "渡轮五点开",
        "TOKYO TAXI",
        "XK-4471 B",
    ]
    transcript = framegrep.extract(subtitled(tmp_path, FONT, *cues), threads=1)
    assert [line.text.replace(" ", "") for line in transcript.lines] == [
        t.replace(" ", "") for t in (LOGO, *cues)
    ]
    assert not transcript.notes


@pytest.mark.parametrize(("language", "lang"), [("ko", "ko"), ("ru", "ru,zh"), ("ar", "en,ar")])
def test_with_its_language_each_cue_is_one_line_to_the_frame(tmp_path, language, lang):
    font, *cues = CUES[language]
    transcript = framegrep.extract(subtitled(tmp_path, font, *cues), lang=lang, threads=1)
    logo, *lines = transcript.lines
    assert logo.text == LOGO and not transcript.notes
    for number, (line, cue) in enumerate(zip(lines, cues, strict=True)):
        assert fuzz.ratio(line.text, cue) >= 85 and line.language == language
        assert (line.start, line.end) == pytest.approx((1.1 + 0.8 * number, 1.9 + 0.8 * number), abs=0.01)


def test_a_foreign_cue_survives_cuts_behind_it(tmp_path):
    def shots(t, size):
        blocks = np.random.default_rng(int(t / 0.6)).integers(
            0, 170, (size[1] // 8, size[0] // 8, 3), np.uint8
        )
        return blocks.repeat(8, axis=0).repeat(8, axis=1)

    cue = Caption("Паром отходит в пять", 0.3, 2.7, font=CUES["ru"][0], outline=1)
    video = render(tmp_path / "cuts.mp4", [cue], 3, fps=10, background=shots)
    (line,) = framegrep.extract(video, lang="ru", threads=1).lines
    assert (line.start, line.end) == (0.3, 2.7)


def test_a_foreign_ticker_gives_one_line_for_each_item(tmp_path):
    items = ["Паром отходит в пять", "Дорога снова открыта"]
    ticker = Caption("     •     ".join(items), 0, 5, lambda t: (1.5 - 0.35 * t, 0.9), 24, font=CUES["ru"][0])
    lines = framegrep.extract(render(tmp_path / "news.mp4", [ticker], 5, fps=15), lang="ru", threads=1).lines
    assert [(line.text, line.role) for line in lines] == [(item, "ticker") for item in items]


def test_tesseract_with_the_wrong_language_gives_no_nonsense_either(tmp_path):
    transcript = framegrep.extract(subtitled(tmp_path, *CUES["ru"]), reader="tesseract", lang="en", threads=1)
    assert [line.text for line in transcript.lines] == [LOGO] and transcript.notes


def test_spans_give_one_note_with_the_earliest_time(tmp_path):
    video = subtitled(tmp_path, *CUES["ko"])
    parts = [read_span(video, ReadOptions(start=a, end=b, threads=1)) for a, b in ((0, 3), (2, None))]
    assert parts[0].notes != parts[1].notes != []
    assert spans.join(parts).notes == parts[0].notes


class Echo:
    """A reader whose crops are their own readings."""

    def read(self, crops):
        return [crop.picture for crop in crops]


def draft(text, start, second=("", 0.0), score=0.99, vouched=True, top=300):
    spelling = Spelling(text, np.full(len(text), score), np.arange(len(text)) / 2)
    line = Line(text, start, start + 1, confidence=spelling.confidence, box=(200, top, 440, top + 30))
    return Draft(line, spelling, Crop(Reading(*second)), vouched)


def worded(*drafts, second=None, reads_all=False):
    wording = Wording(second, reads_all)
    for each in drafts:
        wording.feed(each)
    return [
        (line.text, line.start, line.end) for line in sorted(wording.flush(), key=lambda line: line.start)
    ]


def test_lookalikes_are_judged_by_the_cues_in_their_place():
    assert worded(draft(MARKS, 0), draft("HeT", 1), draft("TAXI", 1, top=20)) == [("TAXI", 1, 2)]
    english = [draft("Good evening", 0), draft(MARKS, 1), draft("TAXI", 2), draft("Where to?", 3)]
    assert [text for text, _, _ in worded(*english)] == ["Good evening", "TAXI", "Where to?"]


def test_a_line_with_one_foreign_word_keeps_the_rest():
    assert worded(draft(f"They all said {FOREIGN * 4} to us", 0)) == [("They all said to us", 0, 1)]


def test_a_helping_reader_gets_only_what_the_first_cannot_read():
    drafts = draft("Harbours", 0, ("Нагбоигз", 0.95), score=0.93), draft(MARKS, 1, ("Гавань", 0.8))
    assert worded(*drafts, second=Echo()) == [("Harbours", 0, 1), ("Гавань", 1, 2)]


def test_a_chosen_reader_words_every_line_but_makes_none_of_textures():
    drafts = [
        draft("Harbour", 0, ("HARBOUR", 0.6)),
        draft("Master", 2),
        draft("", 4, ("Copperplate", 0.9)),
        draft("", 6, ("ee ae", 0.6)),
        draft("l1l", 8, ("Illl", 0.9), score=0.7),
        draft("ne", 10, ("wall", 0.9), score=0.4, vouched=False),
    ]
    assert worded(*drafts, second=Echo(), reads_all=True) == [("HARBOUR", 0, 1), ("Copperplate", 4, 5)]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.floats(-9, 9), st.integers(1, 14)), min_size=1, max_size=8))
def test_marks_keep_a_spelling_in_order_and_spare_the_known_letters(stretches):
    odds = np.repeat(*zip(*stretches, strict=True))
    steps = np.arange(0, len(odds), 2)
    text = "".join("k" if odds[step] <= 0 else "f" for step in steps)
    marked = foreign.marked(Spelling(text, np.ones(len(text)), (steps + 0.5) / len(odds)), odds)
    assert len(marked.text) == len(marked.scores) == len(marked.places)
    assert (np.diff(marked.places) > 0).all() and marked.text.count("k") == text.count("k")
