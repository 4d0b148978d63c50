"""The `framegrep` command. Exit status is grep's: 0 done or found, 1 nothing found, 2 trouble."""

import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from framegrep.cli.explain import explain
from framegrep.cli.export import export, import_file
from framegrep.cli.extract import extract
from framegrep.cli.index import index
from framegrep.cli.jobs import jobs, worker
from framegrep.cli.manage import doctor, reindex, remove, videos
from framegrep.cli.options import LibraryFolder
from framegrep.cli.search import search
from framegrep.cli.serve import serve, token
from framegrep.cli.terminal import TROUBLE, say, show_warnings
from framegrep.cli.upkeep import backup, restore, watch
from framegrep_search.errors import FramegrepError

# A command is a plain function. Its module imports anything heavy inside that function.
COMMANDS: list[Callable[..., None]] = [
    search,
    index,
    extract,
    explain,
    export,
    import_file,
    watch,
    serve,
    token,
    videos,
    jobs,
    remove,
    reindex,
    doctor,
    backup,
    restore,
    worker,
]

app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in COMMANDS:
    app.command()(command)


def show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("framegrep", version("framegrep"))
        raise typer.Exit


@app.callback()
def framegrep(
    context: typer.Context,
    library: LibraryFolder = None,
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Search the text on screen in video: subtitles, lower thirds, tickers, slides and signs.

    \b
    Examples:
      framegrep search ferry ~/Videos
      framegrep extract film.mkv --format srt > film.srt
    """
    context.meta["library"] = library


def _not_an_option(word: str) -> str:
    """Let a file called `-a.mp4`, or a query such as `- Who is it?` or `-5°C`, pass without `--`."""
    if re.match(r"-.*\.\w+$", word) and os.path.lexists(word):
        return f"./{word}"
    return f" {word}" if re.match(r"-[^-a-zA-Z]|-[a-zA-Z][\w']* |--[^a-zA-Z]", word) else word


def main() -> None:
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    atexit.register(gc.freeze)  # and the last collection only delays the prompt
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    show_warnings()
    try:
        try:
            app([_not_an_option(word) for word in sys.argv[1:]], prog_name="framegrep")
        finally:
            sys.stdout.flush()
    except (BrokenPipeError, SystemExit) as end:  # Typer turns a closed pipe into status 1
        if not isinstance(end, BrokenPipeError) and not isinstance(end.__context__, BrokenPipeError):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush complains
    except FramegrepError as error:
        say(error)
        sys.exit(TROUBLE)
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
        sys.exit(TROUBLE)
    except Exception:  # a fault of ours: show it, and keep status 1 for "nothing found"
        sys.excepthook(*sys.exc_info())
        sys.exit(TROUBLE)
