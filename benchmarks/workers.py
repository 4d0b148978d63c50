"""Time two one-thread workers against one, and the queue against indexing in one process.

python benchmarks/workers.py [VIDEO...] [--postgres]

Every run starts a fresh library and loads the models on the clock. Workers are up before it starts.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import framegrep

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.library import until
from support.services import Postgres, Redis
from support.video import Caption, panning, render

FRAMEGREP = [sys.executable, "-m", "framegrep"]


def own_videos(folder: Path, count: int, seconds: int) -> list[Path]:
    def captions(video: int) -> list[Caption]:
        return [Caption(f"Ferry {video} leaves at {t}", t, t + 1.6, size=44) for t in range(0, seconds, 2)]

    return [
        render(folder / f"{n}.mp4", captions(n), seconds, (1280, 720), background=panning(n))
        for n in range(count)
    ]


def index(videos: list[Path], database: str, threads: int = 0, workers: int = 0) -> tuple[float, int]:
    """The seconds that `framegrep index` took, and the lines that it stored."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        broker = stack.enter_context(Redis()).url if workers else ""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("FRAMEGREP_")}
        environment |= {
            "FRAMEGREP_LIBRARY": folder,
            "FRAMEGREP_BROKER": broker,
            "FRAMEGREP_DATABASE": database,
        }
        library = stack.enter_context(
            framegrep.Library(folder, broker=broker, database=database, elasticsearch="")
        )
        for _ in range(workers):
            command = [*FRAMEGREP, "worker", "--threads", "1"]
            worker = stack.enter_context(
                subprocess.Popen(
                    command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
                )
            )
            stack.callback(worker.terminate)
        until(lambda: not workers or len(library.broker.workers()) == workers)
        began = time.perf_counter()
        options = ["--threads", str(threads)] if threads else []
        subprocess.run([*FRAMEGREP, "index", *videos, *options], env=environment, check=True)
        return time.perf_counter() - began, sum(video.lines for video in library.videos)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("videos", nargs="*", type=Path, help="default: rendered ones")
    parser.add_argument("--count", type=int, default=12, help="videos to render")
    parser.add_argument("--seconds", type=int, default=60, help="of each")
    parser.add_argument("--postgres", action="store_true", help="keep the catalogue on PostgreSQL")
    arguments = parser.parse_args()
    setups = {
        "one process, one thread": {"threads": 1},
        "one worker": {"workers": 1},
        "one process, two threads": {"threads": 2},
        "two workers": {"workers": 2},
    }
    seconds = {}
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        videos = arguments.videos or own_videos(scratch, arguments.count, arguments.seconds)
        postgres = stack.enter_context(Postgres()) if arguments.postgres else None
        print("| Setup | Seconds | Lines |\n|---|---|---|")
        for name, setup in setups.items():
            seconds[name], lines = index(videos, postgres.new_database() if postgres else "", **setup)
            print(f"| {name} | {seconds[name]:.1f} | {lines} |", flush=True)
    one, worker, two, workers = seconds.values()
    print(f"\nTwo workers against one: {worker / workers:.2f} times (target: 1.7 or more)")
    print(f"The queue adds {workers / two - 1:+.1%} on two cores (target: 10% or less)")
    print(f"and {worker / one - 1:+.1%} with one thread")


if __name__ == "__main__":
    main()
