"""`framegrep index`, and the waiting that it shares with `search` and `jobs retry`."""

import time
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from framegrep.cli.options import Filing, Metadata, NoWait, with_library, with_reading_options
from framegrep.cli.terminal import TROUBLE, chat, progress_bars, say, say_remarks
from framegrep.errors import NotFound
from framegrep.options import parse_metadata
from framegrep_search.errors import FramegrepError

if TYPE_CHECKING:
    from framegrep.library import Library
    from framegrep.library.records import Batch, Job

QUIET_SECONDS = 3  # of waiting on workers, before we ask whether there are any


@with_library
@with_reading_options
def index(
    paths: Annotated[
        list[str], Argument(metavar="PATH", help="Files, folders, or s3:// or http(s):// URLs.")
    ],
    library: "Library",
    options: dict[str, Any],
    collection: Filing = None,
    meta: Metadata = None,
    priority: Annotated[int, Option(metavar="N", help="From -100 to 100; higher goes first.")] = 0,
    again: Annotated[bool, Option("--again", help="Read even what has not changed.")] = False,
    no_wait: NoWait = False,
) -> None:
    """Add videos to the library. Skips what is unchanged, and resumes what was interrupted.

    \b
    Examples:
      framegrep index ~/Videos
      framegrep index dramas/ --lang ko --collection drama
      framegrep index s3://archive/news/ --meta channel=one --no-wait
    """
    details = {"collection": collection, "metadata": parse_metadata(meta)}
    batch = add_paths(library, paths, not no_wait, priority=priority, again=again, **details, **options)
    chat(summary(batch, not no_wait))
    if batch.problems:
        raise Exit(TROUBLE)


def add_paths(library: "Library", paths: list[str], wait: bool = True, **options: Any) -> "Batch":
    batch = library.add(paths, **options)
    see_through(library, batch, wait, options.get("threads"))
    if not batch.locations and not batch.problems:
        say("found no video files")
    return batch


def see_through(library: "Library", batch: "Batch", wait: bool = True, threads: int | None = None) -> None:
    """Say what is wrong with a batch, and follow its jobs to their end."""
    from framegrep_search.index import IndexRefused

    for problem in batch.problems:
        say(problem)
    if not wait:
        if batch.jobs and not library.broker:
            say("queued; with no broker, the next `framegrep index` or `framegrep serve` does the work")
        return
    if batch.jobs and library.broker:
        Thread(target=_say_if_nobody_works, args=[library], daemon=True).start()
    with progress_bars() as progress:
        overall, ended = f"{len(batch.jobs):,} videos", []

        def report(job: "Job") -> None:
            ended.append(job.id)
            progress(overall, len(ended) / len(batch.jobs))
            say_how_it_ended(library, job)

        progress(overall, 0.0 if len(batch.jobs) > 1 else 1.0)
        library.wait(batch, progress, report, threads)
    if isinstance(library.searcher.trouble, IndexRefused):
        raise Exit(TROUBLE)


def _say_if_nobody_works(library: "Library") -> None:
    time.sleep(QUIET_SECONDS)
    with suppress(FramegrepError):
        if library.broker and not library.broker.workers() and not library.jobs.counts().get("reading"):
            say("no worker answers yet; the videos stay queued until `framegrep worker` runs")


def say_how_it_ended(library: "Library", job: "Job") -> None:
    if job.state != "done":
        say(job.problem)
        return
    with suppress(NotFound):
        video = library.videos.get(job.video_id)
        say_remarks(job.path, video.lines, video.unread, video.notes)


def summary(batch: "Batch", waited: bool) -> str:
    counts = {
        "read": batch.read,
        "queued": 0 if waited else len(batch.jobs),
        "already known": batch.known,
        "unchanged": batch.unchanged,
        "gone": batch.gone,
        "not read": len(batch.problems),
    }
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "nothing to do"
