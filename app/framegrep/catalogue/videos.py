"""Videos, known by their content, and the files that hold them."""

from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, bindparam, case, or_, select

from framegrep.catalogue.database import AnyRow, now
from framegrep.catalogue.schema import files, jobs, outbox, videos
from framegrep.errors import NotFound
from framegrep.sources.locations import is_missing, is_upload, shown

DETAILS = ("title", "collection", "metadata")  # what people say of a video
MOST_COPIES_CHECKED = 20


def get(db: Connection, video_id: int) -> AnyRow:
    row = db.execute(select(videos).where(videos.c.id == storable(video_id))).first()
    if row is None:
        raise NotFound(f"the library has no video {video_id}")
    return row


def with_checksum(db: Connection, checksum: str) -> int | None:
    return db.scalar(select(videos.c.id).where(videos.c.checksum == checksum))


def storable(number: int) -> int:
    """An id past what the database can hold is one that no row has."""
    return number if 0 < number < 2**63 else 0


def create(db: Connection, locations: list[str], **values: Any) -> list[int]:
    """A new video for each new file."""
    values["added"] = now(db)
    rows = [{"path": shown(location), **values} for location in locations]
    ids = list(db.scalars(videos.insert().returning(videos.c.id, sort_by_parameter_order=True), rows))
    pairs = zip(locations, ids, strict=True)
    db.execute(files.insert(), [{"location": place, "video_id": n} for place, n in pairs])
    return ids


def locations(db: Connection, video_id: int, limit: int | None = None) -> list[str]:
    query = select(files.c.location).where(files.c.video_id == video_id)
    return sorted(db.scalars(query.limit(limit)))


def sidecars(db: Connection, video_id: int) -> list[Path]:
    """Those beside any copy."""
    query = (
        select(files).where(files.c.video_id == video_id, files.c.sidecars.is_not(None)).order_by("location")
    )
    return [Path(file.location).with_name(name) for file in db.execute(query) for name in file.sidecars]


def note_sidecars(db: Connection, places: list[str], names: dict[str, list[str]]) -> None:
    this = files.c.location == bindparam("place", type_=files.c.location.type)
    db.execute(
        files.update().where(this), [{"place": place, "sidecars": names.get(place)} for place in places]
    )


def under(location: str) -> ColumnElement[bool]:
    """The file at a location, or the files in that folder."""
    folder = location.rstrip("/")
    inside = and_(files.c.location > f"{folder}/", files.c.location < f"{folder}0")  # "0" follows "/"
    return or_(files.c.location == location, inside)


def change(db: Connection, video_id: int, **values: Any) -> None:
    """Change something that the search index holds."""
    db.execute(
        videos.update().where(videos.c.id == video_id).values(revision=videos.c.revision + 1, **values)
    )
    db.execute(outbox.insert().values(video_id=video_id))


def describe(db: Connection, video: AnyRow, details: dict[str, Any]) -> None:
    """Set the details given. Metadata is added to what is there."""
    merged = details | {"metadata": video.metadata | details.get("metadata", {})}
    if any(getattr(video, name) != value for name, value in merged.items()):
        change(db, video.id, **merged)


def delete(db: Connection, video_id: int) -> None:
    db.execute(videos.delete().where(videos.c.id == video_id))
    db.execute(outbox.insert().values(video_id=video_id))


def drop_files(db: Connection, where: ColumnElement[bool]) -> None:
    for video_id in set(db.scalars(files.delete().where(where).returning(files.c.video_id))):
        _refile(db, video_id)


def identify(db: Connection, location: str, checksum: str, stamp: str) -> AnyRow:
    """Tie a file to the video that has its content, and return that video."""
    old = get(db, db.execute(select(files.c.video_id).where(files.c.location == location)).scalar_one())
    details = {name: getattr(old, name) for name in DETAILS if getattr(old, name)}
    video_id = with_checksum(db, checksum)
    if video_id is None and old.checksum is None:
        video_id = old.id
        db.execute(videos.update().where(videos.c.id == old.id).values(checksum=checksum))
    elif video_id is None:  # the file has changed; the old content may yet turn up elsewhere
        fresh = videos.insert().values(checksum=checksum, path=shown(location), added=old.added, **details)
        video_id = db.execute(fresh.returning(videos.c.id)).scalar_one()
    elif old.checksum is None:  # a copy, or a move
        describe(db, get(db, video_id), details)
    db.execute(files.update().where(files.c.location == location).values(video_id=video_id, stamp=stamp))
    if video_id != old.id:
        # If this was a move, the old path goes. Looking at every copy would make many copies slow.
        others = locations(db, video_id, MOST_COPIES_CHECKED)
        moved = [
            place for place in others if place != location and not is_upload(place) and is_missing(place)
        ]
        drop_files(db, files.c.location.in_(moved))
        _refile(db, old.id)
        if not get(db, video_id).present:
            _refile(db, video_id)
        settle(db, video_id)
    return get(db, video_id)


def settle(db: Connection, video_id: int) -> None:
    """Give a video the state of its busiest job, or else of the latest."""
    busiest = case({"reading": 0, "queued": 1}, value=jobs.c.state, else_=2), jobs.c.finished.desc()
    query = select(jobs.c.state, jobs.c.error).join(files).where(files.c.video_id == video_id)
    if job := db.execute(query.order_by(*busiest).limit(1)).first():
        db.execute(videos.update().where(videos.c.id == video_id).values(job._asdict()))


def _refile(db: Connection, video_id: int) -> None:
    """Name a video after a file that it still has. With none, hide it, or delete it if it is unread."""
    video, paths = get(db, video_id), [shown(location) for location in locations(db, video_id)]
    if not paths and video.summary is None:
        delete(db, video_id)
        return
    path = video.path if video.path in paths or not paths else paths[0]
    if (path, bool(paths)) != (video.path, video.present):
        change(db, video_id, path=path, present=bool(paths))
    settle(db, video_id)
