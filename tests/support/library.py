"""A scratch library, the command line as a process, and a few small videos."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import framegrep
from framegrep_indexer import plugins
from support.video import Caption, render

FAULTS = Path(__file__).with_name("faults")
PATIENCE = 180  # seconds; a loaded machine is slow
# Five spans of three seconds. The second line crosses a cut, and the third makes the faulty reader wait.
LONG = [Caption("First stop", 0.4, 1.2), Caption("Across the cut", 2, 4), Caption("Wait here", 8.9, 9.7)]
LONG += [Caption("Last stop", 13, 14)]


def plain(t, size):
    return np.full((size[1], size[0], 3), (60, 80, 110), np.uint8)


def until(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.05)
    return value


def found(library, query, **filters):
    return [(Path(hit.video.path).name, hit.line.text) for hit in library.search(query, **filters)]


def texts(library, video_id):
    return [line.text for line in library.videos.transcript(video_id).lines]


def states(library):
    return {Path(video.path).name: video.state for video in library.videos}


@pytest.fixture(autouse=True)
def _own_library(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("FRAMEGREP_LIBRARY", str(tmp_path_factory.mktemp("library")))


@pytest.fixture
def library():
    with framegrep.Library() as opened:
        yield opened


@pytest.fixture
def film(tmp_path, tmp_path_factory):
    """`film("a.mp4", "Hello")` makes a video in `tmp_path / "films"`. Equal captions give equal bytes."""

    def make(name, *captions):
        captions = [Caption(c, 0.2 + n, 1 + n) if isinstance(c, str) else c for n, c in enumerate(captions)]
        duration = max((caption.end for caption in captions), default=0.8) + 0.4
        key = "".join(f"{c.text}{c.start}{c.end}{c.at}" for c in captions)
        kept = tmp_path_factory.getbasetemp() / f"film-{hash(key)}.mp4"
        if not kept.exists():
            render(kept, captions, duration, size=(480, 270), fps=10, background=plain)
        path = tmp_path / "films" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(kept, path))

    return make


class Cli:
    """Runs `framegrep` as users do."""

    def __init__(self, folder):
        self.folder, self.started = folder, []

    def __call__(self, *arguments, status=0, **options):
        done = subprocess.run(self.command(arguments), capture_output=True, timeout=PATIENCE, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *arguments, **options):
        return [json.loads(line) for line in self(*arguments, "--json", **options).stdout.splitlines()]

    def start(self, *arguments, module="framegrep"):
        """In a process group of its own, with its output in the file `process.log`."""
        log = self.folder / f"{len(self.started)}.log"
        with log.open("wb") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            process = subprocess.Popen(self.command(arguments, module), start_new_session=True, **streams)
        process.log = log
        self.started.append(process)
        return process

    def kill(self, process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def command(self, arguments, module="framegrep"):
        return [sys.executable, "-m", module, *map(str, arguments)]


@pytest.fixture
def cli(tmp_path_factory):
    runner = Cli(tmp_path_factory.mktemp("logs"))
    yield runner
    for process in runner.started:
        if process.returncode is None:
            runner.kill(process)
        print(process.log.read_text())


class Faults:
    """Watches and steers `--reader faulty`."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "read").touch()

    def readers_of(self, word):
        """The process that made each reading of a word."""
        return [int(row.split()[0]) for row in (self.folder / "read").read_text().splitlines() if word in row]

    def waiting(self):
        return until(lambda: self.readers_of("Wait"))[-1]

    def go(self):
        (self.folder / "go").touch()


def install(monkeypatch, folder):
    """Make the packages in a folder, and their entry points, visible here and to child processes."""
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    plugins.installed.cache_clear()


@pytest.fixture
def faults(monkeypatch, tmp_path_factory):
    steering = Faults(tmp_path_factory.mktemp("faults"))
    monkeypatch.setenv("FAULTS", str(steering.folder))
    monkeypatch.setenv("FRAMEGREP_SPAN_SECONDS", "3")
    install(monkeypatch, FAULTS)
    yield steering
    steering.go()
    plugins.installed.cache_clear()
