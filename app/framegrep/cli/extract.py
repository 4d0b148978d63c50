"""`framegrep extract`, and the output options that it shares with `export`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from framegrep import formats
from framegrep.cli.options import shared, with_reading_options
from framegrep.cli.terminal import TROUBLE, progress_bars, say, say_transcript_remarks
from framegrep.formats.format import check_roles
from framegrep.options import parse_languages
from framegrep.reading import extract_many
from framegrep_search.errors import FramegrepError

if TYPE_CHECKING:
    from framegrep.formats.exporter import Exporter

FORMAT_HELP = (
    "json, srt, vtt, ttml, ass, jsonl, txt, csv, google, mpeg7, iiif, chapters, chapter-list, edl "
    "or a plugin. [default: json, or srt for sidecars]"
)
ROLE_HELP = "Keep these roles, or scene, or all. [default: subtitle in subtitle formats]"


@contextmanager
def output_options(
    folder: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Write DIR/STEM.FORMAT for each video.")
    ] = None,
    name: Annotated[
        str | None, Option("--format", "-f", metavar="NAME", help=FORMAT_HELP, autocompletion=formats.names)
    ] = None,
    roles: Annotated[list[str] | None, Option("--role", metavar="ROLES", help=ROLE_HELP)] = None,
    track: Annotated[str | None, Option(metavar="CODE", help="Keep one language, such as zh.")] = None,
    per_language: Annotated[
        bool, Option("--per-language", help="Write one file for each language: STEM.zh.srt.")
    ] = False,
    sidecars: Annotated[
        bool, Option("--sidecars", help="Write those beside each video, for Jellyfin and Plex.")
    ] = False,
    base_url: Annotated[
        str | None, Option(metavar="URL", help="Name each video as URL/NAME instead of by its path.")
    ] = None,
) -> Iterator["Exporter"]:
    from framegrep.formats.exporter import Exporter

    if sidecars and folder:
        raise FramegrepError("sidecars go beside their videos; for -o DIR, use --per-language")
    if base_url and "://" not in base_url:
        raise FramegrepError("--base-url must be a whole address, such as https://example.org/videos")
    chosen = formats.load((name or ("srt" if sidecars else "json")).lower().lstrip("."))
    wanted = ",".join(roles or ()).lower().replace("-", "_").replace(",", " ").split()
    check_roles(wanted)
    language = parse_languages(track)[0] if track else None
    exporter = Exporter(chosen, say, folder, sidecars, per_language, language, wanted, base_url)
    yield exporter
    if exporter.failed:
        raise Exit(TROUBLE)


with_exporter = shared("exporter", output_options)


@with_reading_options
@with_exporter
def extract(
    videos: Annotated[list[str], Argument(metavar="VIDEO", help="The files to read.")],
    exporter: "Exporter",
    options: dict[str, Any],
) -> None:
    """Read videos and write out their text. Touches no library.

    \b
    Examples:
      framegrep extract news.mp4
      framegrep extract film.mkv --format srt > film.srt
      framegrep extract lectures/*.mp4 --format chapters -o out
      framegrep extract film.mkv --sidecars
    """
    videos = exporter.begin(videos)
    with progress_bars() as progress, closing(extract_many(videos, progress, **options)) as results:
        for result in results:
            if isinstance(result, FramegrepError):
                exporter.refuse(result)
            else:
                say_transcript_remarks(result)
                exporter.save(result)
