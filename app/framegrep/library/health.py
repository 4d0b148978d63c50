"""Checks of a library and of what serves it."""

import shutil
from collections.abc import Callable
from typing import TYPE_CHECKING

from sqlalchemy import func, select

from framegrep.catalogue.schema import tasks
from framegrep.library.records import Check
from framegrep.library.uploads import RESERVE_BYTES
from framegrep.sources.locations import shown
from framegrep.wording import counted
from framegrep_search.errors import FramegrepError

if TYPE_CHECKING:
    from framegrep.library import Library

Probe = Callable[["Library"], str]  # says what it found, or raises what is wrong and how to mend it


def run(library: "Library", thorough: bool) -> list[Check]:
    probes = {"catalogue": _catalogue, "index": _index, "workers": _workers, "disk": _disk}
    if thorough:
        probes |= {"in step": _in_step, "files": _files, "jobs": _jobs, "readers": _readers}
    return [_check(name, probe, library) for name, probe in probes.items()]


def _check(name: str, probe: Probe, library: "Library") -> Check:
    try:
        return Check(name, True, probe(library))
    except FramegrepError as error:
        return Check(name, False, str(error))


def _catalogue(library: "Library") -> str:
    library.check_moved()
    return f"{counted(sum(library.videos.counts().values()), 'video')} in {library.database.name}"


def _index(library: "Library") -> str:
    waiting = library.searcher.waiting()
    suffix = f"; {counted(waiting, 'video')} waiting to be indexed" if waiting else ""
    try:
        return library.searcher.index.health() + suffix
    except FramegrepError as error:
        raise FramegrepError(str(error).rstrip(".") + suffix) from error


def _workers(library: "Library") -> str:
    if not library.broker:
        threads = sum(runner.cores for runner in library.runners)
        return (
            f"{counted(threads, 'thread')} in this process" if threads else "no broker: videos are read here"
        )
    if names := library.broker.workers():
        return f"{counted(len(names), 'worker')}: {', '.join(names)}"
    raise FramegrepError("no worker answers; start one with `framegrep worker`")


def _disk(library: "Library") -> str:
    free = shutil.disk_usage(library.folder).free
    detail = f"{free / 1e9:,.1f} GB free in {shown(str(library.folder))}"
    if free < RESERVE_BYTES:
        raise FramegrepError(f"only {detail}")
    return detail


def _in_step(library: "Library") -> str:
    if behind := library.searcher.out_of_step():
        raise FramegrepError(
            f"the index is out of step for {counted(len(behind), 'video')}; run `framegrep reindex`"
        )
    return "the index matches the catalogue"


def _files(library: "Library") -> str:
    if missing := library.videos.missing():
        names = ", ".join(map(shown, missing[:10])) + (", …" if missing[10:] else "")
        cure = "index their new place, or run `framegrep remove --missing`"
        raise FramegrepError(f"{counted(len(missing), 'file')} missing: {names}; {cure}")
    return "none is missing"


def _jobs(library: "Library") -> str:
    counts = library.jobs.counts()
    with library.database.read() as db:
        unsent = db.execute(select(func.count()).where(tasks.c.job_id.is_(None))).scalar_one()
    parts = [f"{count:,} {state}" for state, count in counts.items()]
    if unsent:
        parts.append(f"{counted(unsent, 'message')} to send")
    return ", ".join(parts) or "none yet"


def _readers(library: "Library") -> str:
    from framegrep_indexer import plugins

    absent = "" if shutil.which("tesseract") else " (the tesseract program is not installed)"
    return ", ".join(sorted(plugins.installed("reader").names)) + absent
