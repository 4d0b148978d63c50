"""Writes files whole, and remembers which are framegrep's own so that no other is ever replaced."""

import hashlib
import json
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from framegrep_search.errors import FramegrepError

ATTRIBUTE = "user.framegrep"
MARKS_FOLDER = ".framegrep"  # beside the files, on systems without extended attributes


class NotOurs(FramegrepError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path}: left alone, as someone else made or edited it; move it to get a new one")


class Mark(NamedTuple):
    """Which video a file was made from."""

    video: str  # from the file's folder if possible, so that the two can move together
    checksum: str | None


def mark_of(path: Path) -> Mark | None:
    """The file's mark, if framegrep wrote it and it has not changed since."""
    if path.is_symlink() or not path.is_file():
        return None
    digest = _digest(path)
    with suppress(AttributeError, OSError, ValueError):
        return _parse(os.getxattr(path, ATTRIBUTE), digest)
    with suppress(OSError, ValueError):
        return _parse(_mark_file(path).read_bytes(), digest)
    return None


def check_ours(path: Path) -> None:
    if os.path.lexists(path) and not mark_of(path):
        raise NotOurs(path)


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A temporary name to write to. The file takes its real name only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".framegrep-{secrets.token_hex(6)}.part")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise FramegrepError(f"{path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def marked(path: Path, mark: Mark) -> Iterator[Path]:
    """As `whole`, for a file that framegrep may replace later. Only such a file is replaced now."""
    check_ours(path)
    with whole(path) as draft:
        yield draft
        check_ours(path)
        record = _record(_digest(draft), mark)
        try:
            os.setxattr(draft, ATTRIBUTE, record)
        except (AttributeError, OSError):
            with whole(_mark_file(path)) as mark_draft:
                mark_draft.write_bytes(record)


def print_marked(data: bytes, mark: Mark) -> None:
    """Write to standard output. A file that the shell made of it is ours too, where that can be noted."""
    sys.stdout.buffer.write(data)
    with suppress(AttributeError, OSError):
        os.setxattr(sys.stdout.fileno(), ATTRIBUTE, _record(hashlib.sha256(data).hexdigest(), mark))


def _record(digest: str, mark: Mark) -> bytes:
    return json.dumps([digest, *mark]).encode()


def _parse(record: bytes, digest: str) -> Mark | None:
    written, video, checksum = json.loads(record)
    return Mark(video, checksum) if written == digest else None


def _mark_file(path: Path) -> Path:
    return path.parent / MARKS_FOLDER / path.name


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
