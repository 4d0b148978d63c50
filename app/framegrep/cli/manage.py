"""`framegrep videos`, `remove`, `reindex` and `doctor`."""

from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from framegrep.cli.options import (
    AsJson,
    CollectionFilter,
    StateFilter,
    is_id,
    with_existing_library,
    with_library,
)
from framegrep.cli.terminal import TROUBLE, chat, harmless, print_json, say, styled
from framegrep.errors import NotFound
from framegrep.sources.locations import shown
from framegrep.wording import clock, counted
from framegrep_search.errors import FramegrepError

if TYPE_CHECKING:
    from framegrep.library import Library
    from framegrep.library.records import Video


@with_existing_library
def videos(
    library: "Library",
    state: StateFilter = None,
    collection: CollectionFilter = None,
    as_json: AsJson = False,
) -> None:
    """List the library's videos: id, state, length, lines and path.

    \b
    Examples:
      framegrep videos --state failed
      framegrep videos --json
    """
    for video in library.videos:
        if state in (None, video.state) and collection in (None, video.collection):
            print_json(video.to_dict()) if as_json else print(_as_text(video))


def _as_text(video: "Video") -> str:
    length, lines = (clock(video.info.duration), counted(video.lines, "line")) if video.info else ("", "")
    remarks = [
        video.error,
        *(f"unread {clock(gap.start)} to {clock(gap.end)}" for gap in video.unread),
        *(f"also at {path}" for path in video.paths if path != video.path),
    ]
    suffix = f"  ({'; '.join(filter(None, remarks))})" if any(remarks) else ""
    return harmless(f"{video.id:>5}  {video.state:<9} {length:>9} {lines:>12}  {video.path}{suffix}")


@with_existing_library
def remove(
    library: "Library",
    names: Annotated[list[str] | None, Argument(metavar="VIDEO", help="Paths, folders, URLs or ids.")] = None,
    missing: Annotated[bool, Option("--missing", help="Remove the videos whose files are gone.")] = False,
) -> None:
    """Take videos out of the library, with their corrections. Your own files are never deleted.

    \b
    Examples:
      framegrep remove ~/Videos/old
      framegrep remove 12 13
      framegrep remove --missing
    """
    if not names and not missing:
        raise FramegrepError("name the videos to remove, or say --missing")
    counts = [_remove(library, name) for name in names or ()]
    chat(f"Removed {counted(sum(counts) + (library.videos.remove_missing() if missing else 0), 'video')}.")
    if not all(counts):
        raise Exit(TROUBLE)


def _remove(library: "Library", name: str) -> int:
    if count := library.videos.remove_path(name):
        return count
    if is_id(name):
        with suppress(NotFound):
            library.videos.remove(int(name))
            return 1
    say(f"{shown(name)}: not in the library")
    return 0


@with_library
def reindex(library: "Library") -> None:
    """Build the search index afresh from the catalogue. No video is read again.

    Run it after setting FRAMEGREP_DATABASE or FRAMEGREP_ELASTICSEARCH to move a library there.

    \b
    Example:
      FRAMEGREP_ELASTICSEARCH=http://localhost:9200 framegrep reindex
    """
    chat(f"Indexed {counted(library.reindex(), 'video')}.")


@with_library
def doctor(library: "Library", as_json: AsJson = False) -> None:
    """Check the library, its files, its search index and its servers. Changes nothing.

    \b
    Example:
      framegrep doctor --json
    """
    checks = library.health(thorough=True)
    for check in checks:
        mark = styled("ok     ", "green") if check.ok else styled("problem", "red")
        print_json(asdict(check)) if as_json else print(f"{mark}  {check.name:<9}  {harmless(check.detail)}")
    if not all(check.ok for check in checks):
        raise Exit(TROUBLE)
