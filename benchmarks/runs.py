"""Runs framegrep and the measuring tools as whole processes, and keeps what each run cost.

Linux counts a parent's peak memory towards its child's, so this process loads nothing large.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import framegrep

Clips = tuple[Path, ...]


@dataclass(frozen=True)
class Run:
    clips: Clips
    folder: Path  # holds a transcript for each clip
    began: float
    seconds: float
    mebibytes: float

    @property
    def transcripts(self) -> list[Path]:
        return [self.folder / f"{clip.stem}.json" for clip in self.clips]

    @property
    def lines(self) -> int:
        return sum(len(json.loads(file.read_bytes())["lines"]) for file in self.transcripts)


class Bench:
    """The clips and tools of one folder. A command that is asked for twice is run once."""

    def __init__(self, shared: Path, scratch: Path) -> None:
        self.tools, self.scratch = shared / "tools", scratch
        self.runs: dict[tuple, Run] = {}
        self.burned, self.real, self.backgrounds = (
            videos(shared / "clips" / name) for name in ("burned", "real", "backgrounds")
        )
        self.still = tuple(clip for clip in self.burned if not moves(clip))

    def extract(self, clips: Clips, *options: str) -> Run:
        return self.run(clips, "-m", "framegrep", "extract", *options, "-o", "OUT")

    def baseline(self, clips: Clips, fps: int = 5) -> Run:
        return self.run(clips, self.tools / "baseline.py", "--fps", str(fps), "OUT")

    def decode(self, clips: Clips) -> Run:
        return self.run(clips, self.tools / "decode_floor.py")

    def run(self, clips: Clips, *arguments: str | Path) -> Run:
        if (clips, arguments) not in self.runs:
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
            command = [sys.executable, *(folder if word == "OUT" else word for word in arguments), *clips]
            self.runs[clips, arguments] = Run(clips, folder, time.time(), *measure(command))
        return self.runs[clips, arguments]

    def forget(self, clips: Clips) -> None:
        self.runs = {key: run for key, run in self.runs.items() if run.clips != clips}

    def score(self, run: Run, group: str = "mean") -> dict[str, float | None]:
        """A row of the scorer's table: mean, still or moving."""
        return json.loads(output(self.tools / "score.py", run.clips[0].parent, run.folder, "--json"))[group]

    @cached_property
    def start_up(self) -> Clips:
        """Ten small frames with a caption: enough to load every model."""
        return rendered("start-up")

    def warm_up(self) -> None:
        """So that no timed run pays for a cold disk or an empty cache."""
        self.extract(self.start_up)
        self.baseline(self.start_up)
        self.runs.clear()

    def baseline_by_clip(self, clips: Clips) -> list[float]:
        """It reads clips in turn and writes each transcript at once, so the files' times mark the laps."""
        run, idle = self.baseline(clips), self.baseline(self.start_up)
        ready = run.began + idle.transcripts[0].stat().st_mtime - idle.began
        return [b - a for a, b in pairwise([ready, *(file.stat().st_mtime for file in run.transcripts)])]

    def extract_by_clip(self, clips: Clips) -> list[float]:
        """One clip at a time, in a process that has its models loaded."""
        with ProcessPoolExecutor(1) as process:
            return list(process.map(time_extract, self.start_up + clips))[1:]


def time_extract(clip: Path) -> float:
    began = time.perf_counter()
    framegrep.extract(clip)
    return time.perf_counter() - began


def measure(command: list) -> tuple[float, float]:
    """A process's wall time in seconds and its peak resident memory in MiB."""
    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{log.read()}")
    return seconds, usage.ru_maxrss / 1024


def output(*arguments: str | Path) -> str:
    return subprocess.check_output([sys.executable, *arguments], text=True)


def rendered(*names: str) -> Clips:
    return tuple(map(Path, output(Path(__file__).with_name("clips.py"), *names).splitlines()))


def videos(folder: Path) -> Clips:
    return tuple(sorted(path for path in folder.iterdir() if path.suffix not in (".json", ".md")))


def moves(clip: Path) -> bool:
    cues = json.loads(clip.with_suffix(".truth.json").read_bytes())["cues"]
    return any(cue["role"] in ("ticker", "credits") for cue in cues)
