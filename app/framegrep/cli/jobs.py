"""`framegrep jobs` and `framegrep worker`."""

import logging
import os
import socket
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from framegrep.cli.index import see_through
from framegrep.cli.options import AsJson, NoWait, StateFilter, is_id, with_existing_library, with_settings
from framegrep.cli.terminal import TROUBLE, harmless, print_json, say
from framegrep.errors import NotFound, needs_extra
from framegrep.sources.locations import shown
from framegrep.wording import counted
from framegrep_indexer.options import ReadOptions
from framegrep_search.errors import FramegrepError

if TYPE_CHECKING:
    from framegrep.library import Library
    from framegrep.library.records import Job, State
    from framegrep.settings import Settings

PAGE = 5000
APPLIES_TO: dict[str, tuple["State", ...]] = {
    "retry": ("failed", "cancelled"),
    "cancel": ("queued", "reading"),
}


@with_existing_library
def jobs(
    library: "Library",
    action: Annotated[Literal["list", "retry", "cancel"], Argument(metavar="ACTION")] = "list",
    names: Annotated[list[str] | None, Argument(metavar="JOB", help="Ids, or paths of videos.")] = None,
    every: Annotated[bool, Option("--all", help="Retry or cancel every job that can be.")] = False,
    state: StateFilter = None,
    no_wait: NoWait = False,
    as_json: AsJson = False,
) -> None:
    """List, retry or cancel jobs. The list says why any failed.

    \b
    Examples:
      framegrep jobs --state failed
      framegrep jobs retry 17
      framegrep jobs cancel --all
    """
    from framegrep.library.records import Batch

    if action == "list":
        _list(library, names, state, as_json)
        return
    if not names and not every:
        raise FramegrepError(f"name the jobs to {action}, or say --all")
    if state not in (None, *APPLIES_TO[action]):
        raise FramegrepError(f"{action} is for jobs that are {' or '.join(APPLIES_TO[action])}")
    states = (state,) if state else APPLIES_TO[action]
    change = library.jobs.retry if action == "retry" else library.jobs.cancel
    batch = Batch()
    for name in names or library.jobs.ids(*states):
        try:
            batch.jobs += [change(job_id).id for job_id in _resolve(library, name, states)]
        except FramegrepError as error:
            batch.problems.append(str(error))
    see_through(library, batch if action == "retry" else Batch(problems=batch.problems), not no_wait)
    if batch.problems:
        raise Exit(TROUBLE)


def _list(library: "Library", names: list[str] | None, state: "State | None", as_json: bool) -> None:
    listed = [job for name in names for job in _named(library, name)] if names else _all(library, state)
    for job in listed:
        if state in (None, job.state):
            print_json(job.to_dict()) if as_json else print(_as_text(job))


def _all(library: "Library", state: "State | None") -> Iterator["Job"]:
    for offset in count(0, PAGE):
        page = library.jobs.page(PAGE, offset, state=state)
        yield from page.items
        if not page.more:
            return


def _named(library: "Library", name: str) -> list["Job"]:
    if is_id(name):
        return [library.jobs.get(int(name))]
    pages = [library.jobs.page(PAGE, video_id=video_id) for video_id in library.videos.find(name)]
    if not pages:
        raise NotFound(f"{shown(name)}: no job there")
    return [job for page in pages for job in page.items]


def _as_text(job: "Job") -> str:
    remark = job.error or ", ".join(job.workers)
    suffix = f"  ({remark})" if remark else ""
    return harmless(f"{job.id:>5}  {job.state:<9} {job.progress:>4.0%}  {job.path}{suffix}")


def _resolve(library: "Library", name: str | int, states: tuple["State", ...]) -> list[int]:
    if isinstance(name, int) or is_id(name):
        return [int(name)]
    if ids := [job.id for job in _named(library, name) if job.state in states]:
        return ids
    raise NotFound(f"{shown(name)}: no job there is {' or '.join(states)}")


@with_settings
def worker(
    settings: "Settings",
    threads: Annotated[
        int | None,
        Option(
            "--threads", "--concurrency", metavar="N", help="Cores to use, a process each. [default: all]"
        ),
    ] = None,
    ping: Annotated[bool, Option("--ping", help="Only check that a worker on this machine answers.")] = False,
) -> None:
    """Read the videos that others queue, as a Celery worker. Needs FRAMEGREP_BROKER.

    \b
    Example:
      FRAMEGREP_BROKER=redis://localhost framegrep worker
    """
    from framegrep.library import Library

    if not settings.broker:
        raise FramegrepError("a worker needs a broker: set FRAMEGREP_BROKER=redis://HOST")
    with needs_extra("a worker"):
        from framegrep.jobs.broker import Broker, own_app
        from framegrep.jobs.tasks import register_tasks
    app, here = own_app(settings.broker), f"@{socket.gethostname()}"
    if ping:
        if not any(name.endswith(here) for name in Broker(app).workers()):
            raise FramegrepError("no worker on this machine answers")
        return
    cores = ReadOptions(threads=threads).cores
    Library(settings).close()  # a wrong setting shows now, and no connection is carried across the fork
    register_tasks(app, settings)
    log = logging.getLogger("framegrep")
    log.setLevel(logging.INFO)
    log.propagate = False
    say(f"worker with {counted(cores, 'core')} on {shown(settings.broker)}")
    name = f"framegrep-{os.getpid()}{here}"
    quietly = {"quiet": True, "loglevel": "WARNING", "redirect_stdouts": False}
    celery = app.Worker(hostname=name, concurrency=cores, without_gossip=True, without_mingle=True, **quietly)
    celery.start()
    if celery.exitcode:
        raise Exit(TROUBLE)
