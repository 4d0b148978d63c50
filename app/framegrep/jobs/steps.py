"""The work of a job. Each step may be repeated, and stores nothing unless it still holds its lease."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, get_args

from sqlalchemy import Connection, select

from framegrep.catalogue import lines, videos
from framegrep.catalogue.database import AnyRow
from framegrep.catalogue.schema import jobs, tasks
from framegrep.formats.readers.sidecars import sidecar_lines
from framegrep.jobs import leases, messages, queue
from framegrep.jobs.leases import LeaseLost, Task
from framegrep.reading import checksum, reason_for, share_read
from framegrep.sources.locations import current_stamp, is_url, open_source, resolve, shown
from framegrep_indexer.errors import BadVideo
from framegrep_indexer.options import ReadOptions
from framegrep_search.errors import FramegrepError
from framegrep_search.records import Line, Source, Transcript, VideoInfo

if TYPE_CHECKING:
    from framegrep.library import Library

log = logging.getLogger("framegrep")

COPY_PAUSE = 30.0  # seconds that a copy waits for the video to be read, unless that job's end wakes it


@dataclass(slots=True)
class Attempt:
    """One worker's go at one task."""

    library: "Library"
    task: Task
    threads: int | None
    progress: float = 0.0
    last_sign: float = field(default_factory=time.monotonic)
    stopped: bool = False

    def alive(self) -> None:
        """Long work calls this often."""
        if self.stopped:
            raise LeaseLost
        self.last_sign = time.monotonic()

    def job(self) -> tuple[AnyRow, str]:
        """The job, and where its file is."""
        with self.library.database.read() as db:
            job = queue.get(db, self.task.job_id)
        return job, resolve(job.location, self.library.folder)

    @contextmanager
    def finishing(self, result: dict[str, Any] | None = None) -> Iterator[Connection]:
        with self.library.database.write() as db:
            leases.finish(db, self.task, result)
            yield db


def open_video(attempt: Attempt) -> None:
    """Find out which video the file holds, and cut it into spans if it needs reading."""
    from framegrep_indexer import spans

    job, location = attempt.job()
    info, seekable = _identify(attempt, job, location)
    task, settings = attempt.task, attempt.library.settings
    with attempt.library.database.write() as db:
        job = queue.get(db, job.id)
        if queue.is_being_read(db, job):
            return leases.give_back(db, task, COPY_PAUSE)
        leases.finish(db, task)
        last = videos.get(db, job.video_id).options
        options = queue.options_for(job.options, last)
        if task.data["transcript"] or (options == last and not task.data["again"]):
            data = {"options": options, "transcript": task.data["transcript"]}
            return queue.add_step(db, job, "join", data)
        # Each span would download all of a file whose server cannot send parts.
        length = (settings.span_seconds or spans.SPAN_SECONDS) if seekable else info.duration + 1
        for span in spans.plan(info, ReadOptions.from_dict(options), length):
            data = {"span": span.to_dict(), "options": options, "duration": info.duration}
            queue.add_step(db, job, "read", data)
        return None


def _identify(attempt: Attempt, job: AnyRow, location: str) -> tuple[VideoInfo, bool]:
    """The video's picture, and whether a part of it can be read without fetching the whole."""
    from framegrep_indexer.video import inspect

    stamp = current_stamp(location)
    with open_source(location) as source:
        # A new file that is no video is not worth a checksum. A changed one is: it must lose its old lines.
        info = None if job.checked else inspect(source)
        if stamp != job.checked:
            digest = _checksum(source, attempt)
            with attempt.library.database.write() as db:
                if not leases.renew(db, attempt.task, attempt.library.settings.lease_seconds, 0):
                    raise LeaseLost
                videos.identify(db, job.location, digest, stamp)
        return info or inspect(source), not (is_url(location) and isinstance(source, Path))


def read_span(attempt: Attempt) -> None:
    from framegrep_indexer import pipeline

    job, location = attempt.job()
    data = attempt.task.data
    span = replace(ReadOptions.from_dict(data["span"]), threads=attempt.threads)

    def reached(t: float) -> None:
        attempt.progress = share_read(span, data["duration"], t)
        attempt.alive()

    with open_source(location) as source:
        part = pipeline.read_span(source, span, reached)
    with attempt.finishing(part.to_dict()) as db:
        unread = select(tasks.c.id).where(tasks.c.job_id == job.id, tasks.c.state != "done")
        if not db.scalar(unread.limit(1)):
            queue.add_step(db, job, "join", {"options": data["options"], "transcript": None})


def join_spans(attempt: Attempt) -> None:
    """Store the transcript, if there is a new one, and the sidecars' lines, in one step."""
    job, location = attempt.job()
    with attempt.library.database.read() as db:
        video = videos.get(db, job.video_id)
        sidecars = videos.sidecars(db, video.id)
    fresh = _new_transcript(attempt, job, location, video.checksum)
    known = fresh or Transcript.from_dict(video.summary)
    beside, complaints = _sidecar_lines([attempt.library.folder / path for path in sidecars], known.video)
    summary = replace(known, lines=[]).to_dict() | {"sidecars": len(sidecars), "sidecar_notes": complaints}
    with attempt.finishing() as db:
        if fresh:
            values = {"summary": summary, "options": attempt.task.data["options"]}
            lines.replace_lines(db, video.id, get_args(Source), fresh.lines + beside, **values)
            db.execute(jobs.update().where(jobs.c.id == job.id).values(was_read=True))
        elif sidecars or video.summary["sidecars"]:
            lines.replace_lines(db, video.id, ["sidecar"], beside, summary=summary)
        queue.end(db, job.id, "done")
        messages.announce(db, job.id, bool(attempt.library.settings.webhook))
    log.info("job %d done: %s", job.id, shown(location))


def _new_transcript(attempt: Attempt, job: AnyRow, location: str, digest: str) -> Transcript | None:
    from framegrep.formats.readers.streams import stream_lines
    from framegrep_indexer import spans

    with attempt.library.database.read() as db:
        read = select(tasks.c.result).where(tasks.c.job_id == job.id, tasks.c.step == "read")
        parts = [Transcript.from_dict(result) for result in db.scalars(read.order_by(tasks.c.id))]
    given = attempt.task.data["transcript"]
    if not parts and not given:
        return None
    whole = Transcript.from_dict(given) if given else spans.join(parts)
    with open_source(location) as source:
        if current_stamp(location) != job.checked and _checksum(source, attempt) != digest:
            raise BadVideo("the file changed while it was being read; index it again")
        with _opened(source) as file:
            streams = stream_lines(_Watched(file, attempt), whole.video)  # type: ignore[arg-type]
    pictured = [line for line in whole.lines if line.source == "picture"]
    return replace(whole, video=replace(whole.video, checksum=digest), lines=pictured + streams)


def _sidecar_lines(sidecars: list[Path], video: VideoInfo) -> tuple[list[Line], list[str]]:
    """Their lines, each once, and what was wrong with the files that gave none."""
    found, complaints = [], []
    for sidecar in sidecars:
        try:
            found += sidecar_lines(sidecar, video)
        except FramegrepError as error:
            complaints.append(shown(str(error)))
        except OSError as error:
            complaints.append(shown(f"{sidecar}: {reason_for(error)}"))
    return list(dict.fromkeys(found)), complaints


def _opened(source: Path | BinaryIO) -> Any:
    return source.open("rb") if isinstance(source, Path) else nullcontext(source)


def _checksum(source: Path | BinaryIO, attempt: Attempt) -> str:
    try:
        with _opened(source) as file:
            file.seek(0)
            return checksum(file, attempt.alive)
    except PermissionError as error:
        raise BadVideo("permission denied") from error


class _Watched:
    """A file whose every read is a sign of life, for work that reports no progress of its own."""

    def __init__(self, file: BinaryIO, attempt: Attempt) -> None:
        self.seek, self.tell, self._file, self._attempt = file.seek, file.tell, file, attempt

    def read(self, size: int) -> bytes:
        self._attempt.last_sign = time.monotonic()
        return self._file.read(size)
