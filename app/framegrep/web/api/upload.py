"""Uploads, which go from the connection straight to the library's disk."""

from contextlib import ExitStack, suppress
from typing import Any

import anyio
from anyio import to_thread
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import Field, Json, ValidationError
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from framegrep.errors import BadInput, TooLarge
from framegrep.library.uploads import Upload
from framegrep.web.access import Admin, Visitor
from framegrep.web.api import shapes
from framegrep.web.guard import MAX_BODY

router = APIRouter(prefix="/api", tags=["Videos"])

SILENCE_SECONDS = 120
USAGE = "send one video as the field `file` of a multipart form"


class Fields(shapes.Reading):
    title: str | None = None
    collection: str = ""
    metadata: Json[dict[str, Any]] | None = Field(None, description="A JSON object.")


def _described_form() -> dict[str, Any]:
    schema = Fields.model_json_schema()
    schema["properties"] = {"file": {"type": "string", "format": "binary"}} | schema["properties"]
    content = {"multipart/form-data": {"schema": schema | {"required": ["file"]}}}
    return {"requestBody": {"required": True, "content": content}}


class Form:
    """Starlette's own parser would first copy the whole file to the folder for temporary files."""

    def __init__(self, visitor: Visitor, boundary: bytes, stack: ExitStack) -> None:
        self.upload: Upload | None = None
        self._fields: dict[str, bytearray] = {}
        self.complete = False
        self._uploads, self._stack = visitor.library.uploads, stack
        self._headers = bytearray()
        self._size = 0
        self._parser = MultipartParser(
            boundary,
            {
                "on_part_begin": self._headers.clear,
                "on_header_field": lambda data, start, end: self._headers.extend(data[start:end].lower()),
                "on_header_value": lambda data, start, end: self._headers.extend(data[start:end]),
                "on_header_end": lambda: self._headers.extend(b"\n"),
                "on_headers_finished": self._begin_part,
                "on_part_data": lambda data, start, end: self._write(data[start:end]),
                "on_end": lambda: setattr(self, "complete", True),
            },
        )

    def feed(self, piece: bytes) -> None:
        self._parser.write(piece)
        self._size += len(piece)
        if self._size - (self.upload.size if self.upload else 0) > MAX_BODY:
            raise TooLarge(f"the fields beside the file are larger than the limit of {MAX_BODY:,} bytes")

    def texts(self) -> dict[str, str]:
        return {name: value.decode(errors="replace") for name, value in self._fields.items() if value}

    def _begin_part(self) -> None:
        disposition = bytes(self._headers).partition(b"content-disposition")[2].partition(b"\n")[0]
        names = {
            key: value.decode(errors="replace") for key, value in parse_options_header(disposition)[1].items()
        }
        if names.get(b"name") != "file":
            self._write = self._fields.setdefault(names.get(b"name", ""), bytearray()).extend
        elif self.upload or b"filename" not in names:
            raise BadInput(USAGE)
        else:
            self.upload = self._stack.enter_context(self._uploads.receive(names[b"filename"]))
            self._write = self.upload.write  # type: ignore[assignment]


@router.post(
    "/videos",
    status_code=202,
    response_model=shapes.Uploaded,
    responses={200: {"model": shapes.Uploaded, "description": "The library has this video already"}},
    openapi_extra=_described_form(),
)
async def upload_video(request: Request, response: Response, visitor: Admin) -> Any:
    """Upload one video and queue it. A refused upload leaves nothing behind."""
    limit = visitor.library.settings.max_upload_bytes
    if int(request.headers.get("content-length", 0)) > limit + MAX_BODY:
        raise TooLarge(f"the file is larger than the limit of {limit:,} bytes")
    with ExitStack() as stack:
        upload, fields = await _receive(request, visitor, stack)
        answer = await to_thread.run_sync(_keep, visitor, upload, fields)
    response.status_code = 200 if answer["duplicate"] else 202
    response.headers["Location"] = f"/api/videos/{answer['id']}"
    return answer


async def _receive(request: Request, visitor: Visitor, stack: ExitStack) -> tuple[Upload, Fields]:
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind != b"multipart/form-data" or not options.get(b"boundary"):
        raise BadInput(USAGE)
    try:
        form, pieces = Form(visitor, options[b"boundary"], stack), request.stream()
        with suppress(StopAsyncIteration):
            while True:
                with anyio.fail_after(SILENCE_SECONDS):
                    piece = await anext(pieces)
                await to_thread.run_sync(form.feed, piece)
        if not (form.upload and form.complete):
            raise BadInput("the upload was cut off" if form.upload else USAGE)
        return form.upload, Fields.model_validate(form.texts())
    except FormParserError:
        raise BadInput(f"the form is malformed; {USAGE}") from None
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    except TimeoutError:
        raise HTTPException(408, f"nothing arrived for {SILENCE_SECONDS} s") from None


def _keep(visitor: Visitor, upload: Upload, fields: Fields) -> dict[str, Any]:
    if not fields.collection and visitor.collections:
        fields.collection = visitor.collections[0]
    visitor.check_filing(fields.collection)
    if (twin := upload.twin()) and not visitor.find(twin):  # first, since finishing acts on that video
        raise HTTPException(409, "the library has this video already, outside this token's collections")
    video, duplicate = upload.finish(**fields.model_dump(exclude_defaults=True))
    return visitor.video(video.id).to_dict() | {"duplicate": duplicate, "job": visitor.job_of(video.id)}
