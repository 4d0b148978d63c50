"""The terms that a text is indexed under, and the clauses that ask for them.

Every kind of match is a few exact look-ups, with no positions, wildcards or scores, so an engine can
stop at the first page however common the words are. A clause may let a stray line through, since each
is checked afterwards, but never misses one.

    ferry    a word                 +erry    four letters inside a word
    ^fe      the start of a word    ~heru    four letters across a space
    _he_fe   the ends of a pair     =seaside short words run together, or the 13 of cctv13
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

from framegrep_search.matching.folding import is_unspaced

GRAM = 4  # fewer letters inside a word are an accident
LONG = 8  # this many letters are no accident wherever spaces fall
MAX_WORD = 60  # servers cut longer terms
MAX_LOOKUPS = 12  # for one word or phrase; more would only cost time

parts_of = re.compile(r"\d+|\D+").findall  # a word's numbers, and the letters between them


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple["Clause", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Clause", ...]


@dataclass(frozen=True, slots=True)
class Similar:
    """This word, or any one edit away."""

    word: str


Clause = str | AllOf | AnyOf | Similar


def all_of(parts: Iterable[Clause]) -> Clause:
    distinct = tuple(dict.fromkeys(parts))
    return distinct[0] if len(distinct) == 1 else AllOf(distinct)


def any_of(parts: Iterable[Clause]) -> Clause:
    distinct = tuple(dict.fromkeys(parts))
    return distinct[0] if len(distinct) == 1 else AnyOf(distinct)


def is_word(term: str) -> bool:
    return term[0] not in "^_+~=#"


def terms_of(words: Sequence[str]) -> str:
    """Every term but the words themselves, with spaces between."""
    terms = _pairs(words)
    for unspaced, run in runs(words):
        if not unspaced:
            terms += map(_word_terms, run)
            terms += _gap_terms(run)
    return " ".join(terms)


def runs(words: Sequence[str]) -> list[tuple[bool, Sequence[str]]]:
    """Stretches of words, each with whether its script is written without spaces."""
    if "".join(words).isascii():
        return [(False, words)]
    return [(unspaced, list(run)) for unspaced, run in groupby(words, is_unspaced)]


def _pairs(words: Sequence[str]) -> list[str]:
    return [f"_{first[-2:]}_{second[:2]}" for first, second in pairwise(words)]


@lru_cache(maxsize=50_000)
def _word_terms(word: str) -> str:
    starts = [f"^{word[:n]}" for n in range(1, min(len(word) + 1, GRAM))]
    grams = [f"+{word[i : i + GRAM]}" for i in range(len(word) - GRAM + 1)]
    parts = [f"={part}" for part in parts_of(word) if len(part) < GRAM and part != word]
    return " ".join(starts + grams + parts)


def _gap_terms(words: Sequence[str]) -> list[str]:
    letters, gap, terms = "".join(words), 0, []
    for i, joined in enumerate(words[:-1], 1):
        gap += len(joined)
        around = joined[1 - GRAM :] + letters[gap : gap + GRAM - 1]
        for at in range(len(around) - GRAM + 1):
            terms.append("~" + around[at : at + GRAM])
        for word in words[i : i + LONG]:
            joined += word
            if len(joined) >= LONG:
                break
            terms.append("=" + joined)
    return terms


def whole(word: str) -> Clause:
    return word if len(word) <= MAX_WORD else starting(word)


def starting(word: str) -> Clause:
    if is_unspaced(word):
        return word
    return all_of([f"^{word[: GRAM - 1]}", *(f"+{gram}" for gram in _grams(word))])


def in_order(words: Sequence[str], open_ended: bool = False) -> Clause:
    """The words side by side. If open-ended, the last may go on."""
    if open_ended and not is_unspaced(words[-1]):
        before = [in_order(words[:-1])] if words[:-1] else []
        pair = _pairs(words[-2:]) if len(words[-1]) > 1 else []
        return all_of([*before, *pair, starting(words[-1])])
    # A pair holds all of a one-letter word, and of a word in a script without spaces.
    unsure = [word for word in words if len(word) > 1 or len(words) == 1]
    return all_of([*_spread(_pairs(words)), *map(whole, _spread(unsure))])


def respaced(words: Sequence[str]) -> Clause:
    """The same letters with other spaces."""
    return all_of(in_order(run) if unspaced else _letters("".join(run)) for unspaced, run in runs(words))


def _letters(letters: str) -> Clause:
    if len(letters) >= LONG:
        return all_of(any_of([f"+{gram}", f"~{gram}"]) for gram in _grams(letters))
    inside = [all_of(f"+{gram}" for gram in _grams(letters))] if len(letters) >= GRAM else []
    return any_of([letters, f"={letters}", *inside])


def _grams(letters: str) -> Sequence[str]:
    last = len(letters) - GRAM
    return _spread([letters[i : i + GRAM] for i in (*range(0, last, 2), last) if i >= 0])


def _spread(items: Sequence[str]) -> Sequence[str]:
    return items[:: 1 + len(items) // MAX_LOOKUPS]
