"""Compares the files that a scan found with the catalogue, and queues those that need a job."""

import os
from collections.abc import Container
from itertools import accumulate
from pathlib import Path

from sqlalchemy import Connection, select

from framegrep.catalogue import schema, videos
from framegrep.catalogue.database import AnyRow, Database, chunks
from framegrep.catalogue.schema import ACTIVE, files, jobs
from framegrep.jobs import messages, queue
from framegrep.jobs.queue import Order
from framegrep.library.records import Batch
from framegrep.sources.locations import is_missing, is_url
from framegrep.sources.scan import Found, Scan

KNOWN = select(
    jobs.c.location,
    jobs.c.id,
    jobs.c.stamp,
    jobs.c.state,
    jobs.c.options,
    files.c.video_id,
    schema.videos.c.options.label("last"),
).select_from(jobs.join(files).join(schema.videos))


def take_in(database: Database, scan: Scan, order: Order) -> Batch:
    batch = Batch(list(scan.found), problems=scan.problems)
    queued_bytes = 0
    for chunk in chunks(scan.found.values()):
        with database.write() as db:
            queued_bytes = _take(db, chunk, scan, order, batch, queued_bytes)
    batch.gone = sum(drop_vanished(database, folder, scan.found) for folder in scan.folders)
    return batch


def _take(
    db: Connection, chunk: list[Found], scan: Scan, order: Order, batch: Batch, queued_bytes: int
) -> int:
    """Queue what needs it, and return the bytes queued so far."""
    rows = db.execute(KNOWN.where(jobs.c.location.in_([found.location for found in chunk])))
    known = {row.location: row for row in rows}
    if new := [found.location for found in chunk if found.location not in known]:
        videos.create(db, new, **order.details)
    for row in known.values() if order.details else ():
        videos.describe(db, videos.get(db, row.video_id), order.details)
    if order.host:
        messages.remember(db, order.host, chunk[0].location)
    needed = [found for found in chunk if not _is_covered(db, known.get(found.location), found, order, batch)]
    if not needed:
        return queued_bytes
    videos.note_sidecars(db, [found.location for found in needed], scan.sidecars)
    weights = list(accumulate((found.size for found in needed), initial=queued_bytes))[1:]
    batch.jobs += queue.add(db, dict(zip(needed, weights, strict=True)), order)
    for video_id in {known[found.location].video_id for found in needed if found.location in known}:
        videos.settle(db, video_id)
    return weights[-1]


def _is_covered(db: Connection, job: AnyRow | None, found: Found, order: Order, batch: Batch) -> bool:
    """Whether the file's last job did, or can still do, what is asked."""
    if job is None or job.stamp != found.stamp or order.again:
        return False
    if job.state == "done":
        same = not order.host and (order.options or {}).items() <= (job.last or {}).items()
        batch.unchanged += same
        return same
    if order.options and not order.options.items() <= queue.options_for(job.options, job.last).items():
        return False
    if job.state not in ACTIVE:
        if job.state == "failed" and job.options != (order.options or {}):
            return False  # its options may be why
        queue.retry(db, job.id)
    queue.hasten(db, job.id, order.priority)
    batch.jobs.append(job.id)
    return True


def drop_vanished(database: Database, folder: str, seen: Container[str] = ()) -> int:
    """Let go of the files that have left a folder, and say how many. Those `seen` need no second look."""
    with database.read() as db:
        listed = db.scalars(select(files.c.location).where(videos.under(folder))).all()
    unseen = [location for location in listed if location not in seen]
    if is_url(folder):
        gone = unseen if len(unseen) < len(listed) else []
    else:
        gone = [location for location in unseen if _was_deleted(location)]
    for chunk in chunks(gone):
        with database.write() as db:
            videos.drop_files(db, files.c.location.in_(chunk))
    return len(gone)


def _was_deleted(location: str) -> bool:
    """A file whose nearest folder is empty may only be on a drive that is not mounted."""
    if not is_missing(location):
        return False
    nearest = next(folder for folder in Path(location).parents if folder.is_dir())
    try:
        with os.scandir(nearest) as entries:
            return any(entries)
    except OSError:
        return False
