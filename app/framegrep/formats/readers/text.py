"""Reads a text file that a person saved."""

from pathlib import Path

from framegrep_search.errors import FramegrepError


def read_text(path: Path, max_megabytes: int = 64) -> str:
    import chardet

    try:
        if path.stat().st_size > max_megabytes << 20 or not path.is_file():
            raise FramegrepError(f"{path}: not a file, or larger than the limit of {max_megabytes} MB")
        data = path.read_bytes()
    except OSError as error:
        raise FramegrepError(f"{path}: {error.strerror}") from error
    guess = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) or 1)
    return data.decode(guess["encoding"] or "utf-8", "replace")
