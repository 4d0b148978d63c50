"""`framegrep export` and `import`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

from framegrep.cli.extract import with_exporter
from framegrep.cli.options import CollectionFilter, is_id, with_existing_library, with_library
from framegrep.cli.terminal import TROUBLE, say, say_transcript_remarks
from framegrep.errors import NotFound
from framegrep.sources.locations import locate, shown

if TYPE_CHECKING:
    from framegrep.formats.exporter import Exporter
    from framegrep.library import Library
    from framegrep.library.records import Video


@with_existing_library
@with_exporter
def export(
    library: "Library",
    exporter: "Exporter",
    names: Annotated[
        list[str] | None, Argument(metavar="VIDEO", help="Paths, folders, URLs or ids. [default: all]")
    ] = None,
    collection: CollectionFilter = None,
) -> None:
    """Write out the library's text, as corrected. No video is read again.

    \b
    Examples:
      framegrep export film.mkv --format srt > film.srt
      framegrep export --collection news --format csv -o out
      framegrep export ~/Films --sidecars
    """
    found = [] if names else [(video.path, video) for video in library.videos]
    for name in names or ():
        try:
            found += _named(library, name)
        except NotFound as error:
            exporter.refuse(error)
    ids = {path: video.id for path, video in found if collection in (None, video.collection)}
    if not ids and not exporter.failed:
        raise NotFound("the library has no such videos to export")
    for path in exporter.begin(list(ids)):
        try:
            transcript = library.videos.transcript(ids[path])
        except NotFound as error:
            exporter.refuse(error)
            continue
        say_transcript_remarks(transcript)
        exporter.save(replace(transcript, video=replace(transcript.video, path=path)))


def _named(library: "Library", name: str) -> Iterator[tuple[str, "Video"]]:
    """Each video under the path that the user meant, which matters where it has copies."""
    ids = library.videos.find(name)
    if not ids and not is_id(name):
        raise NotFound(f"{shown(name)}: not in the library; `framegrep extract` reads it without one")
    place = shown(locate(name)).rstrip("/")
    for video in map(library.videos.get, ids or [int(name)]):
        here = [path for path in video.paths if f"{path}/".startswith(f"{place}/")]
        yield from ((path, video) for path in here or [video.path])


@with_library
def import_file(
    library: "Library",
    file: Annotated[Path, Argument(metavar="FILE", help="Google's results (.json), or a table (.csv).")],
    videos: Annotated[
        list[str] | None,
        Argument(metavar="VIDEO", help="The videos of Google's results. [default: those beside FILE]"),
    ] = None,
) -> None:
    """Bring in Google's text annotations, or a table of metadata.

    \b
    Examples:
      framegrep import results.json ~/Videos
      framegrep import catalogue.csv
    """
    from framegrep.upkeep import imports

    is_table = file.suffix.lower() in (".csv", ".tsv", ".txt") and not videos
    problems = (
        imports.import_table(library, file)
        if is_table
        else imports.import_google(library, file, videos or ())
    )
    trouble = False
    for problem in problems:
        say(problem)
        trouble = True
    if trouble:
        raise Exit(TROUBLE)


import_file.__name__ = "import"  # the command's name, which Python keeps for itself
