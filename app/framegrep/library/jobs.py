"""`library.jobs`: list, follow, retry and cancel jobs."""

import time
from collections import defaultdict
from collections.abc import Collection, Generator, Sequence
from contextlib import nullcontext
from itertools import islice

from sqlalchemy import Connection, case, func, select

from framegrep.catalogue.database import AnyRow
from framegrep.catalogue.schema import files, jobs, tasks, videos
from framegrep.errors import BadInput
from framegrep.jobs import messages, queue
from framegrep.library import checks
from framegrep.library.part import Part
from framegrep.library.records import Job, State
from framegrep.reading import Progress
from framegrep_search.hits import Page

WINDOW = 200  # jobs watched at a time
LOOK_SECONDS, POLL_SECONDS = 0.02, 0.2  # the least and the most time between looks

JOBS = select(jobs, files.c.video_id, videos.c.collection).select_from(jobs.join(files).join(videos))


class Jobs(Part):
    def get(self, job_id: int) -> Job:
        with self.database.read() as db:
            query = JOBS.where(jobs.c.id == queue.get(db, job_id).id)
            return self._records(db, db.execute(query).all())[0]

    def page(
        self,
        limit: int = 50,
        offset: int = 0,
        *,
        state: State | None = None,
        collections: Collection[str] | None = None,
        video_id: int | None = None,
    ) -> Page[Job]:
        """Those being read, then the failed, then the queue in its order, then the rest, newest first."""
        query = self.listed(JOBS, collections)
        if state:
            query = query.where(jobs.c.state == checks.choice("state", state, State))
        if video_id is not None:
            query = query.where(files.c.video_id == video_id)
        group = case({"reading": 0, "failed": 1, "queued": 2}, value=jobs.c.state, else_=3)
        order = group, jobs.c.finished.desc(), jobs.c.priority.desc(), jobs.c.weight, jobs.c.id
        return self.paged(query.order_by(*order), limit, offset, self._records)

    def counts(self, collections: Collection[str] | None = None) -> dict[State, int]:
        query = self.listed(JOBS.with_only_columns(jobs.c.state, func.count()), collections)
        with self.database.read() as db:
            return {row[0]: row[1] for row in db.execute(query.group_by(jobs.c.state))}

    def ids(self, *states: State) -> list[int]:
        with self.database.read() as db:
            return list(db.scalars(select(jobs.c.id).where(jobs.c.state.in_(states)).order_by(jobs.c.id)))

    def retry(self, job_id: int) -> Job:
        """Queue a failed or cancelled job again. The spans that it had read are kept."""
        with self.library.changing(work=True) as db:
            if queue.get(db, job_id).state == "done":
                raise BadInput(f"job {job_id} is done; there is nothing to retry")
            queue.retry(db, job_id)
        return self.get(job_id)

    def cancel(self, job_id: int) -> Job:
        """Stop a job. The lines of an earlier reading stay."""
        with self.library.changing(work=bool(self.settings.webhook)) as db:
            state = queue.get(db, job_id).state
            if state in ("done", "failed"):
                raise BadInput(f"job {job_id} has ended already")
            if state != "cancelled":
                queue.end(db, job_id, "cancelled")
                messages.announce(db, job_id, bool(self.settings.webhook))
        return self.get(job_id)

    def follow(
        self, job_ids: Sequence[int], progress: Progress | None = None, threads: int | None = None
    ) -> Generator[Job, None, None]:
        """Yield each job as it ends. With no broker, do their work here meanwhile."""
        from framegrep.jobs.runner import Runner

        rest = iter(job_ids)
        window = list(islice(rest, WINDOW))
        with nullcontext() if self.library.broker else Runner(self.library, threads, window) as runner:
            while True:
                seen = self.library.changes.count
                window = yield from self._look(window, progress or (lambda path, share: None))
                if len(window) <= WINDOW / 2 and (more := list(islice(rest, WINDOW - len(window)))):
                    window += more
                    if runner:
                        runner.only = window
                        self.library.changes.notify()
                if not window:
                    break
                if runner and runner.trouble:
                    raise runner.trouble
                time.sleep(LOOK_SECONDS)
                self.library.changes.wait(seen, POLL_SECONDS)
            if runner:
                runner.drain()

    def _look(self, window: list[int], progress: Progress) -> Generator[Job, None, list[int]]:
        """Yield the jobs that have ended, and return the ids of the rest. A removed job just drops out."""
        with self.database.read() as db:
            started = db.execute(JOBS.where(jobs.c.id.in_(window), jobs.c.state != "queued")).all()
            left = set(db.scalars(select(jobs.c.id).where(jobs.c.id.in_(window))))
            records = self._records(db, started)
        for job in records:
            progress(job.path, min(job.progress, 0.999) if job.active else 1.0)
            if not job.active:
                left.remove(job.id)
                yield job
        return [job_id for job_id in window if job_id in left]

    def _records(self, db: Connection, rows: Sequence[AnyRow]) -> list[Job]:
        steps = defaultdict(list)
        columns = (tasks.c[name] for name in ("job_id", "step", "state", "progress", "attempts", "worker"))
        for task in db.execute(select(*columns).where(tasks.c.job_id.in_([row.id for row in rows]))):
            steps[task.job_id].append(task)
        return [self._record(row, steps[row.id]) for row in rows]

    def _record(self, row: AnyRow, steps: list[AnyRow]) -> Job:
        spans = [task.progress for task in steps if task.step == "read"] or [0.0]
        as_stored = "id video_id collection state error priority was_read created finished"
        return Job(
            **{name: getattr(row, name) for name in as_stored.split()},
            path=self.shown(row.location),
            progress=1.0 if row.state == "done" else round(sum(spans) / len(spans), 3),
            attempts=max((task.attempts for task in steps), default=0),
            workers=sorted({task.worker for task in steps if task.state == "running"}),
        )
