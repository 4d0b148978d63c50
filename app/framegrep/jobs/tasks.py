"""Our Celery tasks, for `framegrep worker` or for a host application's own app."""

import faulthandler
import logging
import os
import sys
import threading
from dataclasses import dataclass, replace
from typing import Any

from billiard.process import current_process
from celery import Celery, bootsteps
from celery.worker import state

from framegrep.errors import Unavailable
from framegrep.jobs import messages
from framegrep.jobs.broker import WORK, Broker
from framegrep.jobs.queue import Host
from framegrep.jobs.steps import Attempt
from framegrep.jobs.worker import Worker
from framegrep.library import Library, checks
from framegrep.reading import AnyPath
from framegrep.settings import Settings
from framegrep.sources.locations import shown
from framegrep_search.errors import FramegrepError
from framegrep_search.host import HostField

log = logging.getLogger("framegrep")

INDEX_VIDEO = "framegrep.index_video"


@dataclass(frozen=True, slots=True)
class HostDocuments:
    """Where to write each video's text: into the document of this index that has the host's id."""

    client: Any  # an `elasticsearch.Elasticsearch`, a `framegrep.Server` or a URL
    index: str
    field: str = "screen_text"

    def write(self, attempt: Attempt) -> None:
        library, data = attempt.library, attempt.task.data
        found, written = False, None
        while (revision := library.searcher.revision(data["video_id"])) not in (written, None):
            lines = library.videos.transcript(data["video_id"]).lines
            found, written = HostField(self.field).write(self.client, self.index, data["id"], lines), revision
        with attempt.finishing() as db:
            if data["event"]:
                messages.add(db, "webhook", data["event"] | {"document_found": found})


def register_tasks(
    app: Celery, library: AnyPath | Settings | None = None, documents: HostDocuments | None = None
) -> Any:
    """Add our tasks to an app, and return the one to call: `index_video.delay(video, id, metadata)`."""
    settings = library if isinstance(library, Settings) else Settings.load(library)
    process = _Process(app, settings, documents)

    @app.task(name=WORK, shared=False, ignore_result=True, acks_late=True)
    def work() -> None:
        try:
            process.work()
        except Unavailable as error:  # the reaper will ask again
            log.warning("%s", error)

    @app.task(name=INDEX_VIDEO, shared=False, acks_late=True)
    def index_video(video: str, id: str | int, metadata: dict[str, Any] | None = None, **options: Any) -> int:
        """Queue one video, and return the id of its job. The options are those of `Library.add`."""
        host = Host(id, checks.metadata(metadata or {}), has_document=documents is not None)
        return _take(process.worker.library, video, host, **options)

    app.steps["consumer"].add(_reaper(Broker(app), settings.lease_seconds / 3))
    return index_video


def _take(library: Library, video: str, host: Host, **options: Any) -> int:
    try:
        order = checks.order(metadata=host.metadata, **options)
        return library.submit_one(video, replace(order, host=host)).id
    except FramegrepError as error:
        if library.settings.webhook:
            with library.changing(work=True) as db:
                messages.refuse(db, host, shown(video), str(error))
        raise


class _Process:
    """Opens the library in each worker process, after the fork."""

    def __init__(self, app: Celery, settings: Settings, documents: HostDocuments | None) -> None:
        self.app, self.settings, self.documents = app, settings, documents
        self._workers: dict[int, Worker] = {}
        self._lock = threading.Lock()

    @property
    def worker(self) -> Worker:
        with self._lock:
            if os.getpid() not in self._workers:
                library = Library(self.settings)
                library.broker = Broker(self.app)
                # A pool of processes has one for each core. Any other pool shares them all.
                worker = self._workers[os.getpid()] = Worker(library, threads=1 if _is_pooled() else None)
                if self.documents:
                    worker.steps["document"] = self.documents.write
            return self._workers[os.getpid()]

    def work(self) -> None:
        worker = self.worker
        worker.tend()
        if _is_pooled():
            worker.on_beat = self._wind_watchdog
        if worker.work():
            worker.library.changed(work=True)
        if worker.stuck and _is_pooled():
            os._exit(1)  # the only way to end a thread that hangs; Celery starts another process

    def _wind_watchdog(self, running: bool) -> None:
        """A hang that holds the interpreter's lock stops every Python thread, but not this timer."""
        if running:
            patience = self.settings.stall_seconds + self.settings.lease_seconds
            faulthandler.dump_traceback_later(patience, exit=True, file=sys.__stderr__ or 2)
        else:
            faulthandler.cancel_dump_traceback_later()


def _is_pooled() -> bool:
    return hasattr(current_process(), "index")


def _reaper(broker: Broker, seconds: float) -> type:
    class Reaper(bootsteps.StartStopStep):
        """A worker with a free process looks for lost work now and then. A busy one does after each task."""

        requires = ("celery.worker.consumer.tasks:Tasks",)
        timer: Any = None

        def start(self, consumer: Any) -> None:
            def look() -> None:
                if len(state.reserved_requests) < (consumer.pool.num_processes or 1):
                    broker.nudge()

            broker.nudge()
            self.timer = consumer.timer.call_repeatedly(seconds, look)

        def stop(self, consumer: Any) -> None:
            if self.timer:
                self.timer.cancel()

    return Reaper
