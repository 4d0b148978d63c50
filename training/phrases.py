"""Made-up lines with the look of real ones, in a dozen scripts."""

import string
from functools import cache
from pathlib import Path

from training.chance import Chance

DICTIONARY = Path("/usr/share/dict/american-english")
SHARES = {
    "latin": 58,
    "simplified": 22,
    "traditional": 6,
    "japanese": 2,
    "korean": 3,
    "cyrillic": 3,
    "greek": 0.5,
    "arabic": 2.5,
    "hebrew": 0.5,
    "devanagari": 1.5,
    "thai": 1,
}
UNSPACED = ("simplified", "traditional", "japanese")
SMALL_WORDS = (
    "the a I to of and in is it you we on at be for my no so an he me was are if I'll it's up go & -"
)
SIMPLE_HAN = "的一是不了人我在有他中大上个到你子也地出小下天之心二三十工日月年了一口山入八么"
NUMBERS = (
    "# # ## ## ## ### #### #:## ##:## ##:##:## ##% $#.## #-# ##/##/#### #.# #,### ###-#### (##) A## ##km "
    "AA AAA"
)


def span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


def common(encoding: str, leads: range) -> str:
    """The characters that a national encoding puts first, which are those in daily use."""
    codes = (bytes([lead, trail]) for lead in leads for trail in range(0xA1, 0xFF))
    return "".join(code.decode(encoding) for code in codes)


LETTERS = {
    "simplified": common("gb2312", range(0xB0, 0xD7)) + SIMPLE_HAN * 50,
    "traditional": common("big5", range(0xA4, 0xC6)) + SIMPLE_HAN.replace("个", "").replace("么", "") * 30,
    "japanese": (span("ぁ", "ん") * 2 + span("ァ", "ン")) * 10 + common("euc_jp", range(0xB0, 0xC0)),
    "korean": common("euc_kr", range(0xB0, 0xC9)),
    "cyrillic": span("а", "я") + "оеаинт" * 3,
    "greek": span("α", "ω"),
    "arabic": span("ا", "غ") + span("ف", "ي") + "الم" * 4,
    "hebrew": span("א", "ת"),
    "devanagari": [letter + vowel for letter in span("क", "न") for vowel in ("", "", "ा", "ि", "े", "ु")],
    "thai": [letter + vowel for letter in span("ก", "ฮ") for vowel in ("", "", "", "า", "ิ", "่")],
}


@cache
def dictionary() -> list[str]:
    return [word for word in DICTIONARY.read_text("utf-8").split() if word.isascii() and "'" not in word]


def pick_script(chance: Chance) -> str:
    return chance.choices(list(SHARES), list(SHARES.values()))[0]


def number(chance: Chance) -> str:
    pools = {"#": string.digits, "A": string.ascii_uppercase}
    return "".join(chance.choice(pools.get(mark, mark)) for mark in chance.choice(NUMBERS.split()))


def word(chance: Chance, script: str) -> str:
    if script != "latin":
        return "".join(chance.choices(LETTERS[script], k=chance.randint(1, 4 if script == "korean" else 7)))
    if chance.maybe(0.1):
        return number(chance)
    if chance.maybe(0.3):
        return chance.choice(SMALL_WORDS.split())
    return min(chance.choices(dictionary(), k=3), key=len) + chance.choice([""] * 40 + list(",,..:?!"))


def unspaced(chance: Chance, script: str) -> str:
    text = "".join(chance.choices(LETTERS[script], k=round(chance.scale(1.3, 15))))
    if len(text) > 3 and chance.maybe(0.45):
        cut = chance.randrange(1, len(text))
        between = chance.choice([*"，，、：· 　", " ", number(chance), word(chance, "latin")])
        text = text[:cut] + between + text[cut:]
    return text + chance.choice([""] * 20 + list("。？！"))


def phrase(chance: Chance, script: str) -> str:
    if script in UNSPACED:
        return unspaced(chance, script)
    if script == "latin" and chance.maybe(0.14):
        return number(chance)
    text = " ".join(word(chance, script) for _ in range(int(chance.scale(1, 8))))
    if not any(map(str.isalnum, text)):
        return phrase(chance, script)
    return chance.choice([str, str.capitalize, str.title, str.upper, str.upper])(text)
