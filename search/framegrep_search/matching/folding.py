"""Reduce a text to words, free of case, width, accents, punctuation and Traditional forms.

In a script written without spaces, each character is a word.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cache, lru_cache

HAN = "\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# With Thai, Lao, Burmese, Khmer and kana. Korean has spaces, but joins particles to its words.
UNSPACED = f"{HAN}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u312f\uac00-\ud7a3"
# The marks that people leave out: of Latin, Greek, Cyrillic, Hebrew and Arabic; and variation selectors.
ACCENTS = re.compile(
    "[\u0300-\u06ff\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe2f\U000e0100-\U000e01ef]"
)
SAME = str.maketrans(
    {"ʼ": " ", "ʻ": " ", "\u200b": " ", "ـ": "", "ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict(zip("øłđðħıىیکة", "olddhiييكه", strict=True))
    # OpenCC converts these only within a phrase, and a query may hold any part of one.
    | dict(zip("藉瞭覆幺揹锺馀甦迳甯钜妳牠祂沈", "借了复么背钟余苏径宁巨你它他沉", strict=True))
)


@lru_cache(maxsize=20_000)
def is_unspaced(word: str) -> bool:
    return bool(re.match(f"[{UNSPACED}]", word))


def fold(text: str) -> str:
    """The words, with one space between them."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_FOLDED).split())


def unfold(text: str, start: int, end: int) -> tuple[int, int]:
    """The slice of the text that its folded letters start:end came from. Spaces do not count as letters."""

    def letters_before(position: int) -> int:
        return len(fold(text[:position]).replace(" ", ""))

    positions = range(len(text) + 1)
    first = bisect_right(positions, start, key=letters_before) - 1
    last = bisect_left(positions, end, key=letters_before)
    while last < len(text) and _attaches(text[last]):
        last += 1
    return first, last


def _attaches(character: str) -> bool:
    """An accent, or the rest of a Korean syllable."""
    mark = unicodedata.normalize("NFKC", character)[0]
    return unicodedata.category(mark) == "Mn" or "\u1160" <= mark <= "\u11ff"


def _fold_character(character: str) -> str:
    if re.match(f"[{HAN}]", character):
        return f" {_simplifier()(character).translate(SAME)} "
    if is_unspaced(character):
        return f" {character} " if unicodedata.category(character)[0] in "LMN" else " "
    return "".join(map(_plain, unicodedata.normalize("NFKD", character.casefold()).translate(SAME)))


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or (category[0] == "M" and ACCENTS.match(character)):
        return ""
    if category == "Nd":
        return str(unicodedata.digit(character))
    return character.casefold() if category[0] in "LMN" else " "


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    taiwan, hong_kong = OpenCC("tw2s"), OpenCC("hk2s")
    return lambda character: hong_kong.convert(taiwan.convert(character))


class _Folded(dict[int, str]):
    """A table for str.translate that fills as characters turn up."""

    def __missing__(self, code: int) -> str:
        self[code] = _fold_character(chr(code))
        return self[code]


_FOLDED = _Folded()
