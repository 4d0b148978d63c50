"""A whole library in one ZIP file: its catalogue as SQLite, whatever it runs on, and its uploads.

The search index is left out, as it is made from the catalogue.
"""

import os
import shutil
import time
import zlib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sqlalchemy import func, select

from framegrep.catalogue import schema
from framegrep.catalogue.database import Database
from framegrep.errors import BadInput, NoRoom
from framegrep.formats.files import whole
from framegrep.library import CATALOGUE, Library
from framegrep.sources.locations import is_upload, is_url


class Outcome(NamedTuple):
    videos: int
    missing: list[str]  # uploads that the catalogue lists but that were not there
    earlier: Path | None = None  # where the catalogue that a restore replaced was saved


def backup(library: Library, path: Path, uploads: bool = True, replace: bool = False) -> Outcome:
    """The catalogue is saved as it was at one moment, so work may go on meanwhile."""
    library.check_moved()
    if os.path.lexists(path):
        if not replace:
            raise BadInput(f"{path}: it exists; choose another name, or say --replace for an earlier backup")
        _open(path).close()
        if not library.database.was_used():  # a mistyped --library, or a drive that is not mounted
            raise BadInput(
                f"{path}: left as it is, since the library in {library.folder} has never held a video"
            )
    with whole(path) as draft, _scratch(path.parent) as scratch:
        with closing(Database(Path(scratch, CATALOGUE))) as snapshot:
            snapshot.copy_from(library.database)
            count, names = _count(snapshot), _uploads(snapshot) if uploads else []
        draft.touch(0o600)  # a video's URL may hold a password
        with draft.open("wb") as file:
            with ZipFile(file, "w", strict_timestamps=False) as archive:
                archive.write(Path(scratch, CATALOGUE), CATALOGUE, ZIP_DEFLATED, 1)
                missing = [name for name in names if not _add(archive, library.folder, name)]
            file.flush()
            os.fsync(file.fileno())
    return Outcome(count, missing)


def restore(library: Library, path: Path, replace: bool = False) -> Outcome:
    """Nothing changes until the whole backup has been unpacked and checked, and no upload is deleted."""
    held = _count(library.database)
    if held and not replace:
        raise BadInput(f"{library.folder} is not empty; choose another --library, or say --replace")
    with _scratch(library.folder) as scratch:
        _unpack(path, Path(scratch))
        with closing(Database(Path(scratch, CATALOGUE))) as saved:
            names = _uploads(saved)
            if not saved.was_used() and held:
                raise BadInput(f"{path}: the backup is of an empty library")
            earlier = _set_aside(library) if held else None
            for name in names:
                if Path(scratch, name).exists():
                    (library.folder / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(Path(scratch, name), library.folder / name)
            _keep_identity(library.database, saved)
            library.database.copy_from(saved)
    library.reindex()
    library.changed(work=True)
    missing = [name for name in names if not (library.folder / name).exists()]
    return Outcome(_count(library.database), missing, earlier)


def _scratch(folder: Path) -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix=".framegrep-", dir=folder)


def _count(database: Database) -> int:
    with database.read() as db:
        return db.execute(select(func.count()).select_from(schema.videos)).scalar_one()


def _uploads(database: Database) -> list[str]:
    with database.read() as db:
        locations = db.scalars(select(schema.files.c.location))
        # Only uploads are stored by a relative path, so any other is a stray that must be refused.
        names = [name for name in locations if not (is_url(name) or Path(name).is_absolute())]
    for name in names:
        if not is_upload(name):
            raise BadInput(f"the catalogue lists an upload outside the library: {name}")
    return names


def _add(archive: ZipFile, folder: Path, name: str) -> bool:
    try:
        archive.write(folder / name, name)
    except FileNotFoundError:
        return False
    return True


def _open(path: Path) -> ZipFile:
    try:
        archive = ZipFile(path)
    except BadZipFile:
        raise BadInput(f"{path}: not a framegrep backup, or one that is cut off") from None
    if CATALOGUE not in archive.namelist():
        archive.close()
        raise BadInput(f"{path}: not a framegrep backup")
    return archive


def _unpack(path: Path, folder: Path) -> None:
    with _open(path) as archive:
        members = [m for m in archive.infolist() if m.filename == CATALOGUE or is_upload(m.filename)]
        if (size := sum(member.file_size for member in members)) > shutil.disk_usage(folder).free:
            raise NoRoom(f"the backup needs {size:,} bytes, more than the library's disk has free")
        try:
            archive.extractall(folder, members)
        except (BadZipFile, zlib.error, EOFError) as error:
            raise BadInput(f"{path}: the backup is damaged: {error}") from None


def _set_aside(library: Library) -> Path:
    path = library.folder / f"before-restore-{time.time_ns()}.zip"
    backup(library, path, uploads=False)
    return path


def _keep_identity(own: Database, saved: Database) -> None:
    """The id names the search index, which a restored copy must not share with its original."""
    with own.read() as old, saved.write() as new:
        library_id = old.scalar(select(schema.facts.c.value).where(schema.facts.c.name == "id"))
        for name, value in ("id", library_id), ("index", ""):
            new.execute(schema.facts.update().where(schema.facts.c.name == name).values(value=value))
