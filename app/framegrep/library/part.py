"""What the parts of a `Library` share."""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import Connection, Select

from framegrep.catalogue.database import AnyRow
from framegrep.catalogue.schema import videos
from framegrep.errors import BadInput
from framegrep.library import checks
from framegrep.sources.locations import resolve, shown
from framegrep_search.hits import Page

if TYPE_CHECKING:
    from framegrep.library import Library

T = TypeVar("T")
Query = Select[*tuple[Any, ...]]


class Part:
    def __init__(self, library: "Library") -> None:
        self.library, self.database, self.settings = library, library.database, library.settings

    def shown(self, location: str) -> str:
        return shown(resolve(location, self.library.folder))

    def listed(self, query: Query, collections: Collection[str] | None) -> Query:
        """Keep to the videos that have a file and, unless None, are in these collections."""
        query = query.where(videos.c.present)
        if collections is None:
            return query
        return query.where(videos.c.collection.in_([checks.text("collection", name) for name in collections]))

    def paged(
        self,
        query: Query,
        limit: int,
        offset: int,
        build: Callable[[Connection, Sequence[AnyRow]], list[T]],
    ) -> Page[T]:
        if not (1 <= limit <= 10_000 and 0 <= offset < 2**31):
            raise BadInput("a page holds 1 to 10,000 items, and starts at 0 or later")
        with self.database.read() as db:
            rows = db.execute(query.limit(limit + 1).offset(offset)).all()
            return Page(build(db, rows[:limit]), len(rows) > limit)
