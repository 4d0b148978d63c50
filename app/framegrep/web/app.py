"""Puts the application together, and turns failures into answers."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from framegrep.errors import BadInput, NoRoom, NotFound, TooLarge
from framegrep.library import Library
from framegrep.web import pages
from framegrep.web.api import jobs, lines, media, search, system, upload, videos
from framegrep.web.api.shapes import Problem
from framegrep.web.guard import Guard
from framegrep.web.limits import Admission, Guesses
from framegrep.web.metrics import Metrics, Timed
from framegrep.web.pictures import Pictures
from framegrep.web.reader import Reader
from framegrep.web.tokens import Tokens
from framegrep_indexer.errors import BadOption, BadVideo
from framegrep_search.errors import FramegrepError
from framegrep_search.index import BadQuery

# Any other FramegrepError is trouble with a server or a disk: 503.
STATUS = {
    NotFound: 404,
    TooLarge: 413,
    NoRoom: 507,
    BadVideo: 422,
    BadInput: 422,
    BadOption: 422,
    BadQuery: 422,
}
DESCRIPTION = "Times are seconds from a video's first frame; add its `offset` for a player's clock."


def create_app(library: Library, locked: bool = False, threads: int | None = None) -> FastAPI:
    """If `locked`, every request needs a token; otherwise it must be addressed to loopback."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with app.state.reader or nullcontext():
            yield

    app = FastAPI(
        title="framegrep",
        version=version("framegrep"),
        description=DESCRIPTION,
        lifespan=lifespan,
        dependencies=[Depends(Admission(), scope="function")],  # ends before a video is streamed
        docs_url=None,  # FastAPI's own pages load their scripts from other sites
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    state = app.state
    state.library, state.locked = library, locked
    state.tokens, state.guesses = Tokens(library.folder), Guesses()
    state.pictures, state.metrics, state.rebuild = Pictures(library), Metrics(library), system.Rebuild()
    state.reader = None if library.settings.broker else Reader(library, threads)
    problems = {"model": Problem, "description": "What is wrong, in one line"}
    for part in search, upload, videos, media, lines, jobs, system:
        app.include_router(part.router, responses={"4XX": problems, "5XX": problems})
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for failure in FramegrepError, HTTPException, RequestValidationError, ClientDisconnect:
        app.add_exception_handler(failure, _explain)
    app.add_middleware(Guard, locked=locked)
    app.add_middleware(Timed, requests=state.metrics.requests)
    return app


def _explain(request: Request, error: Exception) -> Response:
    """A page for a browser that asked for one, and JSON for everyone else."""
    status, message = _status_and_message(error)
    if "text/html" in request.headers.get("accept", ""):
        response = pages.problem(request, status, message)
    else:
        response = Response(json.dumps({"detail": message}), status, media_type="application/json")
    response.headers.update(getattr(error, "headers", None) or {})
    return response


def _status_and_message(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 422, f"{first['loc'][:2][-1]}: {first['msg']}"
    if isinstance(error, ClientDisconnect):
        return 400, "the request was broken off"
    return next((status for kind, status in STATUS.items() if isinstance(error, kind)), 503), str(error)
