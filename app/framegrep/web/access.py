"""Who is asking, and the part of the library that they may see. Every route starts from a `Visitor`."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from framegrep.catalogue.lines import StoredLine
from framegrep.errors import NotFound
from framegrep.library import Library, checks
from framegrep.library.records import Job, Video
from framegrep.web.tokens import Grant

COOKIE = "framegrep_token"
BEARER = HTTPBearer(auto_error=False, description="From `framegrep token add`. Not needed on loopback.")


@dataclass(frozen=True, slots=True)
class Visitor:
    """What lies outside a visitor's collections is answered just as what does not exist."""

    library: Library
    admin: bool
    collections: list[str] | None

    def sees(self, collection: str) -> bool:
        return self.collections is None or collection in self.collections

    def among(self, asked: Collection[str]) -> list[str] | None:
        """The collections to look in. None means all."""
        names = [checks.text("collection", name) for name in asked if name]
        return list(filter(self.sees, names)) if names else self.collections

    def collection_counts(self) -> dict[str, int]:
        return self.library.videos.collections(self.collections)

    def find(self, video_id: int) -> Video | None:
        try:
            video = self.library.videos.get(video_id)
        except NotFound:
            return None
        return video if self.sees(video.collection) else None

    def video(self, video_id: int) -> Video:
        if video := self.find(video_id):
            return video
        raise NotFound(f"the library has no video {video_id}")

    def lines(self, video: Video) -> list[StoredLine]:
        return [line for line in self.library.lines.of(video.id) if self.admin or not line.hidden]

    def line(self, line_id: int) -> StoredLine:
        line = self.library.lines.get(line_id)
        if not self.find(line.video_id) or (line.hidden and not self.admin):
            raise NotFound(f"the library has no line {line_id}; its video may have been read again")
        return line

    def job(self, job_id: int) -> Job:
        job = self.library.jobs.get(job_id)
        if not self.sees(job.collection):
            raise NotFound(f"the library has no job {job_id}")
        return job

    def job_of(self, video_id: int) -> Job | None:
        return next(iter(self.library.jobs.page(1, video_id=video_id).items), None)

    def check_filing(self, collection: str) -> None:
        if not self.sees(checks.text("collection", collection)):
            raise HTTPException(
                403, f"this token may file videos only in: {', '.join(self.collections or ())}"
            )

    def check_unlimited(self) -> None:
        if self.collections is not None:
            raise HTTPException(403, "this needs a token that is not limited to collections")


def grant_of(request: Request, token: str) -> Grant:
    state, address = request.app.state, request.client.host if request.client else ""
    state.guesses.check(address)
    if grant := state.tokens.grant_of(token):
        return grant
    if token:
        state.guesses.note_wrong(address, token)
    reason = "that token is wrong or revoked" if token else "this needs a token: Authorization: Bearer TOKEN"
    raise HTTPException(401, reason, {"WWW-Authenticate": "Bearer"})


def _visitor(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(BEARER)]
) -> Visitor:
    state = request.app.state
    grant = Grant("this machine", admin=True)
    if bearer or state.locked:
        grant = grant_of(request, bearer.credentials if bearer else request.cookies.get(COOKIE, ""))
    request.state.grant = grant
    return Visitor(state.library, grant.admin, grant.collections)


Viewer = Annotated[Visitor, Depends(_visitor)]


async def _admin(visitor: Viewer) -> Visitor:
    if not visitor.admin:
        raise HTTPException(403, "this token is read-only")
    return visitor


Admin = Annotated[Visitor, Depends(_admin)]


async def _operator(visitor: Admin) -> Visitor:
    visitor.check_unlimited()
    return visitor


Operator = Annotated[Visitor, Depends(_operator)]  # an admin of the whole library


def _video(video_id: int, visitor: Viewer) -> Video:
    return visitor.video(video_id)


OneVideo = Annotated[Video, Depends(_video)]
