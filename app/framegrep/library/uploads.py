"""`library.uploads`: videos that the library keeps in its own folder."""

import hashlib
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from sqlalchemy import Connection, select

from framegrep.catalogue import videos
from framegrep.catalogue.schema import files, jobs
from framegrep.errors import NoRoom, TooLarge
from framegrep.jobs import queue
from framegrep.jobs.queue import Order
from framegrep.library import checks
from framegrep.library.part import Part
from framegrep.library.records import Video
from framegrep.reading import explained, reason_for
from framegrep.sources.locations import is_missing, resolve, stamp_of
from framegrep.sources.scan import Found
from framegrep_indexer.errors import BadVideo

PRIORITY = 10  # someone is waiting
RESERVE_BYTES = 256 << 20  # left free for the catalogue and the index
ABANDONED_SECONDS = 24 * 3600


class Uploaded(NamedTuple):
    video: Video
    duplicate: bool  # the library had this content, and keeps its own title and collection for it


class Uploads(Part):
    @property
    def folder(self) -> Path:
        return self.library.folder / "uploads"

    @contextmanager
    def receive(self, name: str) -> Iterator["Upload"]:
        """Call `write` for each piece and then `finish`. An upload left unfinished leaves nothing behind."""
        self.library.check_moved()
        draft = self.folder / f".{secrets.token_hex(8)}.part"
        try:
            with _disk():
                self.folder.mkdir(exist_ok=True)
                self._sweep()
                file = draft.open("xb", buffering=0)
            with file:
                yield Upload(self, _file_name(name), draft, file)
        finally:
            draft.unlink(missing_ok=True)

    def _sweep(self) -> None:
        """Drafts are left only by a process that was killed."""
        for draft in self.folder.glob(".*.part"):
            with suppress(OSError):
                if draft.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                    draft.unlink()


class Upload:
    def __init__(self, uploads: Uploads, name: str, draft: Path, file: BinaryIO) -> None:
        self.library, self.name, self.size = uploads.library, name, 0
        self._draft, self._file, self._digest = draft, file, hashlib.sha256()

    def write(self, piece: bytes) -> None:
        self.size += len(piece)
        if self.size > (limit := self.library.settings.max_upload_bytes):
            raise TooLarge(f"{self.name} is larger than the limit of {limit:,} bytes")
        with _disk():
            room = shutil.disk_usage(self._draft).free - RESERVE_BYTES
            if room < len(piece) or self._file.write(piece) < len(piece):
                raise NoRoom("the library's disk is full")
        self._digest.update(piece)

    def twin(self) -> int | None:
        """The id of the video that has the content written so far, if there is one."""
        with self.library.database.read() as db:
            return videos.with_checksum(db, self._digest.hexdigest())

    def finish(
        self,
        title: str | None = None,
        collection: str | None = None,
        metadata: dict[str, Any] | None = None,
        **options: Any,
    ) -> Uploaded:
        """Check that it is a video, and queue it unless the library has it already."""
        from framegrep_indexer.video import inspect

        details = checks.details(title=title, collection=collection, metadata=metadata)
        order = Order(checks.options(options), PRIORITY, details=details)
        with _disk():
            os.fsync(self._file.fileno())
        try:
            inspect(self._draft)
        except BadVideo as error:
            raise explained(error, self.name) from None
        home = self._draft.with_name(secrets.token_hex(8))
        try:
            with self.library.database.write() as db:
                video_id, duplicate = self._keep(db, home, order)
        except BaseException:
            shutil.rmtree(home, ignore_errors=True)
            raise
        self.library.changed(work=True)
        return Uploaded(self.library.videos.get(video_id), duplicate)

    def _keep(self, db: Connection, home: Path, order: Order) -> tuple[int, bool]:
        folder, checksum = self.library.folder, self._digest.hexdigest()
        twin = videos.with_checksum(db, checksum)
        if twin and not all(is_missing(resolve(place, folder)) for place in videos.locations(db, twin)):
            for job_id in db.scalars(select(jobs.c.id).join(files).where(files.c.video_id == twin)).all():
                queue.retry(db, job_id)
                queue.hasten(db, job_id, PRIORITY)
            return twin, True
        with _disk():
            home.mkdir()
            path = self._draft.rename(home / self.name)
        found = Found(path.relative_to(folder).as_posix(), self.size, stamp_of(path.stat()))
        videos.create(db, [found.location], **order.details)
        queue.add(db, {found: self.size}, order)
        return videos.identify(db, found.location, checksum, found.stamp).id, False


def _file_name(name: str) -> str:
    """The last part of whatever a browser sent, made fit for any file system."""
    last = re.sub(r'[<>:"|?*]', "_", checks.CONTROLS.sub("", re.split(r"[/\\]", name)[-1])).strip(". ")
    return last.encode()[-200:].decode(errors="ignore") or "video"


@contextmanager
def _disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NoRoom(f"the upload cannot be stored: {reason_for(error).lower()}") from error
