"""Crops of lines, with the columns at which each is in a script that the recogniser lacks."""

import unicodedata
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray
from wordfreq import top_n_list

from training import fonts, photos, phrases
from training.chance import Chance
from training.detector import clutter
from training.detector.decoys import decoys
from training.lettering import EM, set_line

EUROPEAN = (
    "Roboto-* RobotoCondensed-* OpenSans-* OpenSans-ExtraBold* Liberation*-* DejaVuSans[-.]* NotoSerif-* "
    "NotoSans-* RobotoSlab-* Comfortaa-* Play-*.ttf"
)
KOREAN = "NotoSansCJK-* NotoSansCJK-* NotoSerifCJK-* wqy-microhei.* wqy-zenhei.*"
ARABIC = f"{fonts.FAMILIES['arabic']} DejaVuSans.* DejaVuSans-Bold.*"
# A language with its share and its fonts. Real words matter: the recogniser guesses at those it knows.
FOREIGN = {
    "ko": (24, KOREAN),
    "ru": (22, EUROPEAN),
    "uk": (7, EUROPEAN),
    "el": (6, EUROPEAN),
    "ar": (8, ARABIC),
    "fa": (2, ARABIC),
    "he": (8, f"{fonts.FAMILIES['hebrew']} DejaVuSans[-.]* FreeSans*"),
    "hi": (6, f"{fonts.FAMILIES['devanagari']} FreeSerif.*"),
    "bn": (2, "NotoSansBengali-* NotoSerifBengali-*"),
    "ta": (2, "NotoSansTamil-* NotoSerifTamil-*"),
    "thai": (8, f"{fonts.FAMILIES['thai']} NotoSerifThai-* FreeSerif*"),
} | {
    script: (0.8, f"NotoSans{script}-* NotoSerif{script}-*")
    for script in ("Armenian", "Ethiopic", "Georgian", "Gujarati", "Khmer", "Malayalam", "Myanmar", "Telugu")
}
ACCENTED = ("de", "fr", "es", "pt", "pl", "cs", "tr", "sv")
KNOWN = {"latin": 40, "simplified": 16, "traditional": 6, "japanese": 4, "ja": 10, "zh": 6, "accented": 12}
FORMULAS = ("α = {}", "{} μm", "Δt = {}", "2πr", "{} Ω", "β{}", "λ = {}", "sin θ", "σ < {}", "♪ {} ♪")


@cache
def vocabulary(language: str) -> list[str]:
    """Common words, or for a script with no list of them, made-up ones."""
    chance = Chance(0)
    if language == "thai":
        return [phrases.word(chance, language) for _ in range(2000)]
    if language.istitle():
        named = ((chr(code), unicodedata.name(chr(code), "")) for code in range(0x530, 0x1800))
        letters = [c for c, name in named if name.startswith(language.upper()) and c.isalpha()][:75]
        return ["".join(chance.choices(letters, k=chance.randint(2, 7))) for _ in range(500)]
    words = [word for word in top_n_list(language, 5000, "small") if word[0].isalpha()]
    return words if language in ACCENTED else [word for word in words if not word.isascii()]


def words(chance: Chance, language: str, between: str = " ") -> str:
    common = vocabulary(language)
    count = int(chance.scale(1, 4 if between else 7))
    text = between.join(common[int(chance.scale(8, len(common) + 8)) - 8] for _ in range(count))
    return chance.choice([str, str.capitalize, str.upper])(text) if len(language) == 2 else text


def inked(chance: Chance, text: str, families: str, spaced: bool = False, column: bool = False) -> NDArray:
    font = fonts.load(chance.choice(fonts.family(chance.choice(families.split()))), EM)
    tracking = chance.scale(0.04, 0.5) if spaced and chance.maybe(0.1) else 0
    mask = set_line(text, "", font, tracking, column).mask
    return np.rot90(mask) if column else mask


def foreign(chance: Chance) -> NDArray:
    (language,) = chance.choices(list(FOREIGN), [share for share, _ in FOREIGN.values()])
    families = FOREIGN[language][1]
    simple = families in (EUROPEAN, KOREAN)
    stop = chance.choice(["", "", "", *".,?!"]) if simple else ""
    return inked(chance, words(chance, language) + stop, families, simple)


def known(chance: Chance) -> NDArray:
    (script,) = chance.choices(list(KNOWN), list(KNOWN.values()))
    if script == "accented":
        formula = chance.choice(FORMULAS).format(phrases.number(chance))
        if chance.maybe(0.12):
            return inked(chance, formula, "DejaVuSans[-.]* Liberation*-*")
        return inked(chance, words(chance, chance.choice(ACCENTED)), EUROPEAN, True)
    if script in ("ja", "zh"):
        text, script = words(chance, script, ""), "japanese" if script == "ja" else "simplified"
    else:
        text = phrases.phrase(chance, script)[: 16 if script == "latin" else 8]
    return inked(chance, text, fonts.FAMILIES[script], True, script != "latin" and chance.maybe(0.08))


def spoilt(chance: Chance) -> NDArray:
    """What else the recogniser is shown, and cannot read: decoys, and known text turned, cut or doubled."""
    if chance.maybe(0.5):
        return decoys(chance, 1)[0].mask[:, : 8 * EM]
    mask = known(chance)
    half = len(mask) // 2 + 1
    doubled = np.vstack([mask, 0 * mask[:4], np.roll(mask, 70, axis=1)])
    overlaid = mask // 2 + np.roll(mask, 53, axis=1) // 2
    turned = [mask[::-1, ::-1], mask[::-1, ::-1], mask[:, ::-1]]
    return chance.choice([*turned, mask[:half], mask[-half:], doubled, overlaid])


def side_by_side(pieces: list[tuple[NDArray, bool]]) -> tuple[NDArray, NDArray]:
    height = max(len(mask) for mask, _ in pieces)
    rows = [(height - len(mask)) // 2 for mask, _ in pieces]
    masks = [np.pad(m, ((r, height - len(m) - r), (6, 6))) for (m, _), r in zip(pieces, rows, strict=True)]
    return np.hstack(masks), np.repeat([label for _, label in pieces], [mask.shape[1] for mask in masks])


def ground(chance: Chance, size: tuple[int, int]) -> NDArray:
    if chance.maybe(0.3):
        return np.full((*size[::-1], 3), [chance.randrange(256) for _ in range(3)], np.uint8)
    return photos.view(chance, size, colour=True)


def painted(chance: Chance, mask: NDArray) -> NDArray:
    picture = ground(chance, mask.shape[::-1])
    outlined = chance.maybe(0.5)
    light = chance.maybe(0.85) if outlined else picture.mean() < 128
    layers = [(mask, light)]
    if outlined:
        layers.insert(0, (cv2.dilate(mask, np.ones([chance.randint(3, 8)] * 2)), not light))
    for layer, bright in layers:
        tint = np.array([chance.scale(1, 200), chance.scale(1, 70), chance.scale(1, 90)])
        colour = np.full_like(picture, 255 - tint if bright else tint)
        alpha = layer.astype(np.float32) / 255
        picture = cv2.blendLinear(colour, picture, alpha, 1 - alpha)
    return picture


def worn(chance: Chance, picture: NDArray, smallest: float) -> NDArray:
    """As video shows it, with letters no smaller than this many pixels."""
    zoom = min(1, chance.scale(smallest, 55) / EM)
    size = [max(4, round(side * zoom)) for side in (picture.shape[1] * chance.scale(0.75, 1.3), len(picture))]
    picture = cv2.GaussianBlur(
        cv2.resize(picture, size, interpolation=cv2.INTER_AREA), (0, 0), chance.scale(0.2, 0.9)
    )
    picture = cv2.convertScaleAbs(picture, alpha=min(1, chance.uniform(0.35, 2)))
    return cv2.imdecode(
        cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(25, 95)])[1], 1
    )


def sample(seed: int) -> tuple[NDArray, NDArray]:
    chance = Chance(seed)
    if chance.maybe(0.08):
        size = round(EM * chance.scale(1, 7)), EM
        scene = cv2.cvtColor(clutter.background(chance, (320, 80)), cv2.COLOR_GRAY2BGR)[20:60, : size[0]]
        return worn(chance, scene if chance.maybe(0.5) else photos.view(chance, size, True), 8), np.zeros(
            1, bool
        )
    mixes = [[foreign], [known], [spoilt], [foreign, known], [known, foreign], [foreign] * 3, [known] * 3]
    (makers,) = chance.choices(mixes, [35, 35, 16, 4, 4, 4, 3])
    mask, labels = side_by_side([(make(chance), make is foreign) for make in makers])
    above, below, left, right = (chance.randint(2, 12) for _ in range(4))
    mask, labels = np.pad(mask, ((above, below), (left, right))), np.pad(labels, (left, right), "edge")
    smallest = 5 if foreign not in makers and chance.maybe(0.4) else 13
    return worn(chance, painted(chance, mask), smallest), labels
