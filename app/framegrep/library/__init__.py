"""A library of videos: its catalogue, its search index and its queue."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import cached_property
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, Self

from sqlalchemy import Connection

from framegrep.catalogue.database import Database
from framegrep.errors import Unavailable, needs_extra
from framegrep.jobs.changes import Changes
from framegrep.jobs.queue import Order
from framegrep.library import checks, health, intake
from framegrep.library.jobs import Jobs
from framegrep.library.lines import Lines
from framegrep.library.records import Batch, Check, Job
from framegrep.library.searcher import Searcher
from framegrep.library.uploads import PRIORITY, Uploads
from framegrep.library.videos import Videos
from framegrep.reading import AnyPath, Progress
from framegrep.settings import Settings
from framegrep.sources.locations import shown
from framegrep.sources.scan import Scan
from framegrep_indexer.errors import BadVideo
from framegrep_search.errors import FramegrepError
from framegrep_search.hits import Filters, Hit, Page, VideoHits
from framegrep_search.index import Index, IndexRefused
from framegrep_search.records import Transcript

if TYPE_CHECKING:
    from framegrep.jobs.broker import Broker
    from framegrep.jobs.runner import Runner

Paths = AnyPath | Iterable[AnyPath]

CATALOGUE = "catalogue.db"
FLUSH_BEFORE_SEARCH = 20  # videos, where workers will do the rest


class Library:
    """Safe to share between threads, and to open from several processes.

    `Library("lib")` takes its other settings from the environment, or from keywords such as `broker=`.
    """

    def __init__(self, where: AnyPath | Settings | None = None, **settings: Any) -> None:
        self.settings = where if isinstance(where, Settings) else Settings.load(where, **settings)
        self.folder = self.settings.folder
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.database = Database(self.settings.database or self.folder / CATALOGUE)
        except OSError as error:
            raise FramegrepError(f"cannot keep a library in {self.folder}: {error.strerror}") from error
        self.videos, self.lines, self.jobs = Videos(self), Lines(self), Jobs(self)
        self.uploads, self.searcher = Uploads(self), Searcher(self)
        self.changes = Changes()
        self.runners: list[Runner] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.searcher.close()
        self.database.close()

    def index(self, paths: Paths, progress: Progress | None = None, **options: Any) -> Batch:
        """`add` files, folders or URLs, and wait until they are searchable."""
        batch = self.add(paths, **options)
        self.wait(batch, progress, threads=options.get("threads"))
        return batch

    def add(self, paths: Paths, **options: Any) -> Batch:
        """Queue the videos that are new, changed or unfinished, or were read with other options.

        Besides reading options it takes `title`, `collection`, `metadata`, `priority`, `again` and
        `keep_options`. With no reading options a video keeps its reader and languages, but is completed
        if only a part of it was read; `keep_options` leaves that as it is too.
        """
        order = checks.order(**options)
        scan = Scan([paths] if isinstance(paths, str | PathLike) else paths, self.uploads.folder)
        batch = self._submit(scan, order)
        self.searcher.catch_up()
        if batch.jobs:
            try:
                self.wake()
            except Unavailable as error:
                raise Unavailable(f"{error}; the videos are queued for when it is back") from None
        return batch

    def submit_one(self, path: AnyPath, order: Order) -> Job:
        scan = Scan([path], self.uploads.folder)
        if scan.problems or scan.folders:
            raise BadVideo(
                scan.problems[0] if scan.problems else f"{shown(fspath(path))}: a folder, not a video"
            )
        batch = self._submit(scan, order)
        self.changed(work=True)
        return self.jobs.get(batch.jobs[0])

    def wait(
        self,
        batch: Batch,
        progress: Progress | None = None,
        ended: Callable[[Job], None] = lambda job: None,
        threads: int | None = None,
    ) -> None:
        """See a batch's jobs through, here or on the workers, and count how they ended."""
        if batch.jobs:
            with closing(self.jobs.follow(batch.jobs, progress, threads)) as jobs:
                for job in jobs:
                    batch.count(job)
                    ended(job)
        self.searcher.catch_up(sync=True)

    def read_again(self, video_id: int, **options: Any) -> Job:
        """Queue a new reading, with these options or else the last ones. Corrections are kept."""
        location = self.videos.location(video_id)
        return self.submit_one(location, Order(checks.options(options), PRIORITY, again=True))

    def store(self, path: AnyPath, transcript: Transcript) -> Job:
        """Add a video with a transcript made elsewhere, in place of reading it. Wait until that is done."""
        order = Order(priority=PRIORITY, again=True, transcript=transcript.to_dict())
        batch = Batch(jobs=[self.submit_one(path, order).id])
        with self.runner(only=batch.jobs) if self.broker else nullcontext():  # too light to need a worker
            self.wait(batch)
        if batch.problems:
            raise FramegrepError(batch.problems[0])
        return self.jobs.get(batch.jobs[0])

    def search(self, query: str, limit: int = 20, offset: int = 0, **filters: Any) -> list[Hit]:
        """Best first. The filters are the fields of `Filters`, such as `kind="graphics"`."""
        return self.search_page(query, checks.filters(**filters), limit, offset).items

    def search_page(
        self, query: str, filters: Filters | None = None, limit: int = 20, offset: int = 0
    ) -> Page[Hit]:
        page = self._ready_index().search(query, filters, limit, offset)
        return Page([self._in_full(hit) for hit in page.items], page.more)

    def search_videos(
        self, query: str, filters: Filters | None = None, limit: int = 10, offset: int = 0, each: int = 3
    ) -> Page[VideoHits]:
        """Videos in order of their best hit, with up to `each` hits in each."""
        page = self._ready_index().search_videos(query, filters, limit, offset, each)
        groups = [replace(group, hits=[*map(self._in_full, group.hits)]) for group in page.items]
        return Page([replace(group, video=group.hits[0].video) for group in groups], page.more)

    def search_in(
        self, batch: Batch, query: str, filters: Filters | None = None, limit: int = 20
    ) -> Page[Hit]:
        """Search only the videos of a batch, and name each by the path that it has there."""
        paths = self.videos.at(batch.locations)
        page = self.search_page(query, replace(filters or Filters(), videos=paths.keys()), limit)
        return Page([_at(hit, paths[hit.video.id]) for hit in page.items], page.more)

    def reindex(self) -> int:
        """Build the search index afresh, reading no video, and return the number of videos in it.

        If the catalogue has just been pointed at an empty PostgreSQL database, copy it there first.
        """
        if self._left_behind():
            with closing(Database(self.folder / CATALOGUE)) as old:
                self.database.copy_from(old)
        return self.searcher.rebuild()

    def health(self, thorough: bool = False) -> list[Check]:
        """The servers and workers; if thorough, also the files and whether the index is in step."""
        return health.run(self, thorough)

    def runner(self, threads: int | None = None, only: list[int] | None = None) -> "Runner":
        """A context manager that works through the queue, or `only` some jobs, in the background."""
        from framegrep.jobs.runner import Runner

        return Runner(self, threads, only)

    @cached_property
    def broker(self) -> "Broker | None":
        if not self.settings.broker:
            return None
        with needs_extra("a broker"):
            from framegrep.jobs.broker import Broker, own_app

            return Broker(own_app(self.settings.broker))

    def wake(self) -> None:
        """Tell whoever does the work that there is some."""
        self.changes.notify()
        if self.broker:
            self.broker.wake(self.database)

    @contextmanager
    def changing(self, work: bool = False) -> Iterator[Connection]:
        """A transaction whose changes are searchable when it ends. `work` says that it may queue tasks."""
        with self.database.write() as db:
            yield db
        self.changed(work)

    def changed(self, work: bool) -> None:
        self.searcher.catch_up()
        if work:
            with suppress(Unavailable):  # workers also look for themselves
                self.wake()

    def check_moved(self) -> None:
        if self._left_behind():
            raise FramegrepError(
                f"the database is empty, but {self.folder} has a catalogue; "
                "run `framegrep reindex` to move it there, or choose another --library"
            )

    def _in_full(self, hit: Hit) -> Hit:
        """The index knows an upload by its place in the library, wherever that is now."""
        return _at(hit, self.videos.shown(hit.video.path))

    def _submit(self, scan: Scan, order: Order) -> Batch:
        self.check_moved()
        return intake.take_in(self.database, scan, order)

    def _left_behind(self) -> bool:
        """Whether there is a SQLite catalogue here with videos, and a PostgreSQL one that never had any."""
        if self.database.file or not (self.folder / CATALOGUE).exists() or self.database.was_used():
            return False
        with closing(Database(self.folder / CATALOGUE)) as old:
            return old.was_used()

    def _ready_index(self) -> Index:
        self.check_moved()
        with suppress(IndexRefused):  # a video that the index refuses must not stop every search
            self.searcher.flush(FLUSH_BEFORE_SEARCH if self.settings.broker else None)
        return self.searcher.index


def _at(hit: Hit, path: str) -> Hit:
    return replace(hit, video=replace(hit.video, path=path))
