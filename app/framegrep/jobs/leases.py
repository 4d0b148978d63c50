"""Hands tasks to workers for a while, and takes them back from those that die."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, or_, select

from framegrep.catalogue.database import AnyRow, now
from framegrep.catalogue.schema import files, jobs, tasks
from framegrep.jobs import messages, queue
from framegrep.settings import Settings

MESSAGE_ATTEMPTS = 20  # with the pauses between them, about eight hours
LONGEST_PAUSE = 3600


class LeaseLost(Exception):
    """The job was cancelled or removed, or the task went to another worker."""


@dataclass(frozen=True, slots=True)
class Task:
    id: int
    job_id: int
    step: str
    data: dict[str, Any]
    attempts: int  # counting this one
    lease: str

    @property
    def held(self) -> ColumnElement[bool]:
        return (tasks.c.id == self.id) & (tasks.c.lease == self.lease)


def due(db: Connection, limit: int) -> int:
    """How many tasks could start now, up to a limit."""
    ready = select(tasks.c.id).where(tasks.c.state == "queued", tasks.c.due <= now(db)).limit(limit)
    return db.execute(select(func.count()).select_from(ready.subquery())).scalar_one()


def claim(
    db: Connection, worker: str, seconds: float, steps: Collection[str], only: Collection[int] | None = None
) -> Task | None:
    """The next task in turn: of any job, or `only` of these and of others on the same videos."""
    moment = now(db)
    query = select(tasks).where(tasks.c.state == "queued", tasks.c.due <= moment, tasks.c.step.in_(steps))
    if only is not None:
        query = query.where(or_(tasks.c.job_id.in_(_with_copies(only)), tasks.c.job_id.is_(None)))
    # A crash takes the whole process, so two suspects never share one: the innocent would fail too.
    suspect = select(tasks.c.id).where(
        tasks.c.state == "running", tasks.c.worker == worker, tasks.c.attempts > 1
    )
    if db.scalar(suspect.limit(1)):
        query = query.where(tasks.c.attempts == 0)
    turn = tasks.c.priority.desc(), tasks.c.weight, tasks.c.job_id, tasks.c.id
    row = db.execute(query.order_by(*turn).limit(1)).first()
    if row is None:
        return None
    task = Task(row.id, row.job_id, row.step, row.data, row.attempts + 1, secrets.token_hex(8))
    values = {"attempts": task.attempts, "lease": task.lease, "worker": worker, "due": moment + seconds}
    db.execute(tasks.update().where(tasks.c.id == task.id).values(state="running", **values))
    if task.job_id and (job := queue.get(db, task.job_id)).state != "reading":
        queue.set_state(db, job, "reading")
    return task


def renew(db: Connection, task: Task, seconds: float, progress: float) -> bool:
    return (
        db.execute(tasks.update().where(task.held).values(due=now(db) + seconds, progress=progress)).rowcount
        > 0
    )


def finish(db: Connection, task: Task, result: dict[str, Any] | None = None) -> None:
    """Call this first in the transaction that stores a task's work: it raises unless the lease holds."""
    done = (
        tasks.update().values(state="done", lease=None, progress=1, result=result)
        if task.job_id
        else tasks.delete()
    )
    if not db.execute(done.where(task.held)).rowcount:
        raise LeaseLost


def give_back(db: Connection, task: Task, pause: float = 0) -> None:
    """Let go of a task through no fault of its own, so that the attempt does not count."""
    values = {"state": "queued", "lease": None, "progress": 0, "attempts": task.attempts - 1}
    if db.execute(tasks.update().where(task.held).values(due=now(db) + pause, **values)).rowcount:
        _rest(db, task.job_id)


def fail(db: Connection, task: Task, settings: Settings, reason: str, final: bool = False) -> None:
    """Count a failed attempt. The task is tried again after a pause, unless that was its last."""
    if row := db.execute(select(tasks).where(task.held)).first():
        _count(db, row, settings, reason, final, min(2.0 ** (task.attempts - 1), LONGEST_PAUSE))


def reap(db: Connection, settings: Settings, dead: Collection[str]) -> None:
    """Take back the tasks whose leases have run out, and those of workers known to be dead."""
    lost = tasks.c.state == "running", or_(tasks.c.due < now(db), tasks.c.worker.in_(dead))
    while row := db.execute(select(tasks).where(*lost).limit(1)).first():
        _count(db, row, settings, "its worker crashed or was killed", final=False, pause=0)


def forgive(db: Connection, settings: Settings, dead: Collection[str]) -> list[str]:
    """Give one more go, after everything else, to the last attempts of dead workers. Return their files."""
    last = tasks.c.state == "running", tasks.c.worker.in_(dead), tasks.c.attempts >= settings.attempts
    again = tasks.update().where(*last).values(attempts=settings.attempts - 1, priority=tasks.c.priority - 1)
    job_ids = set(db.scalars(again.returning(tasks.c.job_id)))
    return list(db.scalars(select(jobs.c.location).where(jobs.c.id.in_(job_ids))))


def _count(db: Connection, row: AnyRow, settings: Settings, reason: str, final: bool, pause: float) -> None:
    this = tasks.c.id == row.id
    if not final and row.attempts < (settings.attempts if row.job_id else MESSAGE_ATTEMPTS):
        db.execute(
            tasks.update().where(this).values(state="queued", lease=None, progress=0, due=now(db) + pause)
        )
        _rest(db, row.job_id)
    elif row.job_id:
        queue.end(db, row.job_id, "failed", reason if final else f"{reason} (tried {row.attempts} times)")
        messages.announce(db, row.job_id, bool(settings.webhook))
    else:
        db.execute(tasks.delete().where(this))


def _rest(db: Connection, job_id: int | None) -> None:
    """A job that nobody is working on shows as queued."""
    if job_id and not db.scalar(
        select(tasks.c.id).where(tasks.c.job_id == job_id, tasks.c.state == "running")
    ):
        queue.set_state(db, queue.get(db, job_id), "queued")


def _with_copies(job_ids: Collection[int]) -> Any:
    video_ids = select(files.c.video_id).join_from(files, jobs).where(jobs.c.id.in_(job_ids))
    return select(jobs.c.id).join_from(jobs, files).where(files.c.video_id.in_(video_ids.correlate(None)))
