"""Turns options, as people type them, into values such as `ReadOptions`."""

import os
import re
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

from framegrep_indexer.errors import BadOption
from framegrep_indexer.options import ReadOptions

# Other names for a language: Tesseract's, ISO 639-2's and English. The rest go to the reader as typed.
LANGUAGES = {
    "en": "eng english",
    "zh": "chi zho chi_sim chi_tra chs cht cn chinese",
    "ja": "jpn japanese",
    "ko": "kor korean",
    "ru": "rus russian",
    "ar": "ara arabic",
    "de": "deu ger german",
    "es": "spa spanish",
    "fr": "fra fre french",
}
CODES = {name: code for code, names in LANGUAGES.items() for name in names.split()}
SEPARATOR = re.compile(r"[,，+;\s]+")
CLOCK = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:[.,]\d*)?|\.\d+)")
UNITS = re.compile(r"(?:(\d+)h)?(?:(\d+)m)?(?:(\d+(?:\.\d+)?)s)?")


def read_options(**given: Any) -> ReadOptions:
    """Options left out, or given as None, keep their defaults."""
    known = [field.name for field in fields(ReadOptions)]
    if unknown := given.keys() - known:
        raise BadOption(f"no reading option is called {min(unknown)!r}; choose from {', '.join(known)}")
    parsers: dict[str, Any] = {
        "lang": parse_languages,
        "region": parse_region,
        "start": parse_time,
        "end": parse_time,
        "models": lambda folder: os.fspath(Path(folder).expanduser().absolute()),
    }
    values = {name: value for name, value in given.items() if value is not None}
    return ReadOptions(**values | {name: parsers[name](values[name]) for name in values.keys() & parsers})


def parse_languages(value: str | Iterable[str]) -> tuple[str, ...]:
    """`en,zh`, `eng+chi_sim`, `zh-TW` or a list of such. Sorted, since the order means nothing."""
    names = SEPARATOR.split((value if isinstance(value, str) else ",".join(value)).lower())
    bare = (re.sub(r"^([a-z]{2})[-_].*", r"\1", name) for name in names if name)
    if codes := sorted({CODES.get(name, name) for name in bare}):
        return tuple(codes)
    raise BadOption("name at least one language, such as en,zh")


def parse_time(value: str | float) -> float:
    """Seconds from `90`, `1:30`, `0:01:30.5` or `1m30s`."""
    if not isinstance(value, str):
        return float(value)
    text = value.strip()
    match = CLOCK.fullmatch(text) or UNITS.fullmatch(text)
    if not text or not match:
        raise BadOption(f"{value!r} is not a time; write 90, 1:30, 0:01:30.5 or 1m30s")
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.groups())
    return 3600 * hours + 60 * minutes + seconds


def parse_region(value: str | Iterable[float]) -> tuple[float, float, float, float]:
    """`x0,y0,x1,y1` in pixels, fractions or percentages."""
    parts = SEPARATOR.split(value.strip("[]() ")) if isinstance(value, str) else map(str, value)
    try:
        x0, y0, x1, y1 = (float(part[:-1]) / 100 if part.endswith("%") else float(part) for part in parts)
    except ValueError:
        raise BadOption(f"{value!r} is not a region; write x0,y0,x1,y1, such as 0,0.7,1,1") from None
    return x0, y0, x1, y1


def parse_metadata(pairs: list[str] | None) -> dict[str, str] | None:
    metadata = {}
    for pair in pairs or ():
        key, equals, value = map(str.strip, pair.partition("="))
        if not key or not equals:
            raise BadOption(f"write metadata as KEY=VALUE, not {pair!r}")
        metadata[key] = value
    return metadata or None
