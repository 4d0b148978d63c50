"""Reads videos into transcripts without a library."""

import hashlib
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from framegrep.options import read_options
from framegrep.sources.locations import is_url, without_secrets
from framegrep_indexer.errors import BadVideo
from framegrep_indexer.options import ReadOptions
from framegrep_search.errors import FramegrepError
from framegrep_search.records import Transcript

AnyPath = str | os.PathLike[str]
Progress = Callable[[str, float], None]  # a video's path, and the share of it that has been read


def extract(path: AnyPath, progress: Progress | None = None, **options: Any) -> Transcript:
    """Read one video. The options are the fields of `ReadOptions`, also in the forms the command takes."""
    with closing(extract_many([path], progress, **options)) as results:
        result = next(results)
    if isinstance(result, FramegrepError):
        raise result
    return result


def extract_many(
    paths: Iterable[AnyPath], progress: Progress | None = None, **options: Any
) -> Generator[Transcript | FramegrepError, None, None]:
    """Read videos side by side, and yield for each, in order, its transcript or why it has none."""
    chosen = read_options(**options)
    stop = threading.Event()

    def report(path: str, share: float) -> None:
        if stop.is_set():
            raise CancelledError
        if progress:
            progress(path, share)

    pool = ThreadPoolExecutor(chosen.cores, "read")
    ahead: deque[_Extraction] = deque()
    try:
        for path in paths:
            ahead.append(_Extraction(os.fspath(path), chosen, pool, report))
            if len(ahead) > 4 * chosen.cores:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


class _Extraction:
    """One video whose spans are being read in a pool."""

    def __init__(self, path: str, options: ReadOptions, pool: ThreadPoolExecutor, report: Progress) -> None:
        from framegrep_indexer import spans, video

        self.path, self.report = path, report
        self.error: FramegrepError | None = None
        try:
            self.info = video.inspect(local_file(path))
            self.spans = spans.plan(self.info, options)
        except Exception as error:
            self.error = explained(error, without_secrets(path))
            return
        self.shares = [0.0] * len(self.spans)
        self.parts: list[Future[Transcript]] = [pool.submit(self.read, n) for n in range(len(self.spans))]
        self.checksum = pool.submit(self.hash)

    def read(self, number: int) -> Transcript:
        from framegrep_indexer.pipeline import read_span

        def reached(t: float) -> None:
            self.shares[number] = share_read(self.spans[number], self.info.duration, t)
            self.report(self.path, sum(self.shares) / len(self.shares))

        return read_span(Path(self.path), self.spans[number], reached)

    def hash(self) -> str:
        with Path(self.path).open("rb") as file:
            return checksum(file, lambda: self.report(self.path, sum(self.shares) / len(self.shares)))

    def result(self) -> Transcript | FramegrepError:
        from framegrep_indexer.spans import join

        if self.error:
            return self.error
        try:
            whole = join([part.result() for part in self.parts])
            return replace(whole, video=replace(whole.video, path=self.path, checksum=self.checksum.result()))
        except Exception as error:  # whatever one video does, the others go on
            return explained(error, self.path)
        finally:
            self.report(self.path, 1.0)


def local_file(path: str) -> Path:
    if is_url(path):
        raise BadVideo("`extract` and `explain` take only files; `framegrep index` takes addresses")
    return Path(path)


def share_read(span: ReadOptions, duration: float, t: float) -> float:
    """How much of a span lies before time t. It stays under 1, which means finished."""
    length = (span.end or duration) - span.start
    return min(max((t - span.start) / length, 0.0), 0.999) if length > 0 else 0.0


def checksum(file: BinaryIO, alive: Callable[[], object] = lambda: None) -> str:
    """The SHA-256 of a file. `alive` is called as it goes, and may raise to stop it."""
    digest = hashlib.sha256()
    while block := file.read(1 << 22):
        digest.update(block)
        alive()
    return digest.hexdigest()


def reason_for(error: BaseException) -> str:
    """Any failure, in one line."""
    plain = str(error) if isinstance(error, FramegrepError) else getattr(error, "strerror", None)
    return " ".join((plain or f"{type(error).__name__}: {error}").split())


def explained(error: Exception, path: str) -> FramegrepError:
    """A failure to read a video, as one line that names it."""
    named = (type(error) if isinstance(error, FramegrepError) else BadVideo)(f"{path}: {reason_for(error)}")
    named.__cause__ = error
    return named
