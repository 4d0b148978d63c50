"""Queues what is to be said to others: webhooks, and text for a host's own documents."""

import json
import uuid
from typing import Any

from sqlalchemy import Connection, select

from framegrep.catalogue import videos
from framegrep.catalogue.database import AnyRow
from framegrep.catalogue.schema import files, hosts, tasks
from framegrep.jobs import queue
from framegrep.jobs.queue import Host
from framegrep.sources.locations import shown

PRIORITY = 1000  # above any job's


def remember(db: Connection, host: Host, location: str) -> None:
    key = json.dumps(host.id)  # so that a number comes back as a number
    db.execute(hosts.delete().where(hosts.c.host_id == key))
    asked = {"metadata": host.metadata, "has_document": host.has_document, "waiting": True}
    db.execute(hosts.insert().values(host_id=key, location=location, **asked))


def announce(db: Connection, job_id: int, webhook: bool) -> None:
    """Say how a job ended: under the host's ids that asked for it, or else under all of the file's."""
    job = queue.get(db, job_id)
    here = hosts.c.location == job.location
    known = db.execute(select(hosts).where(here)).all()
    db.execute(hosts.update().where(here).values(waiting=False))
    told = [host for host in known if host.waiting] or known
    events = {}
    if webhook and told:
        for host in told:
            own = {"id": json.loads(host.host_id), "metadata": host.metadata}
            events[host.host_id] = _event(db, job) | own
    elif webhook:
        add(db, "webhook", _event(db, job))
    if job.state == "done":
        update_documents(db, job.video_id, events)
    for event in events.values():  # those that no document has taken
        add(db, "webhook", event)


def update_documents(db: Connection, video_id: int, events: dict[str, Any] | None = None) -> None:
    """Have a video's text written into the host's documents. Each takes its event, to send once written."""
    query = (
        select(hosts.c.host_id)
        .join_from(hosts, files)
        .where(files.c.video_id == video_id, hosts.c.has_document)
    )
    for key in db.scalars(query).all():
        event = events.pop(key, None) if events else None
        add(db, "document", {"id": json.loads(key), "video_id": video_id, "event": event})


def refuse(db: Connection, host: Host, path: str, error: str) -> None:
    """Tell the host of a file that never got as far as a job."""
    nothing: dict[str, Any] = {"video_id": None, "checksum": None, "lines": 0, "unread": []}
    told = {"state": "failed", "error": error, "id": host.id, "metadata": host.metadata, "path": path}
    add(db, "webhook", told | nothing | {"event_id": uuid.uuid4().hex})


def add(db: Connection, step: str, data: dict[str, Any]) -> None:
    db.execute(tasks.insert().values(step=step, data=data, priority=PRIORITY, weight=0))


def _event(db: Connection, job: AnyRow) -> dict[str, Any]:
    video = videos.get(db, job.video_id)
    return {
        "event_id": uuid.uuid4().hex,
        "state": job.state,
        "error": job.error,
        "id": None,
        "metadata": video.metadata,
        "path": shown(job.location),
        "video_id": video.id,
        "checksum": video.checksum,
        "lines": video.line_count,
        "unread": video.summary["unread"] if video.summary else [],
    }
