"""The pages. They only read: their forms send to the API."""

from collections import defaultdict
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from framegrep.library.records import State
from framegrep.web import transcript
from framegrep.web.access import Admin, OneVideo, Operator, Viewer
from framegrep.web.api.media import list_formats
from framegrep.web.api.search import Search, find_hits, find_videos
from framegrep.web.api.shapes import Blank
from framegrep.web.api.system import get_health
from framegrep.web.stills import PREVIEW_SECONDS
from framegrep.web.templating import render
from framegrep_indexer import plugins
from framegrep_search.index import MAX_VIDEOS

router = APIRouter()

VIDEOS_FOUND, HITS_EACH, RECENT = 10, 4, 8
ROWS, DOUBTS, MARKS = 50, 20, 1000

Number = Annotated[int, Query(ge=1, le=1_000_000)]  # of a page


async def _search(search: Annotated[Search, Query()]) -> Search:
    return search


@router.get("/")
def search_page(
    request: Request, visitor: Viewer, search: Annotated[Search, Depends(_search)], page: Number = 1
) -> Response:
    videos = visitor.library.videos
    found = find_videos(visitor, search, VIDEOS_FOUND, VIDEOS_FOUND * (page - 1), HITS_EACH)
    more = found.more and VIDEOS_FOUND * (page + 1) <= MAX_VIDEOS
    values = {"search": search, "found": found.items, "page": page, "more": more}
    values["so_far"] = VIDEOS_FOUND * (page - 1) + len(found.items)
    if not found.items:
        values["counts"] = videos.counts(visitor.collections)
    if not search.q.strip():
        values["recent"] = videos.page(
            RECENT, state="done", collections=visitor.among(search.collection)
        ).items
    return render(request, "search", collections=visitor.collection_counts(), **values)


@router.get("/videos")
def videos_page(
    request: Request,
    visitor: Viewer,
    name: str = "",
    state: Annotated[State | None, Blank] = None,
    collection: str = "",
    page: Number = 1,
) -> Response:
    videos, among = visitor.library.videos, visitor.among([collection])
    listed = videos.page(ROWS, ROWS * (page - 1), state=state, collections=among, name=name)
    values = {
        "name": name,
        "state": state,
        "collection": collection,
        "page": page,
        "counts": videos.counts(among),
    }
    return render(request, "videos", videos=listed, collections=visitor.collection_counts(), **values)


@router.get("/videos/{video_id}")
def watch_page(
    request: Request, visitor: Viewer, video: OneVideo, q: str = "", unfold: bool = False
) -> Response:
    hits = find_hits(visitor, Search(q=q, video=[video.id]), MARKS, 0).items if q else []
    return render(
        request,
        "watch",
        video=video,
        q=q,
        rows=list(transcript.rows(visitor.lines(video), hits, fold=not unfold)),
        marks=transcript.appearances(hits),
        job=visitor.job_of(video.id),
        formats=list_formats(visitor),
        readers=sorted(plugins.installed("reader").names),
        collections=visitor.collection_counts(),
        preview_seconds=PREVIEW_SECONDS,
    )


@router.get("/upload")
def upload_page(request: Request, visitor: Admin) -> Response:
    return render(
        request,
        "upload",
        limit=visitor.library.settings.max_upload_bytes,
        collections=visitor.collections or visitor.collection_counts(),
        readers=sorted(plugins.installed("reader").names),
    )


@router.get("/review")
def review_page(
    request: Request, visitor: Admin, video: int | None = None, skip: Annotated[int, Query(ge=0)] = 0
) -> Response:
    doubts = visitor.library.lines.doubtful(DOUBTS, skip, video_id=video, collections=visitor.collections)
    videos = {video_id: visitor.video(video_id) for video_id in {line.video_id for line in doubts.items}}
    return render(
        request, "review", doubts=doubts, videos=videos, only=video and visitor.video(video), skip=skip
    )


@router.get("/jobs")
def jobs_page(
    request: Request, visitor: Admin, state: Annotated[State | None, Blank] = None, page: Number = 1
) -> Response:
    jobs = visitor.library.jobs
    listed = jobs.page(ROWS, ROWS * (page - 1), state=state, collections=visitor.collections)
    return render(
        request, "jobs", jobs=listed, counts=jobs.counts(visitor.collections), state=state, page=page
    )


@router.get("/status")
def status_page(request: Request, visitor: Operator, thorough: bool = False) -> Response:
    checks = get_health(request, visitor, thorough)
    return render(request, "status", checks=checks, rebuild=request.app.state.rebuild)


@router.get("/docs")
def docs_page(request: Request, visitor: Viewer) -> Response:
    api, operations = request.app.openapi(), defaultdict(list)
    for path, methods in api["paths"].items():
        for method, operation in methods.items():
            operations[operation["tags"][0]].append((method, path, operation))
    return render(request, "docs", api=api, operations=operations)


def problem(request: Request, status: int, message: str) -> Response:
    return render(request, "sign_in" if status == 401 else "problem", status, code=status, message=message)
