"""`framegrep search`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from framegrep.cli.index import add_paths
from framegrep.cli.options import AsJson, Metadata, open_existing, with_reading_options, with_settings
from framegrep.cli.terminal import NOTHING_FOUND, TROUBLE, chat, harmless, print_json, say, styled
from framegrep.options import parse_metadata
from framegrep.reading import explained
from framegrep.wording import clock
from framegrep_search.errors import FramegrepError

if TYPE_CHECKING:
    from framegrep.library import Library
    from framegrep.settings import Settings
    from framegrep_search.hits import Filters, Hit, Page

CLIP_MARGIN = 2.0  # seconds before and after a line
CLIP_SECONDS = 30.0  # at most, since a logo may show all through a film


@with_settings
@with_reading_options
def search(
    query: Annotated[str, Argument(metavar="QUERY", help='Words, or a "quoted phrase".')],
    settings: "Settings",
    options: dict[str, Any],
    paths: Annotated[
        list[str] | None, Argument(metavar="PATH", help="Index these first, and search only them.")
    ] = None,
    kind: Annotated[str | None, Option(metavar="NAME", help="graphics or scene.")] = None,
    role: Annotated[
        str | None,
        Option(metavar="NAME", help="subtitle, lower_third, ticker, credits, logo, clock, title or other."),
    ] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="Only lines in this language.")] = None,
    source: Annotated[str | None, Option(metavar="NAME", help="picture, stream or sidecar.")] = None,
    collection: Annotated[list[str] | None, Option(metavar="NAME", help="Only this collection.")] = None,
    meta: Metadata = None,
    limit: Annotated[int, Option("--limit", "-n", metavar="N", help="The most hits to show.")] = 20,
    clips: Annotated[Path | None, Option(metavar="DIR", help="Cut a short clip around each hit.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find text in the library, best hits first.

    \b
    Examples:
      framegrep search ferry ~/Videos
      framegrep search '"harbour master"' --role lower_third
      framegrep search 渡轮 --kind scene --json
      framegrep search goal match.mp4 --clips goals
    """
    from framegrep.library import Library, checks
    from framegrep_search.index import parse

    wanted = {"kind": kind, "role": role, "language": language, "source": source, "collections": collection}
    filters = checks.filters(**wanted, metadata=parse_metadata(meta) or {})
    parse(query)  # a mistake should show before any video is read
    if not query.strip():
        raise FramegrepError("the query is empty")
    with Library(settings) if paths else open_existing(settings) as library:
        page, trouble = _find(library, query, filters, limit, paths, options)
        for hit in page.items:
            print_json(hit.to_dict()) if as_json else print(_as_text(hit))
        if page.more:
            chat(f"These are the best {limit}; --limit shows more.")
        if not page.items and not paths and settings.folder.exists() and not library.videos.counts():
            chat(f"The library in {library.folder} is empty; add a PATH, or run `framegrep index`.")
        if (clips and not _cut_clips(library, page.items, clips)) or trouble:
            raise Exit(TROUBLE)
    if not page.items:
        raise Exit(NOTHING_FOUND)


def _find(
    library: "Library",
    query: str,
    filters: "Filters",
    limit: int,
    paths: list[str] | None,
    options: dict[str, Any],
) -> tuple["Page[Hit]", bool]:
    """The hits, and whether any path gave trouble."""
    if not paths:
        _check_no_reading(options)
        return library.search_page(query, filters, limit), False
    batch = add_paths(library, paths, keep_options=True, **options)
    page = library.search_in(batch, query, filters, limit)
    if batch.problems and not batch.locations and any(path.isalnum() for path in paths):
        chat("What follows the query is taken for paths; put a query of several words in quotes.")
    return page, bool(batch.problems)


def _check_no_reading(options: dict[str, Any]) -> None:
    if options.keys() - {"threads"}:
        hint = "; to filter hits, use --language" if "lang" in options else ""
        raise FramegrepError(f"reading options apply only to PATHs named after the query{hint}")


def _shown_at(hit: "Hit") -> float:
    """On a player's clock."""
    return hit.line.start + hit.video.offset


def _as_text(hit: "Hit") -> str:
    line = hit.line
    pieces = ((harmless(text.replace("\n", " ")), lit) for text, lit in hit.pieces())
    remarks = [
        "near" if hit.near else "",
        line.source if line.source != "picture" else (line.role or line.kind).replace("_", " "),
        f"and {hit.repeats:,} more" if hit.repeats else "",
        hit.timecode,
    ]
    parts = (
        styled(harmless(hit.video.path), "magenta"),
        styled(clock(_shown_at(hit)), "green"),
        "".join(styled(text, "red") if lit else text for text, lit in pieces),
        styled(f"({', '.join(filter(None, remarks))})", "bright_black"),
    )
    return "  ".join(parts)


def _cut_clips(library: "Library", hits: list["Hit"], folder: Path) -> bool:
    """Whether every clip was made."""
    from framegrep.formats.clips import cut
    from framegrep.formats.naming import stems

    names = stems(hit.video.path for hit in hits)
    clips = {folder / f"{names[hit.video.path][0]}-{_shown_at(hit):.3f}.mp4": hit for hit in reversed(hits)}
    whole = True
    for destination, hit in clips.items():
        start = max(0.0, hit.line.start - CLIP_MARGIN)
        try:
            with library.videos.open(hit.video.id) as video:
                cut(video, start, min(hit.line.end + CLIP_MARGIN, start + CLIP_SECONDS), destination)
        except FramegrepError as error:
            say(explained(error, f"no clip of {hit.video.path}"))
            whole = False
    return whole
