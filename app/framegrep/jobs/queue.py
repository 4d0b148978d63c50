"""The life of a job: queued, reading, and then done, failed or cancelled."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, select

from framegrep.catalogue import videos
from framegrep.catalogue.database import AnyRow, now
from framegrep.catalogue.schema import ACTIVE, files, jobs, tasks
from framegrep.errors import NotFound
from framegrep.sources.scan import Found
from framegrep_indexer.options import ReadOptions

WHOLE = {"region": None, "start": 0.0, "end": None}


@dataclass(frozen=True, slots=True)
class Host:
    """What a host application calls a file. It is told when the job ends."""

    id: str | int
    metadata: dict[str, Any]
    has_document: bool


@dataclass(frozen=True, slots=True)
class Order:
    """What is asked of some files."""

    options: dict[str, Any] | None = None  # any left out are as each video was last read
    priority: int = 0
    again: bool = False  # even if nothing has changed
    transcript: dict[str, Any] | None = None  # to store instead of reading
    details: dict[str, Any] = field(default_factory=dict)
    host: Host | None = None


def options_for(asked: dict[str, Any] | None, last: dict[str, Any] | None) -> dict[str, Any]:
    return (last or ReadOptions().to_dict()) | (asked or {})


def get(db: Connection, job_id: int) -> AnyRow:
    query = select(jobs, files.c.video_id, files.c.stamp.label("checked")).join_from(jobs, files)
    row = db.execute(query.where(jobs.c.id == videos.storable(job_id))).first()
    if row is None:
        raise NotFound(f"the library has no job {job_id}")
    return row


def add(db: Connection, weights: dict[Found, int], order: Order) -> list[int]:
    """A job for each file, in place of its last one.

    Of equal priorities the lightest goes first. A weight is the bytes that its caller queued up to and
    including the file, so a short video passes the backlog of an archive.
    """
    db.execute(jobs.delete().where(jobs.c.location.in_([found.location for found in weights])))
    shared = {"options": order.options or {}, "priority": order.priority, "created": now(db)}
    rows = [
        {"location": f.location, "stamp": f.stamp, "weight": weight} | shared for f, weight in weights.items()
    ]
    ids = list(db.scalars(jobs.insert().returning(jobs.c.id, sort_by_parameter_order=True), rows))
    data = {"again": order.again, "transcript": order.transcript}
    opening = tasks.insert().values(step="open", data=data, priority=order.priority)
    db.execute(opening, [{"job_id": n, "weight": w} for n, w in zip(ids, weights.values(), strict=True)])
    return ids


def add_step(db: Connection, job: AnyRow, step: str, data: dict[str, Any]) -> None:
    db.execute(
        tasks.insert().values(job_id=job.id, step=step, data=data, priority=job.priority, weight=job.weight)
    )


def set_state(db: Connection, job: AnyRow, state: str, **values: Any) -> None:
    db.execute(jobs.update().where(jobs.c.id == job.id).values(state=state, **values))
    videos.settle(db, job.video_id)


def end(db: Connection, job_id: int, state: str, error: str | None = None) -> None:
    """Finish a job. One that did not succeed keeps the spans it has read, for a retry."""
    job = get(db, job_id)
    if job.state not in ACTIVE:
        return
    own = tasks.c.job_id == job_id
    if state == "done":
        db.execute(tasks.delete().where(own))
    else:
        db.execute(
            tasks.update().where(own, tasks.c.state != "done").values(state="held", lease=None, progress=0)
        )
    set_state(db, job, state, error=error, finished=now(db))
    copies = select(jobs.c.id).join(files).where(files.c.video_id == job.video_id, jobs.c.state == "queued")
    db.execute(tasks.update().where(tasks.c.job_id.in_(copies), tasks.c.due > 0).values(due=0))


def retry(db: Connection, job_id: int) -> None:
    job = get(db, job_id)
    if job.state in ("failed", "cancelled"):
        held = tasks.update().where(tasks.c.job_id == job_id, tasks.c.state == "held")
        db.execute(held.values(state="queued", attempts=0, due=0))
        set_state(db, job, "queued", error=None, finished=None)


def hasten(db: Connection, job_id: int, priority: int) -> None:
    if priority > 0:
        for table, key in ((jobs, jobs.c.id), (tasks, tasks.c.job_id)):
            db.execute(
                table.update().where(key == job_id, table.c.priority < priority).values(priority=priority)
            )


def is_being_read(db: Connection, job: AnyRow) -> bool:
    """Whether another job is past opening a copy of the same video."""
    others = select(jobs.c.id).select_from(files.join(jobs).join(tasks)).where(jobs.c.id != job.id)
    busy = files.c.video_id == job.video_id, jobs.c.state.in_(ACTIVE), tasks.c.step != "open"
    return db.scalar(others.where(*busy).limit(1)) is not None
