"""Queues what is to be said to others: webhooks, and text for a host's own documents."""

import json
import uuid
from typing import Any

from sqlalchemy import Connection, select

from framegrep.catalogue import videos
from framegrep.catalogue.database import AnyRow
from framegrep.catalogue.schema import files, hosts, jobs, tasks
from framegrep.jobs import queue
from framegrep.jobs.queue import Host
from framegrep.sources.locations import shown

PRIORITY = 1000  # above any job's


def announce(db: Connection, job_id: int, webhook: bool) -> None:
    """Queue the messages that say how a job ended: one for each of the host's ids, if it gave any."""
    job = queue.get(db, job_id)
    if job.state == "done":
        update_documents(db, job.video_id, job.location if webhook else None)
    if not webhook:
        return
    askers: list[AnyRow | None] = [*db.execute(select(hosts).where(hosts.c.location == job.location))]
    for host in askers or [None]:
        if not (host and host.has_document and job.state == "done"):  # that one follows its document
            add(db, "webhook", event(db, job, host))


def event(db: Connection, job: AnyRow, host: AnyRow | None) -> dict[str, Any]:
    video = videos.get(db, job.video_id)
    return {
        "event_id": uuid.uuid4().hex,
        "state": job.state,
        "error": job.error,
        "id": json.loads(host.host_id) if host else None,
        "metadata": host.metadata if host else video.metadata,
        "video_id": video.id,
        "path": shown(job.location),
        "checksum": video.checksum,
        "lines": video.line_count,
        "unread": video.summary["unread"] if video.summary else [],
    }


def update_documents(db: Connection, video_id: int, announced: str | None = None) -> None:
    """Have a video's text written into the host's documents. Those of the `announced` file get a webhook."""
    query = select(hosts, jobs.c.id).select_from(hosts.join(files).join(jobs))
    for host in db.execute(query.where(files.c.video_id == video_id, hosts.c.has_document)).all():
        then = event(db, queue.get(db, host.id), host) if host.location == announced else None
        add(db, "document", {"id": json.loads(host.host_id), "video_id": video_id, "event": then})


def refuse(db: Connection, host: Host, path: str, error: str) -> None:
    """Tell the host of a file that never got as far as a job."""
    nothing: dict[str, Any] = {"video_id": None, "checksum": None, "lines": 0, "unread": []}
    told = {"state": "failed", "error": error, "id": host.id, "metadata": host.metadata, "path": path}
    add(db, "webhook", {"event_id": uuid.uuid4().hex} | told | nothing)


def remember(db: Connection, host: Host, location: str) -> None:
    key = json.dumps(host.id)  # so that a number comes back as a number
    db.execute(hosts.delete().where(hosts.c.host_id == key))
    row = {"host_id": key, "location": location, "metadata": host.metadata, "has_document": host.has_document}
    db.execute(hosts.insert().values(row))


def add(db: Connection, step: str, data: dict[str, Any]) -> None:
    db.execute(tasks.insert().values(step=step, data=data, priority=PRIORITY, weight=0))
