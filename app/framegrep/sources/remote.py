"""Videos in S3 or behind an HTTP address, read in place through fsspec."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, cast

from framegrep.errors import Unavailable, needs_extra
from framegrep.reading import reason_for
from framegrep.sources.locations import shown
from framegrep_indexer.errors import BadVideo
from framegrep_search.errors import FramegrepError

BLOCK_BYTES = 8 << 20
PATIENCE_SECONDS = 60

Facts = dict[str, Any]  # what fsspec knows of a file


def describe(location: str) -> Facts:
    with _translated():
        return _system(location).info(location)


def listing(location: str) -> dict[str, Facts]:
    """The file at a location, or those under an S3 prefix."""
    facts = describe(location)
    if facts["type"] == "file":
        return {location: facts}
    with _translated():
        return {f"s3://{key}": each for key, each in _system(location).find(location, detail=True).items()}


def stamp_of(facts: Facts) -> str:
    return f"{facts['size']}:{facts.get('ETag') or facts.get('Last-Modified') or ''}"


@contextmanager
def opened(location: str) -> Iterator[Path | BinaryIO]:
    """The remote file, or a temporary copy where its server cannot send a part of it."""
    with _translated():
        system = _system(location)
        size = system.info(location)["size"]
        file = system.open(location, block_size=BLOCK_BYTES, size=size)
    with file:
        if location.startswith("s3://") or _sends_ranges(file, size):
            with _Guarded(file, shown(location)) as guarded:
                yield cast(BinaryIO, guarded)
            return
    with TemporaryDirectory(prefix="framegrep-") as folder:
        copy = Path(folder, "video")
        with _translated():
            system.get_file(location, os.fspath(copy))
        yield copy


def _sends_ranges(file: Any, size: int | None) -> bool:
    if not size:
        return False
    with _translated():
        try:
            file.seek(size - 1)
            file.read(1)
        except ValueError:  # fsspec's answer to a server that ignored the range
            return False
    file.seek(0)
    return True


class _Guarded(io.RawIOBase):
    """A decoder takes a failed read for a damaged video. This raises the failure at the end instead."""

    def __init__(self, file: Any, name: str) -> None:
        self.file, self.name = file, name
        self.failure: FramegrepError | None = None

    def read(self, size: int = -1) -> bytes:
        try:
            with _translated():
                return b"" if self.failure else self.file.read(size)
        except FramegrepError as error:
            self.failure = error
            return b""

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self.file.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def __exit__(self, *_: object) -> None:
        if self.failure:
            raise self.failure


def _system(location: str) -> Any:
    import fsspec

    with needs_extra("reading from a URL"):
        if location.startswith("s3://"):
            return fsspec.filesystem("s3", use_listings_cache=False)
        from aiohttp import ClientTimeout

        timeout = ClientTimeout(sock_connect=PATIENCE_SECONDS, sock_read=PATIENCE_SECONDS)
        return fsspec.filesystem("http", client_kwargs={"timeout": timeout}, encoded=_is_encoded(location))


def _is_encoded(url: str) -> bool:
    """A signed address must be sent exactly as it is; one typed with spaces or Chinese must be escaped."""
    return url.isascii() and " " not in url


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except FramegrepError:
        raise
    except Exception as error:  # aiohttp and botocore each have many
        cause = error.__cause__ if isinstance(error, FileNotFoundError) and error.__cause__ else error
        status = getattr(cause, "status", 0)
        if status in (401, 403) or isinstance(error, PermissionError):
            raise BadVideo("its server refuses access") from None
        if status in (404, 410) or isinstance(cause, FileNotFoundError):
            raise BadVideo("its server has no such file") from None
        reason = f"status {status}" if status else shown(reason_for(cause))
        raise Unavailable(f"its server cannot be read: {reason}") from None
