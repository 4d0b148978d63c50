"""Debian's fonts, by script. docs/training.md lists the packages."""

from functools import cache
from pathlib import Path

from PIL import ImageFont

from training.chance import Chance

FOLDER = Path("/usr/share/fonts")
HAIRLINES = ("Thin", "Hairline", "ExtraLight")  # these vanish at the sizes of video

# Each pattern is one family, and families are drawn evenly, however many styles they have.
PLAIN = (
    "LiberationSans-* LiberationSansNarrow-* Roboto-* RobotoCondensed-* OpenSans-* Lato-* DejaVuSans[-.]* "
    "NimbusSans-* NotoSans-* URWGothic-* LeagueSpartan-*B* Cabin-* RG2014* LiberationSerif-*"
)
VARIED = (
    "BebasNeue-[BR]* YanoneKaffeesatz-* Play-*.ttf Jura-* Quicksand-* Comfortaa-* ComicNeue-* RobotoSlab-* "
    "DejaVuSerif* DejaVuSansMono* LiberationMono-* NimbusMonoPS-* C059-* P052-* URWBookman-* "
    "EBGaramond12-[RI]* Z003-* DancingScript-* KaushanScript-* lobster.* LeckerliOne-* Humor-Sans.* "
    "StayPuft.* Domestic_Manners.* NotoSerifDisplay-* OpenSans-ExtraBold* Lato-Black* OpenSans-CondBold.*"
)
HAN = "NotoSansCJK-* NotoSansCJK-B* NotoSerifCJK-* wqy-microhei.* wqy-zenhei.* LXGWWenKai-* ukai.* uming.*"
FAMILIES = {
    "latin": f"{PLAIN} {PLAIN} {VARIED}",
    "simplified": f"{HAN} NotoSansCJK-* SmileySans-*",
    "traditional": f"{HAN} cwyen.*",
    "japanese": "NotoSansCJK-* NotoSerifCJK-* YuseiMagic-*",
    "korean": "NotoSansCJK-* NotoSerifCJK-*",
    "cyrillic": "Roboto-* OpenSans-* LiberationSerif-* DejaVuSans[-.]*",
    "greek": "Roboto-* NotoSerif-*",
    "arabic": "NotoSansArabic-* NotoNaskhArabic-* NotoKufiArabic-*",
    "hebrew": "NotoSansHebrew-* NotoSerifHebrew-*",
    "devanagari": "NotoSansDevanagari-* NotoSerifDevanagari-*",
    "thai": "NotoSansThai-* NotoLoopedThai-*",
    "symbols": "D050000L.*",  # dingbats in the place of ASCII
}


@cache
def family(pattern: str) -> list[Path]:
    files = [path for path in FOLDER.rglob(pattern) if path.suffix in (".ttf", ".otf", ".ttc")]
    if not files:
        raise SystemExit(f"no font matches {pattern}: install the packages that docs/training.md lists")
    return sorted(path for path in files if not any(word in path.name for word in HAIRLINES))


@cache
def load(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


def pick(chance: Chance, script: str, size: int) -> ImageFont.FreeTypeFont:
    return load(chance.choice(family(chance.choice(FAMILIES[script].split()))), size)
