"""Time the commands, as whole processes, on a library of many files.

python benchmarks/library.py [--files 10000]

The files are placeholders, marked as read in the catalogue: no command timed here opens one.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import framegrep
from framegrep.catalogue import schema

FILES_IN_FOLDER = 100
RUNS = 5


def mark_as_read(folder: Path) -> None:
    summary = framegrep.Transcript(framegrep.VideoInfo("", 60, 1280, 720), []).to_dict()
    with framegrep.Library(folder) as library:
        with library.database.write() as db:
            db.execute(schema.tasks.delete())
            db.execute(schema.jobs.update().values(state="done", finished=time.time()))
            options = framegrep.ReadOptions().to_dict()
            db.execute(schema.videos.update().values(state="done", options=options, summary=summary))
        library.reindex()


def report(name: str, *arguments: str | Path, runs: int = RUNS, status: int = 0) -> None:
    walls, cpus = [], []
    for _ in range(runs):
        began, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run([sys.executable, "-m", "framegrep", *arguments], capture_output=True, text=True)
        walls.append(time.perf_counter() - began)
        cpus.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu)
        assert done.returncode == status, done.stderr
    print(f"| {name} | {median(walls):.2f} | {median(cpus):.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--files", type=int, default=10_000)
    count = parser.parse_args().files
    for name in [name for name in os.environ if name.startswith("FRAMEGREP_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        films, library = Path(scratch, "films"), Path(scratch, "library")
        os.environ["FRAMEGREP_LIBRARY"] = str(library)
        for n in range(count):
            (folder := films / str(n // FILES_IN_FOLDER)).mkdir(parents=True, exist_ok=True)
            (folder / f"{n}.mp4").touch()
        print(f"| With {count:,} files | Seconds | CPU seconds |\n|---|---|---|")
        report("`index --no-wait`, all new", "index", films, "--no-wait", runs=1)
        mark_as_read(library)
        report("`index`, all unchanged (target: 2 s for 10,000)", "index", films)
        report("`search QUERY FOLDER`", "search", "ferry", films, status=1)
        report("`search QUERY`", "search", "ferry", status=1)
        for command in ("videos", "jobs", "doctor"):
            report(f"`{command}`", command)


if __name__ == "__main__":
    main()
