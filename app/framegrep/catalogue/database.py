"""Transactions on SQLite or PostgreSQL.

Writers take turns on both, so that code inside `write()` need not think about races. Readers never wait.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Row, create_engine, event, inspect, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from framegrep.catalogue import schema
from framegrep.errors import Unavailable, needs_extra
from framegrep.settings import BadSetting
from framegrep.sources.locations import shown

T = TypeVar("T")
AnyRow = Row[*tuple[Any, ...]]

# The timeout frees the others from a writer that froze or lost its network.
POSTGRES_TURN = (
    "SELECT set_config('idle_in_transaction_session_timeout', '30s', true), "
    "pg_advisory_xact_lock(hashtext('framegrep'))"
)


class Database:
    def __init__(self, place: Path | str) -> None:
        """Open a SQLite file or a PostgreSQL URL, and bring its tables up to date."""
        self.name = shown(str(place))
        self.file = place if isinstance(place, Path) else None
        self.engine = _sqlite(place) if isinstance(place, Path) else _postgres(place)
        self._turn = threading.Lock() if self.file else nullcontext()  # spares threads SQLite's polling
        if self._version() != schema.VERSION:
            from framegrep.catalogue.migrations import upgrade

            upgrade(self)

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as db:
                yield db
                db.commit()
        except DBAPIError as error:
            reason = shown(str(error.orig)).partition("\n")[0]
            raise Unavailable(f"cannot use the catalogue at {self.name}: {reason}") from None

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Sees the catalogue as it was at one moment."""
        with self.connect() as db:
            db.exec_driver_sql("BEGIN" if self.file else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self._turn, self.connect() as db:
            db.exec_driver_sql("BEGIN IMMEDIATE" if self.file else POSTGRES_TURN)
            yield db

    def copy_from(self, source: "Database") -> None:
        """Replace everything with what the source holds, in one step."""
        with source.read() as old, self.write() as new:
            for table in reversed(schema.metadata.sorted_tables):
                new.execute(table.delete())
            for table in schema.metadata.sorted_tables:
                for rows in old.execute(select(table).execution_options(yield_per=5000)).partitions():
                    new.execute(table.insert(), [row._asdict() for row in rows])
                if "id" in table.c and not self.file:
                    sequence = f"pg_get_serial_sequence('{table.name}', 'id')"
                    new.exec_driver_sql(f"SELECT setval({sequence}, max(id)) FROM {table.name}")

    def was_used(self) -> bool:
        """Whether it has ever held a video."""
        counter = (
            "SELECT 1 FROM sqlite_sequence WHERE name = 'videos'"
            if self.file
            else "SELECT is_called FROM videos_id_seq"
        )
        with self.connect() as db:
            return bool(db.exec_driver_sql(counter).scalar())

    def close(self) -> None:
        self.engine.dispose()

    def _version(self) -> str | None:
        with self.connect() as db:
            if inspect(db).has_table("alembic_version"):
                return db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        return None


def now(db: Connection) -> float:
    """The database's clock, so that machines need not agree on the time."""
    if db.dialect.name == "sqlite":
        return time.time()
    return float(db.exec_driver_sql("SELECT extract(epoch FROM clock_timestamp())").scalar_one())


def chunks(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Few enough for one statement's parameters, or for one turn at writing."""
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def _sqlite(file: Path) -> Any:
    arguments = {"isolation_level": None, "timeout": 120}  # we say BEGIN ourselves
    engine = create_engine(URL.create("sqlite", database=str(file)), connect_args=arguments, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")

    return engine


def _postgres(address: str) -> Any:
    try:
        url = make_url(address).set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError):
        raise BadSetting("FRAMEGREP_DATABASE is not like postgresql://user:password@host:port/name") from None
    with needs_extra("PostgreSQL"):
        return create_engine(url, connect_args={"connect_timeout": 10}, pool_pre_ping=True, max_overflow=-1)
