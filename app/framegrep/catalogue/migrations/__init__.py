"""Alembic migrations. They run when a library of an earlier version is opened, and only then are imported."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock

from framegrep_search.errors import FramegrepError

if TYPE_CHECKING:
    from framegrep.catalogue.database import Database

_alembic = threading.Lock()  # its context is global


def upgrade(database: "Database") -> None:
    if database.file:  # SQLite refuses, rather than waits, when two processes change the journal mode
        with FileLock(database.file.with_name(".framegrep.lock")), database.connect() as db:
            db.exec_driver_sql("PRAGMA journal_mode = WAL")
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _alembic, database.write() as db:
        config.attributes["connection"] = db
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise FramegrepError(
                f"{database.name} was made by a later framegrep; upgrade this one"
            ) from error
