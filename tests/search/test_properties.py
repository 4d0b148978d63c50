"""Seeded random texts and queries, from few letters so that they nearly match all the time."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from framegrep_search.matching.folding import fold, unfold
from framegrep_search.matching.query import Query
from framegrep_search.passages import passages
from support.index import ENGINES, Shelf, opened, script, texts

ALPHABETS = ["abc  ", "abcdefgh1 ", "一二三四五六", "一二三ab1 -"]


def random_cue(rng):
    letters = rng.choice(ALPHABETS)
    return "\n".join("".join(rng.choices(letters, k=rng.randint(1, 18))) for _ in range(rng.randint(1, 3)))


def one_slip(rng, text, letters):
    i, other = rng.randrange(len(text)), rng.choice(letters)
    before, at, after = text[:i], text[i], text[i + 1 :]
    return before + rng.choice([other + after, after, other + at + after, after[:1] + at + after[1:]])


def random_query(rng, cues):
    text = rng.choice(cues)
    start = rng.choice([0, rng.randrange(len(text))])
    query = text[start : start + rng.randint(1, 20)]
    ways = [query, f'"{query}"', "".join(query.split()), " ".join(query.split()[::-1])]
    return rng.choice([*ways, one_slip(rng, query, text), one_slip(rng, query, " ")])


@pytest.fixture(params=ENGINES)
def index(request):
    with opened(request) as index:
        yield index


def test_an_engine_finds_what_reading_every_line_finds(index):
    rng = random.Random(1)
    cues = [random_cue(rng) for _ in range(40)]
    entry = Shelf().put(1, script(*cues))
    index.replace(*entry)
    stored, tiers = passages(*entry), set()
    for query in (random_query(rng, cues) for _ in range(200)):
        match = Query(query).match if fold(query) else lambda _: None
        found = [(m[0].tier, p.record["line_id"]) for p in stored if (m := match(p.words.split("\n")))]
        assert [(hit.tier, hit.line_id) for hit in index.search(query, limit=500).items] == sorted(found), (
            query
        )
        tiers |= {tier for tier, _ in found}
    assert len(tiers) == 5


@pytest.mark.parametrize("letters", ["abcdefghijklmnop", "山水火木金土日月人口天地"])
def test_any_one_slip_is_forgiven(index, letters):
    rng = random.Random(2)
    words = ["".join(rng.choices(letters, k=rng.randint(5, 10))) for _ in range(40)]
    index.replace(*Shelf().put(1, script(*words)))
    for word in words:
        assert word in texts(index, one_slip(rng, word, letters))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text(max_size=12))
def test_each_folded_word_is_safe_and_leads_back_to_its_place(text):
    start = 0
    for word in fold(text).split():
        assert not any(c.isascii() and not (c.islower() or c.isdigit()) for c in word)
        first, last = unfold(text, start, start + len(word))
        assert first < last and word in fold(text[first:last]).replace(" ", "")
        start += len(word)


def test_every_common_character_folds_like_its_traditional_forms():
    from opencc import OpenCC

    common = bytes(b for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF) for b in (row, cell))
    text = common.decode("gb2312") + "了解 凭借 答复 皇后 头发 干净 沉默 看着 里面 背包 苏醒"
    for standard in ("s2t", "s2tw", "s2hk"):
        pairs = zip(text, OpenCC(standard).convert(text), strict=True)
        assert [(a, b) for a, b in pairs if fold(a) != fold(b)] == []
