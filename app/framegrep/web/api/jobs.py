"""Following, retrying and cancelling jobs."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from framegrep.library.records import Job, State
from framegrep.web.access import Admin
from framegrep.web.api import shapes
from framegrep.web.api.shapes import Limit, Offset

router = APIRouter(prefix="/api", tags=["Jobs"])


@router.get("/jobs", response_model=shapes.Jobs)
def list_jobs(
    visitor: Admin,
    state: State | None = None,
    video: Annotated[int | None, Query(ge=1, lt=2**31)] = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Any:
    """Those being read, then the failed, then the queue in its order, then the rest, newest first."""
    jobs = visitor.library.jobs
    page = jobs.page(limit, offset, state=state, collections=visitor.collections, video_id=video)
    return {"jobs": page.items, "more": page.more, "counts": jobs.counts(visitor.collections)}


@router.get("/jobs/{job_id}")
def get_job(visitor: Admin, job_id: int) -> Job:
    """One job, with its progress from 0 to 1."""
    return visitor.job(job_id)


@router.post("/jobs/{job_id}/retry")
def retry_job(visitor: Admin, job_id: int) -> Job:
    """Queue a failed or cancelled job again. What it had read is kept."""
    return visitor.library.jobs.retry(visitor.job(job_id).id)


@router.post("/jobs/{job_id}/cancel")
def cancel_job(visitor: Admin, job_id: int) -> Job:
    """Stop a job. The lines of an earlier reading stay."""
    return visitor.library.jobs.cancel(visitor.job(job_id).id)
