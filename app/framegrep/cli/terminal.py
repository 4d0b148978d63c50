"""Messages and progress on standard error, and text made safe to show."""

import logging
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

from framegrep.formats.writers.common import json_line
from framegrep.reading import Progress
from framegrep.wording import clock
from framegrep_search.records import Gap, Transcript

NOTHING_FOUND, TROUBLE = 1, 2

# Control characters, and the marks that reorder or break a line.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def harmless(text: object) -> str:
    """Text from a video or a file name, on one line and unable to steer the terminal."""
    return UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def say(message: object) -> None:
    print(f"framegrep: {harmless(message)}", file=sys.stderr)


def chat(message: str) -> None:
    """What only someone watching needs to hear."""
    if sys.stderr.isatty():
        print(harmless(message), file=sys.stderr)


class _Say(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


def show_warnings() -> None:
    logging.getLogger("framegrep").addHandler(_Say())


def print_json(data: object) -> None:
    sys.stdout.write(json_line(data))


def styled(text: str, colour: str) -> str:
    """Colour for standard output, unless that is a pipe or the user wants none."""
    import typer

    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or not sys.stdout.isatty()
    return text if plain else typer.style(text, fg=colour, bold=colour == "red")


def say_remarks(path: str, lines: int, unread: list[Gap], notes: list[str]) -> None:
    """What the user should know of a finished reading: gaps, notes, or that there was no text."""
    for gap in unread:
        say(f"{path}: could not read {clock(gap.start)} to {clock(gap.end)}: {gap.reason}")
    for note in notes:
        say(f"{path}: {note}")
    if not lines:
        say(f"{path}: no text found")


def say_transcript_remarks(transcript: Transcript) -> None:
    say_remarks(transcript.video.path, len(transcript.lines), transcript.unread, transcript.notes)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A function that shows a bar for each video until its share reaches 1. It does nothing in a pipe."""
    if not sys.stderr.isatty():
        yield lambda path, share: None
        return

    from rich import progress as rich
    from rich.console import Console
    from rich.table import Column

    name = rich.TextColumn(
        "{task.description}", markup=False, table_column=Column(max_width=40, no_wrap=True)
    )
    columns = name, rich.BarColumn(), rich.TaskProgressColumn(), rich.TimeRemainingColumn()
    console = Console(stderr=True, soft_wrap=True)
    bars = rich.Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty())
    tasks: dict[str, rich.TaskID] = {}
    lock = threading.Lock()

    def show(path: str, share: float) -> None:
        with lock:
            if share < 1:
                if path not in tasks:
                    tasks[path] = bars.add_task(harmless(PurePath(path).name), total=1)
                bars.update(tasks[path], completed=share)
            elif path in tasks:
                bars.remove_task(tasks.pop(path))

    with bars:
        yield show
