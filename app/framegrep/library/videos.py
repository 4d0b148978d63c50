"""`library.videos`: list, describe, open and remove videos."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from sqlalchemy import ColumnElement, Connection, func, or_, select

from framegrep.catalogue import lines, schema, videos
from framegrep.catalogue.database import AnyRow, chunks
from framegrep.catalogue.schema import files
from framegrep.errors import NotFound
from framegrep.library import checks
from framegrep.library.part import Part
from framegrep.library.records import State, Video
from framegrep.reading import AnyPath
from framegrep.sources.locations import (
    is_missing,
    is_upload,
    is_url,
    locate,
    open_source,
    resolve,
    shown,
    stored,
)
from framegrep_search.hits import Page
from framegrep_search.records import Transcript

column = schema.videos.c


class Videos(Part):
    def get(self, video_id: int) -> Video:
        with self.database.read() as db:
            return self._records(db, [videos.get(db, video_id)])[0]

    def page(
        self,
        limit: int = 50,
        offset: int = 0,
        *,
        state: State | None = None,
        collections: Collection[str] | None = None,
        name: str = "",
    ) -> Page[Video]:
        """Newest first. `name` is any part of the title or path."""
        query = self.listed(select(schema.videos), collections).order_by(column.id.desc())
        if state:
            query = query.where(column.state == checks.choice("state", state, State))
        if name := checks.text("name", name):
            query = query.where(
                or_(*(c.icontains(name, autoescape=True) for c in (column.title, column.path)))
            )
        return self.paged(query, limit, offset, self._records)

    def __iter__(self) -> Iterator[Video]:
        """Every video, oldest first."""
        query = self.listed(select(schema.videos), None).order_by(column.id)
        last = 0
        while items := self.paged(query.where(column.id > last), 500, 0, self._records).items:
            yield from items
            last = items[-1].id

    def counts(self, collections: Collection[str] | None = None) -> dict[State, int]:
        return self._count_by(column.state, collections)

    def collections(self, among: Collection[str] | None = None) -> dict[str, int]:
        """How many videos each collection has."""
        return {name: count for name, count in self._count_by(column.collection, among).items() if name}

    def find(self, path: AnyPath) -> list[int]:
        """The videos at a path, URL or folder, whether or not the files are still there."""
        location = self._location_of(path)
        same = column.path == shown(location)
        with self.database.read() as db:
            ids = db.scalars(select(files.c.video_id).where(videos.under(location))).all()
            return sorted(set(ids or db.scalars(select(column.id).where(same))))

    def at(self, locations: list[str]) -> dict[int, str]:
        """The ids of the videos at these locations, each with the first of its paths among them."""
        found: dict[int, str] = {}
        with self.database.read() as db:
            for chunk in chunks(locations):
                for file in db.execute(select(files).where(files.c.location.in_(chunk)).order_by("location")):
                    found.setdefault(file.video_id, self.shown(file.location))
        return found

    def _location_of(self, path: AnyPath) -> str:
        return stored(locate(path), self.library.folder)

    def transcript(self, video_id: int) -> Transcript:
        """As corrected, without hidden lines, and with those of subtitle streams and sidecars."""
        with self.database.read() as db:
            video = videos.get(db, video_id)
            visible = [each.line for each in lines.of(db, video_id) if not each.hidden]
        if video.summary is None:
            raise NotFound(f"{self.shown(video.path)} has not been read")
        return replace(self._summary(video), lines=visible)

    def open(self, video_id: int) -> AbstractContextManager[Path | BinaryIO]:
        """A path or a seekable file of the video, as the indexer's functions take."""
        return open_source(self.location(video_id))

    def location(self, video_id: int) -> str:
        """The path or URL of a copy that is still there, local if possible. It may hold credentials."""
        with self.database.read() as db:
            video = videos.get(db, video_id)
            places = sorted(videos.locations(db, video_id), key=is_url)
        for place in (resolve(place, self.library.folder) for place in places):
            if not is_missing(place):
                return place
        raise NotFound(f"{self.shown(video.path)}: the file is no longer there")

    def describe(
        self,
        video_id: int,
        title: str | None = None,
        collection: str | None = None,
        metadata: dict[str, Any] | None = None,
    ) -> Video:
        """Replace those that are not None."""
        details = checks.details(title=title, collection=collection, metadata=metadata)
        with self.library.changing() as db:
            videos.change(db, videos.get(db, video_id).id, **details)
        return self.get(video_id)

    def remove(self, video_id: int) -> None:
        """Forget a video, its lines and their corrections, and stop its job. Only an upload is deleted."""
        with self.library.changing() as db:
            places = videos.locations(db, videos.get(db, video_id).id)
            videos.delete(db, video_id)
        self._delete_uploads(places)

    def remove_path(self, path: AnyPath) -> int:
        """Remove the videos at a path or in a folder, and say how many. One with a copy elsewhere stays."""
        here = videos.under(self._location_of(path))
        ids = self.find(path)
        for chunk in chunks(ids, 100):
            these = here & files.c.video_id.in_(chunk)
            with self.library.changing() as db:
                places = db.scalars(select(files.c.location).where(these)).all()
                videos.drop_files(db, these)
                _delete_absent(db, column.id.in_(chunk))
            self._delete_uploads(places)
        return len(ids)

    def let_go(self, path: AnyPath) -> None:
        """Note that a file or folder is gone. Its videos leave the lists and searches, and keep their lines
        and corrections for when their content turns up again."""
        with self.library.changing() as db:
            videos.drop_files(db, videos.under(locate(path)))

    def missing(self) -> list[str]:
        """The local files that the library lists but that are not there."""
        with self.database.read() as db:
            places = [resolve(place, self.library.folder) for place in db.scalars(select(files.c.location))]
        return [place for place in places if is_missing(place)]

    def remove_missing(self) -> int:
        """Remove the videos that have no file left, and say how many."""
        for place in self.missing():
            with self.database.write() as db:
                videos.drop_files(db, files.c.location == self._location_of(place))
        with self.library.changing() as db:
            return _delete_absent(db)

    def _delete_uploads(self, places: Sequence[str]) -> None:
        for place in filter(is_upload, places):
            with suppress(OSError):
                (self.library.folder / place).unlink(missing_ok=True)
                (self.library.folder / place).parent.rmdir()

    def _count_by(self, key: Any, collections: Collection[str] | None) -> dict[Any, int]:
        query = self.listed(select(key, func.count()), collections).group_by(key).order_by(key)
        with self.database.read() as db:
            return {name: count for name, count in db.execute(query)}  # noqa: C416 (a result has keys)

    def _summary(self, row: AnyRow) -> Transcript:
        summary = Transcript.from_dict(row.summary)
        info = replace(summary.video, path=self.shown(row.path))
        return replace(summary, video=info, notes=summary.notes + row.summary.get("sidecar_notes", []))

    def _records(self, db: Connection, rows: Sequence[AnyRow]) -> list[Video]:
        places = defaultdict(list)
        query = select(files).where(files.c.video_id.in_([row.id for row in rows])).order_by("location")
        for file in db.execute(query):
            places[file.video_id].append(file.location)
        return [self._record(row, places[row.id]) for row in rows]

    def _record(self, row: AnyRow, places: list[str]) -> Video:
        summary = self._summary(row) if row.summary else None
        as_stored = "id state error title collection metadata added checksum revision options"
        return Video(
            **{name: getattr(row, name) for name in as_stored.split()},
            path=self.shown(row.path),
            paths=[self.shown(place) for place in places],
            uploaded=any(map(is_upload, places)),
            lines=row.line_count,
            info=summary.video if summary else None,
            unread=summary.unread if summary else [],
            notes=summary.notes if summary else [],
        )


def _delete_absent(db: Connection, *where: ColumnElement[bool]) -> int:
    ids = db.scalars(select(column.id).where(~column.present, *where)).all()
    for video_id in ids:
        videos.delete(db, video_id)
    return len(ids)
