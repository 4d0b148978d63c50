"""Which Tesseract packs a language needs, and whether the neural reader knows its letters."""

import re
from collections.abc import Iterable

from framegrep_indexer.errors import BadOption


def _table(text: str) -> dict[str, str]:
    """Entries are a pack followed by the other codes that people use for it."""
    return {code: entry.split()[0] for entry in text.split(",") for code in entry.split()}


# The stock recogniser has Han, kana and Latin letters. It lacks the accents of Greek, Vietnamese and Yoruba.
NEURAL = _table("""
    eng en english, chi_sim zh zho chi cn chs cmn chinese, chi_tra cht yue, jpn ja jp japanese, afr af,
    aze az, bos bs, bre br, cat ca, ces cs cze, cos co, cym cy wel, dan da, deu de ger german, epo eo,
    est et, eus eu baq, fao fo, fil tl tgl, fin fi, fra fr fre french, fry fy, gla gd, gle ga, glg gl,
    hat ht, hrv hr, hun hu, ind id, isl is ice, ita it italian, jav jv, kmr ku, lat la, lav lv, lit lt,
    ltz lb, mlt mt, mri mi, msa ms may, nld nl dut dutch, nor no nb nn nob, oci oc, pol pl polish,
    por pt portuguese, que qu, ron ro rum, slk sk slo, slv sl, spa es spanish, sqi sq alb, srp_latn, sun su,
    swa sw, swe sv swedish, tur tr turkish, uzb uz
""")
OTHERS = _table("""
    amh am, ara ar arabic, asm as, aze_cyrl, bel be, ben bn bengali, bod bo tib, bul bg, chr, div dv,
    dzo dz, ell el gre greek, fas fa per persian, grc, guj gu, heb he iw hebrew, hin hi hindi, hye hy arm,
    iku iu, kan kn, kat ka geo, kaz kk, khm km, kir ky, kor ko kr korean, lao lo, mal ml, mar mr,
    mkd mk mac, mon mn, mya my bur, nep ne, ori or, pan pa, pus ps, rus ru russian, san sa, sin si, snd sd,
    srp sr, syr, tam ta, tat tt, tel te, tgk tg, tha th thai, tir ti, uig ug, ukr uk ukrainian, urd ur,
    uzb_cyrl, vie vi vietnamese, yid yi, yor yo
""")
PACKS = NEURAL | OTHERS
# What a script or region after the language adds to the pack's name.
VARIANTS = {"hant": "tra", "tw": "tra", "hk": "tra", "mo": "tra", "hans": "sim"}


def packs(lang: Iterable[str]) -> list[str]:
    """Tesseract's names for codes such as en, eng, zh-TW, pt_BR or chi_sim+eng, in order, each once."""
    codes = (code for entry in lang for code in re.findall(r"[^\s,+]+", entry))
    return list(dict.fromkeys(map(_pack, codes))) or ["eng"]


def needs_tesseract(lang: Iterable[str]) -> bool:
    """Whether any of these languages has letters that the neural reader lacks."""
    return any(pack in OTHERS for pack in packs(lang))


def _pack(code: str) -> str:
    language, *subtags = re.split("[-_]", code.lower())
    if language not in PACKS:
        raise BadOption(f"no language is called {code!r}; use a code such as en, zh, zh-TW, ko, ru or ar")
    pack = PACKS[language]
    variants = (f"{pack.partition('_')[0]}_{VARIANTS.get(subtag, subtag)}" for subtag in subtags)
    return next((variant for variant in variants if variant in PACKS), pack)
