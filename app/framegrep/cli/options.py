"""Options that several commands share, declared once and attached with a decorator."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from framegrep.cli.terminal import chat
from framegrep.options import read_options

if TYPE_CHECKING:
    from framegrep.library import Library
    from framegrep.settings import Settings

Command = Callable[..., None]

LibraryFolder = Annotated[
    Path | None,
    Option("--library", metavar="DIR", help="Where the library lives. [default: FRAMEGREP_LIBRARY]"),
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
NoWait = Annotated[bool, Option("--no-wait", help="Queue the work and return at once.")]
StateFilter = Annotated[
    Literal["queued", "reading", "done", "failed", "cancelled"] | None,
    Option(help="Only those in this state."),
]
Filing = Annotated[str | None, Option(metavar="NAME", help="Put the videos in this collection.")]
CollectionFilter = Annotated[str | None, Option(metavar="NAME", help="Only this collection.")]
Metadata = Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Metadata; may be repeated.")]


def is_id(name: str) -> bool:
    """A folder called 2019 is not video 2019."""
    return name.isdecimal() and not Path(name).exists()


def shared(name: str, provider: Callable[..., AbstractContextManager[Any]]) -> Callable[[Command], Command]:
    """A decorator that gives a command the provider's options, and its result as the parameter `name`."""
    extra = inspect.signature(provider).parameters

    def decorate(command: Command) -> Command:
        @wraps(command)
        def wrapper(**values: Any) -> None:
            with provider(**{key: values.pop(key) for key in extra}) as provided:
                command(**values, **{name: provided})

        own = [p for p in inspect.signature(command).parameters.values() if p.name != name]
        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *extra.values())]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
        return wrapper

    return decorate


@contextmanager
def reading_options(
    lang: Annotated[
        list[str] | None, Option(metavar="CODES", help="Languages, such as en,zh or ko. [default: en,zh]")
    ] = None,
    preset: Annotated[
        str | None, Option(metavar="NAME", help="fast, balanced or thorough. [default: balanced]")
    ] = None,
    region: Annotated[
        str | None, Option(metavar="X0,Y0,X1,Y1", help="Read only this part: pixels, or fractions.")
    ] = None,
    start: Annotated[
        str | None, Option("--from", metavar="TIME", help="Start here: 90, 1:30 or 1m30s.")
    ] = None,
    end: Annotated[str | None, Option("--to", metavar="TIME", help="Stop here.")] = None,
    reader: Annotated[
        str | None, Option(metavar="NAME", help="neural, tesseract or a plugin. [default: neural]")
    ] = None,
    detector: Annotated[
        str | None, Option(metavar="NAME", help="Use one detector alone: fcn, stock, strokes or a plugin.")
    ] = None,
    binariser: Annotated[
        str | None, Option(metavar="NAME", help="For Tesseract: otsu, niblack, sauvola, wavelet or temporal.")
    ] = None,
    models: Annotated[Path | None, Option(metavar="DIR", help="Your own det.onnx and rec.onnx.")] = None,
    threads: Annotated[int | None, Option(metavar="N", help="Cores to use. [default: all]")] = None,
) -> Iterator[dict[str, Any]]:
    given = {name: value for name, value in locals().items() if value is not None}
    if given:
        read_options(**given)  # refuse a wrong option before any work is done
    yield given


@contextmanager
def chosen_settings(root: typer.Context, library_folder: LibraryFolder = None) -> Iterator["Settings"]:
    from framegrep.settings import Settings

    yield Settings.load(library_folder or root.meta["library"])


@contextmanager
def opened_library(root: typer.Context, library_folder: LibraryFolder = None) -> Iterator["Library"]:
    from framegrep.library import Library

    with chosen_settings(root, library_folder) as settings, Library(settings) as library:
        yield library


@contextmanager
def existing_library(root: typer.Context, library_folder: LibraryFolder = None) -> Iterator["Library"]:
    with chosen_settings(root, library_folder) as settings, open_existing(settings) as library:
        yield library


@contextmanager
def open_existing(settings: "Settings") -> Iterator["Library"]:
    """A folder that is not there counts as an empty library and is not made, since it may be mistyped."""
    from framegrep.library import Library

    if settings.database or settings.elasticsearch or settings.folder.exists():
        with Library(settings) as library:
            yield library
        return
    chat(f"There is no library in {settings.folder}; `framegrep index` makes one.")
    with TemporaryDirectory() as empty, Library(replace(settings, folder=Path(empty))) as library:
        yield library


with_reading_options = shared("options", reading_options)  # a dict of those given, for `extract(**options)`
with_settings = shared("settings", chosen_settings)
with_library = shared("library", opened_library)
with_existing_library = shared("library", existing_library)  # for commands that add no video
