"""How well and how fast framegrep reads video, as Markdown tables with each figure beside its target.

SHARED holds clips/burned, clips/real, clips/backgrounds and tools/. benchmarks/README.md describes the parts.
"""

import argparse
import os
import platform
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from runs import Bench, rendered

Table = Iterator[tuple]  # the heading, then the rows

PLOT = Path(__file__).parents[1] / "docs/images/presets.png"
STYLES = {"framegrep": ("#0b6bcb", (3, 6), "left"), "baseline": ("#777777", (0, -14), "right")}
GIBIBYTE = 1024
TARGETS = {
    "still": {"cue_f1": 0.98, "within_1_frame": 0.98},
    "moving": {"cue_f1": 0.95},
    "burned": {"role": 0.95, "verbatim": 0.95},
    "real": {
        "term_f1": 0.95,
        "graphics_recall": 0.90,
        "scene_recall": 0.93,
        "box_f1": 0.90,
        "graphics_kind": 0.96,
        "scene_kind": 0.92,
    },
}
NEVER_BELOW_BASELINE = ("term_f1", "graphics_recall")


def at_least(value: float | None, target: float) -> str:
    return f"≥ {target:.4g}: {'met' if value is not None and value >= target else '**missed**'}"


def at_most(value: float, target: float) -> str:
    return f"≤ {target:.4g}: {'met' if value <= target else '**missed**'}"


def share(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"


def race(ours: float, theirs: float, target: float) -> tuple:
    return f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}", at_least(theirs / ours, target)


def accuracy(bench: Bench) -> Table:
    """Accuracy"""
    yield "Clips", "Figure", "framegrep", "Baseline", "Target"
    for name, targets in TARGETS.items():
        clips = bench.real if name == "real" else bench.burned
        group = name if name in ("still", "moving") else "mean"
        ours, theirs = bench.score(bench.extract(clips), group), bench.score(bench.baseline(clips), group)
        for figure, target in targets.items():
            floor = max(target, theirs[figure] or 0) if figure in NEVER_BELOW_BASELINE else target
            yield name, figure, share(ours[figure]), share(theirs[figure]), at_least(ours[figure], floor)
    invented = bench.extract(bench.backgrounds).lines
    yield (
        "backgrounds",
        "invented lines",
        invented,
        bench.baseline(bench.backgrounds).lines,
        at_most(invented, 1),
    )


def speed(bench: Bench) -> Table:
    """Wall time of the whole process: the median of three turns each"""
    yield "Clips", "Decoding alone", "framegrep", "Baseline", "Times as fast", "Target", "In each turn"
    for name, clips in {"burned": bench.burned, "real": bench.real}.items():
        turns = []
        for _ in range(3):
            bench.forget(clips)
            turns.append([run(clips).seconds for run in (bench.decode, bench.extract, bench.baseline)])
        floor, ours, theirs = map(median, zip(*turns, strict=True))
        each = ", ".join(f"{b / a:.1f}" for _, a, b in turns)
        yield name, f"{floor:.2f} s", *race(ours, theirs, 6), each


def memory(bench: Bench) -> Table:
    """Peak memory"""
    yield "Clips", "MiB", "Target"
    full_hd = {clip.stem: (clip,) for clip in bench.burned if "1080p" in clip.stem}
    for name, clips in (full_hd | {"all burned": bench.burned, "all real": bench.real}).items():
        peak = bench.extract(clips).mebibytes
        yield name, round(peak), at_most(peak, GIBIBYTE)


def tesseract(bench: Bench) -> Table:
    """The two readers, on the still clips"""
    yield "Reader", "Time", "cue_f1", "term_f1", "Target"
    for reader in ("neural", "tesseract"):
        run = bench.extract(bench.still, "--reader", reader)
        score = bench.score(run, "still")
        target = at_least(score["term_f1"], 0.9) if reader == "tesseract" else ""
        yield reader, f"{run.seconds:.1f} s", share(score["cue_f1"]), share(score["term_f1"]), target


def worst(bench: Bench) -> Table:
    """Each clip alone, start-up aside, worst first"""
    yield "Clip", "framegrep", "Baseline", "Times as fast", "Target"
    laps = []
    for clips in bench.burned, bench.real, rendered("4k", "60-fps", "scrolling-screen", "shaky-signs"):
        laps += zip(clips, bench.extract_by_clip(clips), bench.baseline_by_clip(clips), strict=True)
    for clip, ours, theirs in sorted(laps, key=lambda lap: lap[2] / lap[1]):
        yield clip.stem, *race(ours, theirs, 2.5)


def idle(bench: Bench) -> Table:
    """Five minutes of 1080p in which little happens"""
    yield "Clip", "Lines", "framegrep", "Decoding alone", "Times as long", "Target"
    for clip in rendered("no-text", "still-slides"):
        run, floor = bench.extract((clip,)), bench.decode((clip,)).seconds
        ratio = run.seconds / floor
        yield (
            clip.stem,
            run.lines,
            f"{run.seconds:.1f} s",
            f"{floor:.1f} s",
            f"{ratio:.2f}",
            at_most(ratio, 2),
        )


def long(bench: Bench) -> Table:
    """Two hours of 1080p against twelve minutes"""
    yield "Figure", "Twelve minutes", "Two hours", "Ratio", "Target"
    short, full = (bench.extract((clip,)) for clip in rendered("twelve-minutes", "two-hours"))
    slower, larger = full.seconds / short.seconds, full.mebibytes / short.mebibytes
    yield "Lines", short.lines, full.lines, "", ""
    yield "Seconds", f"{short.seconds:.1f}", f"{full.seconds:.1f}", f"{slower:.2f}", at_most(slower, 11)
    targets = f"{at_most(larger, 1.15)}; {at_most(full.mebibytes, GIBIBYTE)}"
    yield "Peak MiB", round(short.mebibytes), round(full.mebibytes), f"{larger:.2f}", targets


def presets(bench: Bench) -> Table:
    """The presets, and the baseline at other rates"""
    yield (
        "Clips",
        "Setting",
        "Time",
        "Times the baseline at 5 fps",
        "term_f1",
        "cue_f1",
        "within_1_frame",
        "Target",
    )
    panels = {}
    for name, clips, group, plotted in (
        ("real", bench.real, "mean", "term_f1"),
        ("still", bench.still, "still", "cue_f1"),
    ):
        ours = {
            preset: bench.extract(clips, "--preset", preset) for preset in ("fast", "balanced", "thorough")
        }
        theirs = {f"{fps} fps": bench.baseline(clips, fps) for fps in (1, 2, 5, 10)}
        panel = panels[f"{name.capitalize()} clips", plotted] = {"framegrep": {}, "baseline": {}}
        for setting, run in (ours | theirs).items():
            score, pace = bench.score(run, group), theirs["5 fps"].seconds / run.seconds
            panel["framegrep" if setting in ours else "baseline"][setting] = pace, score[plotted] or 0
            figures = (share(score[figure]) for figure in ("term_f1", "cue_f1", "within_1_frame"))
            target = at_least(pace, 15) if setting == "fast" else ""
            yield name, setting, f"{run.seconds:.1f} s", f"{pace:.1f}", *figures, target
    plot(panels)


def plot(panels: dict[tuple[str, str], dict[str, dict[str, tuple[float, float]]]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure((9, 3.6), dpi=110, layout="constrained")
    for axes, ((title, measure), tools) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
        for tool, points in tools.items():
            colour, offset, side = STYLES[tool]
            axes.plot(*zip(*points.values(), strict=True), "o-", color=colour, label=tool)
            for setting, point in points.items():
                axes.annotate(setting, point, offset, textcoords="offset points", ha=side, color=colour)
        axes.set(title=title, xlabel="Speed, against the baseline at 5 fps", ylabel=measure)
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:g}×")
        axes.margins(0.2, 0.14)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT)


# The plot comes last: Matplotlib's memory would count towards any process started after it.
PARTS = {part.__name__: part for part in (speed, accuracy, memory, tesseract, worst, idle, long, presets)}
USUAL = ["speed", "accuracy", "memory"]


def hardware() -> str:
    about = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", about)
    cores, bf16 = len(os.sched_getaffinity(0)), "with" if "bf16" in about else "without"
    processor = model[1] if model else platform.machine()
    return f"{cores} cores of {processor}, {bf16} bf16; load {os.getloadavg()[0]:.1f} at the start."


def show(title: str, table: Table) -> None:
    heading, *rows = table
    print(f"\n### {title}\n")
    for row in heading, ["---"] * len(heading), *rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", metavar="SHARED", type=Path)
    listed = f"any of {', '.join(PARTS)}, or all (default: {' '.join(USUAL)})"
    parser.add_argument("parts", metavar="PART", nargs="*", default=USUAL, help=listed)
    args = parser.parse_args()
    if unknown := set(args.parts) - {*PARTS, "all"}:
        parser.error(f"no part is called {unknown.pop()}")
    if not (args.shared / "tools").is_dir() or not (args.shared / "clips").is_dir():
        parser.error(f"{args.shared} must hold clips/ and tools/")
    print(hardware())
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.shared, Path(scratch))
        bench.warm_up()
        for name, part in PARTS.items():
            if name in args.parts or "all" in args.parts:
                show(part.__doc__, part(bench))


if __name__ == "__main__":
    main()
