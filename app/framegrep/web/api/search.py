"""Searching, for the API and the pages alike."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from framegrep.library import checks
from framegrep.library.records import Video
from framegrep.options import parse_metadata
from framegrep.web.access import Viewer, Visitor
from framegrep.web.api import shapes
from framegrep.web.api.shapes import Blank
from framegrep_search.hits import Filters, Hit, Page, VideoHits
from framegrep_search.records import Kind, Role, Source

router = APIRouter(prefix="/api", tags=["Search"])

FIRST_DAY, LAST_DAY = date(1971, 1, 1), date(2999, 1, 1)  # every system's clock can count these


class Search(BaseModel):
    q: str = Field(default="", description='Words, or a "quoted phrase".')
    kind: Annotated[Kind | None, Blank] = None
    role: Annotated[Role | None, Blank] = None
    language: str = Field(default="", max_length=50, description="Such as `en` or `zh`.")
    source: Annotated[Source | None, Blank] = None
    collection: list[str] = Field(default=[], max_length=100, description="Only these collections.")
    video: list[Annotated[int, Field(ge=1, lt=2**31)]] = Field(
        default=[], max_length=100, description="Only these ids."
    )
    meta: list[str] = Field(default=[], max_length=20, description="`KEY=VALUE` of a video's metadata.")
    added_from: Annotated[date | None, Blank] = Field(
        default=None, description="Videos added on this day or later."
    )
    added_to: Annotated[date | None, Blank] = Field(
        default=None, description="Videos added on this day or earlier."
    )

    @property
    def filtered(self) -> bool:
        return any(any(value) if isinstance(value, list) else value for name, value in self if name != "q")

    def filters(self, visitor: Visitor) -> Filters:
        return checks.filters(
            kind=self.kind,
            role=self.role,
            language=self.language or None,
            source=self.source,
            collections=visitor.among(self.collection),
            videos=self.video or None,
            metadata=parse_metadata(self.meta) or {},
            added_from=_midnight(self.added_from),
            added_before=_midnight(self.added_to, days_later=1),
        )


class HitSearch(Search):
    limit: shapes.Limit = 20
    offset: shapes.Offset = 0


class VideoSearch(HitSearch):
    limit: int = Field(10, ge=1, le=100, description="The most videos to give.")
    each: int = Field(3, ge=1, le=100, description="The most hits to give in each.")


@router.get("/search", response_model=shapes.Hits, response_model_exclude_unset=True)
def search(visitor: Viewer, asked: Annotated[HitSearch, Query()]) -> Any:
    """Hits, best first, as `framegrep search --json` gives them."""
    page = find_hits(visitor, asked, asked.limit, asked.offset)
    return {"hits": [hit.to_dict() for hit in page.items], "more": page.more}


@router.get("/search/videos", response_model=shapes.HitsByVideo, response_model_exclude_unset=True)
def search_videos(visitor: Viewer, asked: Annotated[VideoSearch, Query()]) -> Any:
    """Hits grouped by video, in order of each video's best hit."""
    page = find_videos(visitor, asked, asked.limit, asked.offset, asked.each)
    groups = [
        {"video": video.to_dict(), "hits": [hit.to_dict() for hit in group.hits], "more": group.more}
        for video, group in page.items
    ]
    return {"videos": groups, "more": page.more}


def find_hits(visitor: Visitor, asked: Search, limit: int, offset: int) -> Page[Hit]:
    page = visitor.library.search_page(asked.q, asked.filters(visitor), limit, offset)
    if visitor.collections is None:
        return page
    # The index may not have heard yet that a video has left the visitor's collections.
    allowed = set(filter(visitor.find, {hit.video.id for hit in page.items}))
    return replace(page, items=[hit for hit in page.items if hit.video.id in allowed])


def find_videos(
    visitor: Visitor, asked: Search, limit: int, offset: int, each: int
) -> Page[tuple[Video, VideoHits]]:
    page = visitor.library.search_videos(asked.q, asked.filters(visitor), limit, offset, each)
    return Page(
        [(video, group) for group in page.items if (video := visitor.find(group.video.id))], page.more
    )


def _midnight(day: date | None, days_later: int = 0) -> float | None:
    """In the server's time zone, as the pages show dates."""
    if day is None:
        return None
    return datetime.combine(min(max(day, FIRST_DAY), LAST_DAY) + timedelta(days_later), time()).timestamp()
