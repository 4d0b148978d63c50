"""Brings into a library what other programs know of its videos. Each function yields its problems."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from framegrep.catalogue import videos
from framegrep.formats.readers import google
from framegrep.formats.readers.table import read_table
from framegrep.library import Library, checks
from framegrep.reading import explained
from framegrep.sources.locations import open_source, resolve, shown
from framegrep.sources.scan import Scan
from framegrep_search.errors import FramegrepError


class Finder:
    """Finds a video by a path written on another machine: the one whose own path ends most like it."""

    def __init__(self, paths: Iterable[str], where: str) -> None:
        self._where = where
        self._by_name = defaultdict(list)
        for path in paths:
            self._by_name[_parts(path)[0]].append(path)

    def matches(self, written: str) -> list[str]:
        wanted = _parts(written)
        paths = self._by_name.get(wanted[0], [])
        for depth in range(2, len(wanted) + 1):
            paths = [path for path in paths if _parts(path)[:depth] == wanted[:depth]] or paths
        return [path for path in paths if path.endswith(written)] or paths

    def find(self, written: str) -> str:
        paths = self.matches(written) or self.matches(unquote(written))
        if len(paths) > 1:
            raise FramegrepError(f"{written!r} could be {shown(paths[0])} or {shown(paths[1])}")
        if not paths:
            raise FramegrepError(f"no video {self._where} is called {written!r}")
        return paths[0]


def _parts(path: str) -> list[str]:
    """From the file's name upwards."""
    return unicodedata.normalize("NFC", path).casefold().replace("\\", "/").split("/")[::-1]


def import_table(library: Library, path: Path) -> Iterator[str]:
    """Set titles, collections and metadata. An empty cell changes nothing."""
    ids = {place: video.id for video in library.videos for place in video.paths}
    finder = Finder(ids, "in the library")
    for row in read_table(path):
        try:
            nearby = str(path.absolute().parent / row.video)
            video_id = ids.get(nearby) or ids[finder.find(row.video)]
            named = {name: row.cells.pop(name, None) for name in ("title", "collection")}
            with library.database.write() as db:
                videos.describe(db, videos.get(db, video_id), checks.details(**named, metadata=row.cells))
        except FramegrepError as error:
            yield f"{path}, line {row.number}: {error}"
    library.changed(work=False)


def import_google(library: Library, path: Path, places: Sequence[str]) -> Iterator[str]:
    """Store Video Intelligence results as the transcripts of the videos among `places`, reading none."""
    results = google.read_results(path)
    if not results:
        yield f"{path}: it holds no results"
    scan = Scan(places or [path.parent], library.uploads.folder)
    yield from scan.problems
    locations = [resolve(location, library.folder) for location in scan.found]
    finder = Finder(locations, "that you named" if places else f"in {path.absolute().parent}")
    paired = len(results) == len(locations) == 1 and not scan.folders  # then its name does not matter
    for result in results:
        try:
            _store(library, locations[0] if paired else finder.find(result.input_uri), result)
        except FramegrepError as error:
            yield str(error)


def _store(library: Library, location: str, result: google.Result) -> None:
    from framegrep_indexer.video import inspect

    try:
        with open_source(location) as source:
            video = replace(inspect(source), path=shown(location))
    except FramegrepError as error:
        raise explained(error, shown(location)) from None
    library.store(location, google.transcript_of(result, video))
