"""Listing, describing, reading again and removing videos."""

from typing import Any

from fastapi import APIRouter, Request
from pydantic import Field

from framegrep.library.records import Job, State
from framegrep.web.access import Admin, OneVideo, Viewer
from framegrep.web.api import shapes
from framegrep.web.api.shapes import Collections, Limit, Offset

router = APIRouter(prefix="/api", tags=["Videos"])


class Details(shapes.Given):
    title: str | None = None
    collection: str | None = None
    metadata: dict[str, Any] | None = Field(None, description="Replaces all of it.")


@router.get("/videos", response_model=shapes.Videos)
def list_videos(
    visitor: Viewer,
    collection: Collections,
    name: str = "",
    state: State | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Any:
    """Newest first. `name` is any part of the title or path."""
    videos, among = visitor.library.videos, visitor.among(collection)
    page = videos.page(limit, offset, state=state, collections=among, name=name)
    return {"videos": [v.to_dict() for v in page.items], "more": page.more, "counts": videos.counts(among)}


@router.get("/videos/{video_id}", response_model=shapes.Video)
def get_video(video: OneVideo) -> Any:
    """One video."""
    return video.to_dict()


@router.patch("/videos/{video_id}", response_model=shapes.Video)
def describe_video(visitor: Admin, video: OneVideo, details: Details) -> Any:
    """Change the title, collection or metadata. What is left out stays."""
    if details.collection is not None:
        visitor.check_filing(details.collection)
    return visitor.library.videos.describe(video.id, **dict(details)).to_dict()


@router.delete("/videos/{video_id}", status_code=204)
def remove_video(request: Request, visitor: Admin, video: OneVideo) -> None:
    """Forget a video, its lines and their corrections. Only an uploaded copy is deleted from the disk."""
    visitor.library.videos.remove(video.id)
    request.app.state.pictures.forget(video.id)


@router.post("/videos/{video_id}/read", status_code=202)
def read_again(visitor: Admin, video: OneVideo, options: shapes.Reading | None = None) -> Job:
    """Queue a new reading. Options left out stay as they were, and corrections are kept."""
    changed = options.model_dump(exclude_none=True) if options else {}
    earlier = video.options if changed and video.options else {}
    return visitor.library.read_again(video.id, **(earlier | changed))


@router.get("/collections")
def list_collections(visitor: Viewer) -> dict[str, int]:
    """How many videos each collection has."""
    return visitor.collection_counts()
