"""Names for output files that keep videos with one stem apart."""

import hashlib
import os
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote, urlsplit

MAX_BYTES = 220  # of a file name's 255, which leaves room for a language or a time, and the extension


def stems(videos: Iterable[str]) -> dict[str, list[str]]:
    """For each video, the stems that no other could take, best first. Case alone does not tell two apart."""
    paths = {video: as_path(video) for video in videos}
    choices = {path: _choices(path) for path in paths.values()}
    first = Counter(_fold(names[0]) for names in choices.values())
    anywhere = Counter(key for names in choices.values() for key in set(map(_fold, names)))
    return {
        video: [name for n, name in enumerate(choices[path]) if (anywhere if n else first)[_fold(name)] == 1]
        for video, path in paths.items()
    }


def as_path(video: str) -> Path:
    if "://" in video:
        url = urlsplit(video)
        return Path("/", url.hostname or "", unquote(url.path).lstrip("/"))
    return Path(os.path.abspath(video))  # noqa: PTH100 (a link keeps its own name)


def _choices(path: Path) -> list[str]:
    """`clip`, `clip.mp4`, `news-clip`, `news-clip.mp4` and so on up the path, and at last `clip-1f3a9c07`."""
    folders = path.parts[1:-1]
    names = (
        "-".join((*folders[len(folders) - depth :], name))
        for depth in range(len(folders) + 1)
        for name in (path.stem, path.name)
    )
    tag = hashlib.sha256(os.fsencode(path)).hexdigest()[:8]
    return [*map(_shorten, names), f"{_shorten(path.stem)}-{tag}"]


def _shorten(name: str) -> str:
    while len(os.fsencode(name)) > MAX_BYTES:
        name = name[: min(len(name) - 1, MAX_BYTES)]
    return name


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
