"""A location is an absolute path, a URL, or, for an upload, a path relative to the library's folder."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from framegrep_indexer.errors import BadVideo

URL = re.compile(r"(s3|https?)://", re.IGNORECASE)
# The first form is for a password that holds a slash, as generated ones do.
CREDENTIALS = re.compile(r"(?<=://)(?:[^/\s:]*:(?!\d+/)\S*|[^/\s]*)@")
UPLOAD = re.compile(r"uploads/[0-9a-f]{16}/(?!\.+$)[^/\\]+")
QUERY = re.compile(r"(://[^\s?]*)\?[^\s'\"]*")


def is_url(location: str) -> bool:
    return URL.match(location) is not None


def is_upload(location: str) -> bool:
    """Such a file may be written by a restore and deleted with its video, so it must not lead elsewhere."""
    return UPLOAD.fullmatch(location) is not None


def locate(given: str | os.PathLike[str]) -> str:
    """The location of what the user typed. Links keep their own names, as their sidecars lie beside them."""
    text = os.fspath(given)
    if match := URL.match(text):
        return match[0].lower() + text[match.end() :]
    if not text:
        raise BadVideo("a path is empty")
    path = Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (Path's raises on a file called ~x)
    return os.path.realpath(path) if ".." in path.parts else os.fspath(path)


def stored(location: str, library: Path | str) -> str:
    """Uploads are kept relative to the library, so that it can move."""
    inside = location.removeprefix(f"{library}/")
    return inside if is_upload(inside) else location


def resolve(location: str, library: Path) -> str:
    return os.fspath(library / location) if is_upload(location) else location


def without_secrets(text: str) -> str:
    """Any text, with the user, password and query of each URL in it left out."""
    return QUERY.sub(r"\1?…", CREDENTIALS.sub("", text))


def shown(location: str) -> str:
    """A location, or a message about one, as valid Unicode that gives no secret away."""
    return without_secrets(location.encode(errors="surrogateescape").decode(errors="backslashreplace"))


def stamp_of(status: os.stat_result) -> str:
    """Differs whenever the content may. The checksum then says whether it does."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def current_stamp(location: str) -> str:
    if is_url(location):
        from framegrep.sources import remote

        return remote.stamp_of(remote.describe(location))
    try:
        return stamp_of(Path(location).stat())
    except OSError as error:
        raise BadVideo(str(error.strerror).lower()) from error


def is_missing(location: str) -> bool:
    """Whether a local file is surely not there. One that is only out of reach is not missing."""
    if not is_url(location):
        try:
            Path(location).stat()
        except OSError as error:
            return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


@contextmanager
def open_source(location: str) -> Iterator[Path | BinaryIO]:
    """What the indexer takes: a path, or a seekable file."""
    if is_url(location):
        from framegrep.sources import remote

        with remote.opened(location) as file:
            yield file
    else:
        yield Path(location)
