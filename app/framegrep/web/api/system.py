"""Signing in, health, metrics, and rebuilding the index."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import anyio
from anyio import to_process
from fastapi import APIRouter, BackgroundTasks, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from framegrep.library import Library
from framegrep.library.records import Check
from framegrep.settings import Settings
from framegrep.web.access import COOKIE, Operator, Viewer, grant_of
from framegrep.web.api import shapes
from framegrep.web.priority import WAITED_FOR, give_way
from framegrep_search.errors import FramegrepError

router = APIRouter(tags=["The server"])

SESSION_SECONDS = 30 * 24 * 3600


class SignIn(shapes.Given):
    token: str


@dataclass(slots=True)
class Rebuild:
    """The last rebuild that this server was asked for."""

    state: Literal["idle", "running", "done", "failed"] = "idle"
    videos: int | None = None
    error: str | None = None


@router.post("/api/session", status_code=204)
def sign_in(request: Request, response: Response, given: SignIn) -> None:
    """Keep a token in a cookie, for a browser."""
    grant_of(request, given.token)
    secure = request.headers.get("origin", request.url.scheme).startswith("https")
    response.set_cookie(COOKIE, given.token.strip(), SESSION_SECONDS, secure=secure, httponly=True)


@router.delete("/api/session", status_code=204)
def sign_out(response: Response) -> None:
    """Drop that cookie."""
    response.delete_cookie(COOKIE)
    response.headers["Clear-Site-Data"] = '"cache"'


@router.get("/api/health")
def get_health(request: Request, visitor: Operator, thorough: bool = False) -> list[Check]:
    """The servers, workers and disk. If `thorough`, all that `framegrep doctor` checks."""
    checks, reader = visitor.library.health(thorough), request.app.state.reader
    return [reader.check() if reader and check.name == "workers" else check for check in checks]


@router.post("/api/reindex", status_code=202)
async def start_rebuild(request: Request, visitor: Operator, afterwards: BackgroundTasks) -> Rebuild:
    """Build the search index afresh from the catalogue. Searching goes on meanwhile."""
    state = request.app.state
    if state.rebuild.state != "running":
        state.rebuild = Rebuild("running")
        afterwards.add_task(_see_through, state.rebuild, visitor.library.settings)
    return state.rebuild


@router.get("/api/reindex")
def get_rebuild(request: Request, visitor: Operator) -> Rebuild:
    """How the last rebuild is going, or went."""
    return request.app.state.rebuild


@router.get("/healthz")
def get_healthz(request: Request) -> dict[str, bool]:
    """200 if the catalogue and the search index answer, and otherwise 503. Needs no token."""
    searcher = request.app.state.library.searcher
    with suppress(FramegrepError):
        searcher.waiting()
        searcher.index.health()
        return {"ok": True}
    raise HTTPException(503, "the catalogue or the search index does not answer")


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(request: Request, visitor: Viewer) -> Response:
    """For Prometheus. A read-only token will do, if it is not limited to collections."""
    visitor.check_unlimited()
    return Response(request.app.state.metrics.render(), media_type=CONTENT_TYPE_LATEST)


async def _see_through(rebuild: Rebuild, settings: Settings) -> None:
    try:
        rebuild.videos = await to_process.run_sync(_reindex, settings, cancellable=True)
    except (FramegrepError, anyio.BrokenWorkerProcess) as error:
        rebuild.error = str(error) or "its process was killed"
    finally:
        rebuild.state = "failed" if rebuild.videos is None else "done"


def _reindex(settings: Settings) -> int:
    give_way(WAITED_FOR)
    with Library(settings) as library:
        return library.reindex()
