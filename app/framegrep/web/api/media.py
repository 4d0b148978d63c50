"""A video's file, pictures from it, and its transcript in the export formats."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Annotated, Any
from urllib.parse import quote

from anyio import to_thread
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse, StreamingResponse

from framegrep import formats
from framegrep.errors import NotFound
from framegrep.library.records import Video
from framegrep.sources.locations import is_url, open_source
from framegrep.web import stills
from framegrep.web.access import OneVideo, Viewer
from framegrep.web.transcript import moment_of
from framegrep_search.records import NO_BOX

router = APIRouter(prefix="/api", tags=["Pictures and downloads"])

# Never guessed from the name, which the uploader chose: a video called x.html must not become a page.
MEDIA_TYPES = {".mp4": "video/mp4", ".m4v": "video/mp4", ".webm": "video/webm", ".ogv": "video/ogg"}
MEDIA_TYPES |= {".mov": "video/quicktime", ".mkv": "video/x-matroska"}
PIECE_BYTES = 1 << 20
LONGEST = 10**6  # seconds


def _gives(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


@router.head("/videos/{video_id}/media", include_in_schema=False)
@router.get("/videos/{video_id}/media", **_gives("*/*"))
def get_media(request: Request, visitor: Viewer, video: OneVideo) -> Response:
    """The video's own file. Range requests work."""
    name = PurePath(video.path)
    media_type = MEDIA_TYPES.get(name.suffix.lower(), "application/octet-stream")
    location = visitor.library.videos.location(video.id)
    if is_url(location):
        return _relayed(request, location, media_type, _named(name.name, "inline"))
    try:
        Path(location).open("rb").close()
    except OSError as error:
        raise NotFound(f"{name.name}: {str(error.strerror).lower()}") from None
    return FileResponse(location, media_type=media_type, headers=_named(name.name, "inline"))


@router.get("/videos/{video_id}/thumbnail", **_gives("image/jpeg"))
async def get_thumbnail(
    request: Request, video: OneVideo, t: Annotated[float, Query(ge=0, le=LONGEST)] = 0
) -> Response:
    """The frame at time `t`, at most 480 pixels on its longer side."""
    return await _picture(request, video, f"{t:.3f}.jpg", stills.thumbnail, round(t, 3))


@router.get("/videos/{video_id}/preview", **_gives("video/mp4"))
async def get_preview(
    request: Request, video: OneVideo, start: Annotated[int, Query(ge=0, le=LONGEST)] = 0
) -> Response:
    """Twelve seconds from `start`, as an MP4 that every browser plays."""
    return await _picture(request, video, f"{start}.mp4", stills.preview, start)


@router.get("/lines/{line_id}/crop", **_gives("image/jpeg"))
async def get_crop(request: Request, visitor: Viewer, line_id: int) -> Response:
    """The part of the picture that holds a line."""
    stored = await to_thread.run_sync(visitor.line, line_id)
    if stored.line.box == NO_BOX:
        raise NotFound("this line comes from subtitles, and is not in the picture")
    video, t = await to_thread.run_sync(visitor.video, stored.video_id), moment_of(stored.line)
    return await _picture(request, video, f"line-{stored.id}.jpg", stills.crop, t, stored.line)


@router.get("/formats")
def list_formats(visitor: Viewer) -> dict[str, str]:
    """The name and description of each export format."""
    return {name: formats.load(name).label for name in formats.names()}


@router.get("/videos/{video_id}/export", **_gives("*/*"))
def export_video(
    request: Request,
    visitor: Viewer,
    video: OneVideo,
    role: Annotated[list[str], Query(default_factory=list, description="Roles, `scene` or `all`.")],
    format: str = "json",
) -> Response:
    """The corrected transcript as a file. Subtitle formats keep only subtitles unless `role` is given."""
    transcript, chosen = visitor.library.videos.transcript(video.id), formats.load(format)
    name, roles = PurePath(video.path), list(filter(None, role))
    shown = str(request.url_for("get_media", video_id=video.id)) if format == "iiif" else name.name
    content = formats.render(replace(transcript, video=replace(transcript.video, path=shown)), format, roles)
    return Response(content, media_type=chosen.media_type, headers=_named(f"{name.stem}.{chosen.extension}"))


def _named(name: str, disposition: str = "attachment") -> dict[str, str]:
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    return {"Content-Disposition": f"{disposition}; filename=\"{plain}\"; filename*=UTF-8''{quote(name, '')}"}


async def _picture(request: Request, video: Video, name: str, make: stills.Maker, *details: Any) -> Response:
    """A browser keeps it, and asks each time whether it may still show it."""
    path = await request.app.state.pictures.get(video, name, request.is_disconnected, make, *details)
    headers = {"ETag": f'"{path.name}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return FileResponse(path, headers=headers)


def _relayed(request: Request, location: str, media_type: str, headers: dict[str, str]) -> Response:
    """A video on another server passes through this one, which keeps that server's credentials."""
    with open_source(location) as source:
        if isinstance(source, Path):
            raise NotFound("the video's server cannot send parts of it; only previews can be played")
        size = source.seek(0, 2)
    start, end, status = 0, size, 200
    if asked := re.fullmatch(
        r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))", request.headers.get("range", "")
    ):
        first, last, tail = asked.groups()
        start, end = max(size - int(tail), 0) if tail else int(first), min(int(last or size) + 1, size)
        if start >= end:
            raise HTTPException(416, "the range lies outside the file", {"Content-Range": f"bytes */{size}"})
        status, headers["Content-Range"] = 206, f"bytes {start}-{end - 1}/{size}"
    headers |= {"Accept-Ranges": "bytes", "Content-Length": str(end - start)}
    pieces = _pieces(location, start, end) if request.method == "GET" else ()
    return StreamingResponse(pieces, status, headers, media_type)


def _pieces(location: str, start: int, end: int) -> Iterator[bytes]:
    with open_source(location) as file:
        assert not isinstance(file, Path)
        file.seek(start)
        for at in range(start, end, PIECE_BYTES):
            yield file.read(min(PIECE_BYTES, end - at))
