"""`framegrep watch`, `backup` and `restore`."""

import signal
import time
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from framegrep.cli.index import say_how_it_ended
from framegrep.cli.options import Filing, Metadata, with_existing_library, with_library, with_reading_options
from framegrep.cli.terminal import chat, say
from framegrep.errors import Unavailable
from framegrep.options import parse_metadata
from framegrep.wording import counted

if TYPE_CHECKING:
    from framegrep.library import Library
    from framegrep.upkeep.backup import Outcome
    from framegrep.upkeep.watch import Watcher

PAUSE = 1.0  # seconds between looks at the folders, at the least
IDLE_SHARE = 50  # and this many times the work of a look


@with_library
@with_reading_options
def watch(
    folders: Annotated[list[str], Argument(metavar="FOLDER", help="The folders to follow.")],
    library: "Library",
    options: dict[str, Any],
    collection: Filing = None,
    meta: Metadata = None,
    settle: Annotated[
        float, Option(metavar="SECONDS", min=0, help="Take a file once it has not changed for this long.")
    ] = 5,
) -> None:
    """Keep the library in step with folders. Runs until interrupted.

    \b
    Examples:
      framegrep watch ~/Videos
      framegrep watch /mnt/ingest --settle 60 --collection news
    """
    from framegrep.upkeep.watch import Watcher

    watcher = Watcher(
        library, folders, settle, collection=collection, metadata=parse_metadata(meta), **options
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with nullcontext() if library.broker else library.runner(options.get("threads")):
        chat("Watching; Ctrl-C stops.")
        outage = ""
        while True:
            began = time.thread_time()
            outage = _look(watcher, outage)
            time.sleep(min(60, max(PAUSE, IDLE_SHARE * (time.thread_time() - began))))


def _look(watcher: "Watcher", outage: str) -> str:
    """A server that is down is said once, and tried again at every look."""
    try:
        for problem in watcher.look():
            say(problem)
        for job in watcher.ended():
            chat(f"{job.path}: {job.state}")
            say_how_it_ended(watcher.library, job)
    except Unavailable as error:
        if str(error) != outage:
            say(error)
        return str(error)
    return ""


@with_existing_library
def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="The ZIP file to write.")],
    library: "Library",
    uploads: Annotated[bool, Option(help="Include uploaded videos.")] = True,
    replace: Annotated[bool, Option("--replace", help="Write over an earlier backup.")] = False,
) -> None:
    """Save the whole library in one file. Work may go on meanwhile.

    \b
    Examples:
      framegrep backup library.zip
      framegrep backup nightly.zip --replace --no-uploads
    """
    from framegrep.upkeep import backup as backups

    _report("Saved", backups.backup(library, file, uploads, replace))


@with_library
def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="A file from `framegrep backup`.")],
    library: "Library",
    replace: Annotated[bool, Option("--replace", help="Restore over a library that has videos.")] = False,
) -> None:
    """Bring a backup into an empty library. No video is read again.

    \b
    Examples:
      framegrep restore library.zip
      framegrep restore library.zip --library /srv/copy
    """
    from framegrep.upkeep import backup as backups

    _report("Restored", backups.restore(library, file, replace))


def _report(verb: str, outcome: "Outcome") -> None:
    if outcome.earlier:
        say(f"the catalogue as it was is saved in {outcome.earlier}")
    for name in outcome.missing:
        say(f"{name}: this upload is missing; its lines are kept")
    chat(f"{verb} {counted(outcome.videos, 'video')}.")
