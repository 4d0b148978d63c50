"""Keeps a library in step with folders.

It looks rather than listens: network shares send no events, and an unmounted drive ends them for good.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from framegrep.errors import BadInput, NotFound
from framegrep.library import Library, intake
from framegrep.library.records import Job
from framegrep.sources.locations import is_missing, locate, shown
from framegrep.sources.scan import Scan

JOBS_AT_A_LOOK = 50

Identity = tuple[int, int]  # device and inode


class Watcher:
    """Call `look` now and then. A file is taken once it has stayed the same for `settle` seconds."""

    def __init__(
        self,
        library: Library,
        folders: Sequence[str],
        settle: float,
        clock: Callable[[], float] = time.monotonic,
        **options: Any,
    ) -> None:
        self.library, self.settle, self.clock, self.options = library, settle, clock, options
        self.roots = [locate(folder) for folder in folders]
        for root in self.roots:
            if not Path(root).is_dir():
                raise BadInput(f"{shown(root)}: not a folder")
        self._seen: dict[str, tuple[str, float]] = {}  # each file's stamp, and since when it has had it
        self._taken: dict[str, str] = {}
        self._folders: dict[Path, Identity | None] = {}
        self._problems: set[str] = set()
        self._jobs: dict[int, None] = {}
        self._drop_what_left_meanwhile()

    def look(self) -> list[str]:
        """Queue what is ready and let go of what was deleted. Returns the problems that are new."""
        scan, now = Scan(self.roots, self.library.uploads.folder), self.clock()
        for location in self._seen.keys() - scan.found.keys():
            if self._was_deleted(location):
                self.library.videos.let_go(location)
                self._taken.pop(location, None)
                del self._seen[location]
        for location, _, stamp in scan.found.values():
            if location not in self._seen or self._seen[location][0] != stamp:
                self._seen[location] = stamp, now
                self._note_folders(location)
        ready = {
            location: stamp
            for location, _, stamp in scan.found.values()
            if self._taken.get(location) != stamp and now - self._seen[location][1] >= self.settle
        }
        if ready:
            self._jobs |= dict.fromkeys(self.library.add(ready, keep_options=True, **self.options).jobs)
            self._taken |= ready
        new = [problem for problem in scan.problems if problem not in self._problems]
        self._problems = set(scan.problems)
        return new

    def ended(self) -> Iterator[Job]:
        """The jobs that have ended since the last call."""
        for job_id in list(islice(self._jobs, JOBS_AT_A_LOOK)):
            try:
                job = self.library.jobs.get(job_id)
                if job.active:
                    continue
                yield job
            except NotFound:  # removed, or queued afresh
                pass
            del self._jobs[job_id]

    def _drop_what_left_meanwhile(self) -> None:
        self.library.check_moved()
        for root in self.roots:
            intake.drop_vanished(self.library.database, root)
        self.library.changed(work=False)

    def _note_folders(self, location: str) -> None:
        for folder in Path(location).parents:
            self._folders[folder] = _identity(folder)
            if str(folder) in self.roots:
                return

    def _was_deleted(self, location: str) -> bool:
        """Its nearest folder must be watched, the same one as before, and on the file's own drive."""
        parents = Path(location).parents
        nearest = next(folder for folder in parents if _identity(folder))
        then, home = self._folders.get(nearest), self._folders.get(parents[0])
        same_drive = bool(then and home and then[0] == home[0])
        return same_drive and then == _identity(nearest) and is_missing(location)


def _identity(folder: Path) -> Identity | None:
    try:
        status = folder.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
