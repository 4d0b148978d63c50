"""`library.lines`: look at lines and correct them."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, select

from framegrep.catalogue import lines, schema, videos
from framegrep.catalogue.lines import StoredLine
from framegrep.errors import BadInput, NotFound
from framegrep.jobs import messages
from framegrep.library import checks
from framegrep.library.part import Part
from framegrep_search.hits import Page
from framegrep_search.records import Kind, Role

column = schema.lines.c


class Lines(Part):
    def get(self, line_id: int) -> StoredLine:
        with self.database.read() as db:
            return _get(db, line_id)

    def of(self, video_id: int) -> list[StoredLine]:
        """All of a video's lines in order, hidden ones too."""
        with self.database.read() as db:
            return lines.of(db, videos.get(db, video_id).id)

    def doubtful(
        self,
        limit: int = 50,
        offset: int = 0,
        *,
        video_id: int | None = None,
        collections: Collection[str] | None = None,
    ) -> Page[StoredLine]:
        """The lines read with low confidence that nobody has corrected or confirmed, worst first."""
        query = select(schema.lines).join(schema.videos).where(column.doubt.is_not(None))
        if video_id is not None:
            query = query.where(column.video_id == videos.storable(video_id))
        query = self.listed(query, collections).order_by(column.doubt, column.id)
        return self.paged(query, limit, offset, lambda _, rows: [StoredLine.from_row(row) for row in rows])

    def correct(
        self,
        line_id: int,
        text: str | None = None,
        kind: Kind | None = None,
        role: Role | None = None,
        hidden: bool | None = None,
    ) -> StoredLine:
        """Change those that are not None. With none, confirm that the line is right."""
        given = {
            "text": text and checks.text("text", text),
            "kind": checks.choice("kind", kind, Kind),
            "role": checks.choice("role", role, Role),
            "hidden": hidden,
        }
        if given["text"] == "":
            raise BadInput("a line needs some text; hide it instead")
        with self.library.changing(work=True) as db:
            old = _get(db, line_id)
            fix = (old.correction or {}) | {name: value for name, value in given.items() if value is not None}
            if fix.get("kind", old.line.kind) == "scene":
                fix["role"] = None  # only graphics have roles
            elif not fix.get("role", old.line.role):
                fix["role"] = old.original.role or "other"
            return _set(db, old, fix)

    def restore(self, line_id: int) -> StoredLine:
        """Take back every correction."""
        with self.library.changing(work=True) as db:
            return _set(db, _get(db, line_id), None)


def _get(db: Connection, line_id: int) -> StoredLine:
    row = db.execute(select(schema.lines).where(column.id == videos.storable(line_id))).first()
    if row is None:
        raise NotFound(f"the library has no line {line_id}; its video may have been read again")
    return StoredLine.from_row(row)


def _set(db: Connection, old: StoredLine, correction: dict[str, Any] | None) -> StoredLine:
    values = {"correction": correction, "doubt": lines.doubt(old.original, correction)}
    db.execute(schema.lines.update().where(column.id == old.id).values(**values))
    videos.change(db, old.video_id)
    messages.update_documents(db, old.video_id)
    return _get(db, old.id)
