"""How well a detector finds the lines on the labelled instants of a folder of clips.

A line is found by a box that overlaps it with an IoU of 0.5 or more. A clip with no NAME.truth.json beside it
is taken to hold no text, and is tried once a second.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2

from framegrep_indexer import plugins, video
from framegrep_indexer.geometry import Bounds, area, bounds, intersect, iou
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.protocols import Detector


def within(box: Bounds, zones: list[Bounds]) -> bool:
    return sum(area(intersect(box, zone)) for zone in zones) >= 0.4 * area(box)


def tally(boxes: list[Bounds], lines: list[dict]) -> Counter:
    """Boxes that lie on lines marked `ignore`, which are too small or blurred to read, count neither way."""
    counts, left = Counter(frames=1), list(boxes)
    for line in (line for line in lines if not line.get("ignore")):
        counts[line["kind"]] += 1
        best = max(left, key=lambda box: iou(box, line["box"]), default=None)
        if best and iou(best, line["box"]) >= 0.5:
            left.remove(best)
            counts[line["kind"] + " found"] += 1
    ignored = [line["box"] for line in lines if line.get("ignore")]
    counts["false"] = sum(not within(box, ignored) for box in left)
    return counts


def instants(clip: Path) -> list[dict]:
    truth = clip.with_suffix(".truth.json")
    if truth.exists():
        return json.loads(truth.read_text("utf-8"))["instants"]
    return [{"t": second + 0.5, "lines": []} for second in range(int(video.inspect(clip).duration))]


def measure(detector: Detector, clip: Path) -> Iterator[Counter]:
    for instant in instants(clip):
        picture = video.picture_at(clip, instant["t"])
        later = (video.picture_at(clip, instant["t"] + step / 25) for step in range(1, 20))
        neighbours = (cv2.cvtColor(other, cv2.COLOR_BGR2GRAY) for other in later)
        quads = detector.detect(picture, neighbours)
        yield tally([bounds(quad) for quad in quads], instant["lines"])


def figures(counts: Counter) -> dict[str, float | None]:
    found, true = counts["graphics found"] + counts["scene found"], counts["graphics"] + counts["scene"]
    shares = {
        "precision": (found, found + counts["false"]),
        "recall": (found, true),
        "F1": (2 * found, found + counts["false"] + true),
        "graphics": (counts["graphics found"], counts["graphics"]),
        "scene": (counts["scene found"], counts["scene"]),
        "false/frame": (counts["false"], counts["frames"]),
    }
    return {name: part / whole if whole else None for name, (part, whole) in shares.items()}


def show(name: str, counts: Counter) -> None:
    cells = ("-" if value is None else f"{value:.3f}" for value in figures(counts).values())
    print(f"{name:28}", *(f"{cell:>11}" for cell in cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--detector", default="fcn", choices=plugins.installed("detector").names)
    parser.add_argument("--weights", type=Path, help="another network for fcn, from training.detector")
    args = parser.parse_args()
    weights = [args.weights] if args.weights else []
    detector = plugins.load("detector", args.detector)(ReadOptions(threads=1), *weights)
    print(" " * 28, *(f"{name:>11}" for name in figures(Counter())))
    total: Counter = Counter()
    for clip in sorted(path for path in args.clips.iterdir() if path.suffix not in (".json", ".md")):
        counts = sum(measure(detector, clip), Counter())
        show(clip.stem, counts)
        total += counts
    show("all", total)


if __name__ == "__main__":
    main()
