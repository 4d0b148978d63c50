"""Keeps the search index in step with the catalogue.

Every change goes into an outbox in the same transaction. It leaves only once the index has it, so results
wait out a killed process or a search server that is down.
"""

import logging
import socket
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import func, select

from framegrep.catalogue import lines
from framegrep.catalogue.database import AnyRow
from framegrep.catalogue.schema import facts, outbox, videos
from framegrep.errors import needs_extra
from framegrep.library.part import Part
from framegrep.sources.locations import shown
from framegrep_search import documents
from framegrep_search.index import Index, IndexRefused, IndexUnavailable, Server, open_index

if TYPE_CHECKING:
    from framegrep.library import Library

log = logging.getLogger("framegrep")

PAUSE_SECONDS = 5.0  # after the index has failed, before background work tries it again
SEARCHABLE = videos.c.present, videos.c.summary.is_not(None)


class Searcher(Part):
    def __init__(self, library: "Library") -> None:
        super().__init__(library)
        self._lock = threading.Lock()
        self._opened: dict[Path | Server, Index] = {}
        self._retry_at = 0.0
        self.trouble: Exception | None = None  # why results are waiting

    @property
    def place(self) -> Path | Server:
        """The name holds the library's id, so that two libraries never share an index by accident."""
        settings, name = self.settings, f"framegrep-{self._fact('id')}"
        if not settings.elasticsearch:
            return self.library.folder / f"{name}.index"
        ca_file = Path(settings.elasticsearch_ca_file) if settings.elasticsearch_ca_file else None
        api_key = settings.elasticsearch_api_key or None
        return Server(settings.elasticsearch, settings.elasticsearch_index or name, api_key, ca_file)

    @property
    def index(self) -> Index:
        place = self.place  # a move or a restore changes it under a running worker
        if place not in self._opened:
            with needs_extra("Elasticsearch"):
                self._opened.setdefault(place, open_index(place))
        return self._opened[place]

    def revisions(self) -> dict[int, int]:
        with self.database.read() as db:
            return {
                row.id: row.revision
                for row in db.execute(select(videos.c.id, videos.c.revision).where(*SEARCHABLE))
            }

    def entry(self, video_id: int) -> tuple[documents.Video, documents.Lines] | None:
        with self.database.read() as db:
            row = db.execute(select(videos).where(videos.c.id == video_id, *SEARCHABLE)).first()
            if row is None:
                return None
            visible = {stored.id: stored.line for stored in lines.of(db, video_id) if not stored.hidden}
        kept = {name: getattr(row, name) for name in ("title", "collection", "added", "metadata", "revision")}
        timing = {name: row.summary["video"][name] for name in ("offset", "fps", "timecode")}
        return documents.Video(row.id, row.path, **kept, **timing), visible

    def out_of_step(self) -> set[int]:
        """The videos that the index has wrong, and is not about to hear of."""
        with self.database.read() as db:
            pending = set(db.scalars(select(outbox.c.video_id)))
        return set(self.index.out_of_step(self)) - pending

    def waiting(self) -> int:
        """How many videos the index has yet to hear of."""
        with self.database.read() as db:
            return db.execute(select(func.count(outbox.c.video_id.distinct()))).scalar_one()

    def catch_up(self, sync: bool = False) -> None:
        """As `flush`, for work that should go on while the index is down."""
        began = time.monotonic()
        if began < self._retry_at and not sync:
            return
        try:
            self.flush(sync=sync)
        except (IndexUnavailable, IndexRefused) as error:
            if not self.trouble:
                log.warning("%s Results wait in the catalogue.", error)
            lost = time.monotonic() - began  # a server that hangs must not take most of a worker's time
            self.trouble, self._retry_at = error, began + PAUSE_SECONDS + 5 * lost

    def flush(self, limit: int | None = None, sync: bool = False) -> None:
        """Empty the outbox, newest first. With a limit, do no more than a search can wait for.

        `sync` compares the whole index with the catalogue first, which is also how a new index is filled.
        """
        place = self.place
        if sync or self._fact("index") != _name(place) or (isinstance(place, Path) and not place.exists()):
            with self._lock:
                self._settled(self.index.sync)
                self.trouble, self._retry_at = None, 0.0
        if not self.waiting() or not self._lock.acquire(blocking=limit is None):
            return
        try:
            newest = func.max(outbox.c.id).label("newest")
            query = select(outbox.c.video_id, newest).group_by(outbox.c.video_id).order_by(newest.desc())
            with self.database.read() as db:
                pending = db.execute(query.limit(limit)).all()
            self._send(pending)
        finally:
            self._lock.release()

    def rebuild(self) -> int:
        return self._settled(self.index.rebuild)

    def close(self) -> None:
        for index in self._opened.values():
            index.close()

    def _send(self, pending: Sequence[AnyRow]) -> None:
        refused = None
        for video_id, newest in pending:
            with self.database.read() as db:
                if not db.scalar(select(outbox.c.id).where(outbox.c.id == newest)):
                    continue  # another process has sent it
            try:
                self._update(video_id)
            except IndexRefused as error:  # one video that is refused must not hold up the rest
                self.index.health()
                refused = error
                continue
            with self.database.write() as db:
                db.execute(outbox.delete().where(outbox.c.video_id == video_id, outbox.c.id <= newest))
        if refused:
            raise refused
        self.trouble, self._retry_at = None, 0.0

    def _update(self, video_id: int) -> None:
        """Again if the video changed meanwhile, or our write could undo another process's removal."""
        written: int | None = -1
        while (revision := self.revision(video_id)) != written:
            self.index.update(self, video_id)
            written = revision

    def revision(self, video_id: int) -> int | None:
        with self.database.read() as db:
            return db.scalar(select(videos.c.revision).where(videos.c.id == video_id, *SEARCHABLE))

    def _settled(self, mend: Callable[["Searcher"], int]) -> int:
        with self.database.read() as db:
            newest = db.scalar(select(func.max(outbox.c.id))) or 0
        count = mend(self)
        with self.database.write() as db:
            db.execute(outbox.delete().where(outbox.c.id <= newest))
            db.execute(facts.update().where(facts.c.name == "index").values(value=_name(self.place)))
        return count

    def _fact(self, name: str) -> str:
        with self.database.read() as db:
            return db.execute(select(facts.c.value).where(facts.c.name == name)).scalar_one()


def _name(place: Path | Server) -> str:
    return shown(
        f"{place.url}/{place.index}" if isinstance(place, Server) else f"{socket.gethostname()}:{place}"
    )
