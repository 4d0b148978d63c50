"""The catalogue's tables. A change here needs a migration, whose name goes in `VERSION`."""

import os
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

VERSION = "0001"
ACTIVE = ("queued", "reading")  # a job's or a video's other states are done, failed and cancelled


class Location(TypeDecorator[str]):
    """Kept as bytes, since a file's name need not be valid in any encoding."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Any) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def process_result_value(self, value: bytes | None, dialect: Any) -> str | None:
        return None if value is None else os.fsdecode(value)


Id = BigInteger().with_variant(Integer, "sqlite")
Json = JSON(none_as_null=True)
metadata = MetaData()


def _numbered(name: str, *columns: Any) -> Table:
    """A table whose ids are never used twice."""
    return Table(name, metadata, Column("id", Id, primary_key=True), *columns, sqlite_autoincrement=True)


def _owner(name: str, target: str, **options: Any) -> Column[Any]:
    return Column(name, ForeignKey(target, ondelete="CASCADE"), nullable=False, **options)


# The library's id, and which search index is in step with it.
facts = Table(
    "facts", metadata, Column("name", Text, primary_key=True), Column("value", Text, nullable=False)
)

# One row for each content. A video with no file left is kept, out of sight, in case it turns up again.
videos = _numbered(
    "videos",
    Column("checksum", Text, unique=True),  # None until a job has looked at the file
    Column("path", Text, nullable=False),  # one of its files, as it is shown
    Column("present", Boolean, nullable=False, default=True),
    Column("state", Text, nullable=False, default="queued", index=True),
    Column("error", Text),
    Column("title", Text, nullable=False, default=""),
    Column("collection", Text, nullable=False, default="", index=True),
    Column("metadata", Json, nullable=False, default=dict),
    Column("added", Double, nullable=False),
    Column("options", Json),  # of the stored transcript
    Column("summary", Json),  # that transcript without its lines
    Column("line_count", Integer, nullable=False, default=0),
    Column("revision", Integer, nullable=False, default=0),
)

files = Table(
    "files",
    metadata,
    Column("location", Location, primary_key=True),
    _owner("video_id", "videos.id", index=True),
    Column("stamp", Text),  # the file's when its checksum was taken
    Column("sidecars", Json),  # their names, as of the last scan
)

lines = _numbered(
    "lines",
    _owner("video_id", "videos.id", index=True),
    Column("source", Text, nullable=False),
    Column("line", Json, nullable=False),  # as it was read
    Column("correction", Json),  # what a person changed; empty if they found it right
    Column("doubt", Double, index=True),  # the confidence, while it is low and nobody has looked
)

# Each file keeps its latest job.
jobs = _numbered(
    "jobs",
    _owner("location", "files.location", unique=True),
    Column("stamp", Text, nullable=False),  # of the file and its sidecars when the job was queued
    Column("options", Json, nullable=False),  # those asked for; the rest are as the video was last read
    Column("state", Text, nullable=False, default="queued", index=True),
    Column("error", Text),
    Column("was_read", Boolean, nullable=False, default=False),  # False if a stored transcript served
    Column("priority", Integer, nullable=False),
    Column("weight", BigInteger, nullable=False),
    Column("created", Double, nullable=False),
    Column("finished", Double),
)

# The steps of jobs, and the messages to send after them.
tasks = _numbered(
    "tasks",
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), index=True),  # None for a message
    Column("step", Text, nullable=False),
    Column("data", Json, nullable=False),
    Column("result", Json),
    Column("state", Text, nullable=False, default="queued"),  # or running, done, or held for a retry
    Column("priority", Integer, nullable=False),
    Column("weight", BigInteger, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("due", Double, nullable=False, default=0),  # queued: not before; running: the lease's end
    Column("worker", Text),
    Column("lease", Text),  # only its holder may commit
    Column("progress", Double, nullable=False, default=0),
)
Index("ix_tasks_turn", tasks.c.state, tasks.c.priority.desc(), tasks.c.weight, tasks.c.job_id, tasks.c.id)

# A host application's own ids for files.
hosts = Table(
    "hosts",
    metadata,
    Column("host_id", Text, primary_key=True),
    _owner("location", "files.location", index=True),
    Column("metadata", Json, nullable=False),
    Column("has_document", Boolean, nullable=False),
    Column("waiting", Boolean, nullable=False),  # to hear how the job that it asked for ends
)

# Videos that have changed since the search index last saw them.
outbox = _numbered("outbox", Column("video_id", Id, nullable=False, index=True))
