"""Looking at lines, and correcting them."""

from typing import Any

from fastapi import APIRouter

from framegrep.web.access import Admin, OneVideo, Viewer
from framegrep.web.api import shapes
from framegrep.web.api.shapes import Limit, Offset
from framegrep_search.records import Kind, Role

router = APIRouter(prefix="/api", tags=["Lines"])

ONE: dict[str, Any] = {"response_model": shapes.Line, "response_model_exclude_unset": True}
MANY: dict[str, Any] = ONE | {"response_model": shapes.Lines}


class Correction(shapes.Given):
    text: str | None = None
    kind: Kind | None = None
    role: Role | None = None
    hidden: bool | None = None


@router.get("/videos/{video_id}/lines", **MANY)
def list_lines(visitor: Viewer, video: OneVideo) -> Any:
    """All of a video's lines, as corrected. Only an admin gets the hidden ones."""
    return {"lines": [line.to_dict() for line in visitor.lines(video)], "more": False}


@router.get("/doubtful", **MANY)
def list_doubtful(visitor: Admin, video: int | None = None, limit: Limit = 50, offset: Offset = 0) -> Any:
    """The lines read with low confidence that nobody has corrected or confirmed, worst first."""
    page = visitor.library.lines.doubtful(limit, offset, video_id=video, collections=visitor.collections)
    return {"lines": [line.to_dict() for line in page.items], "more": page.more}


@router.get("/lines/{line_id}", **ONE)
def get_line(visitor: Viewer, line_id: int) -> Any:
    """One line. Its id changes when the video is read again."""
    return visitor.line(line_id).to_dict()


@router.patch("/lines/{line_id}", **ONE)
def correct_line(visitor: Admin, line_id: int, correction: Correction) -> Any:
    """Correct or hide a line. An empty object confirms that it is right. Searchable at once."""
    return visitor.library.lines.correct(visitor.line(line_id).id, **dict(correction)).to_dict()


@router.delete("/lines/{line_id}/correction", **ONE)
def restore_line(visitor: Admin, line_id: int) -> Any:
    """Take back every correction of a line."""
    return visitor.library.lines.restore(visitor.line(line_id).id).to_dict()
