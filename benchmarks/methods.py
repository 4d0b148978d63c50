"""The classifier and binariser figures of docs/methods.md, on the labelled instants of a folder of clips.

Run it as `python -m benchmarks.methods CLIPS`. Figures are over all lines, so a busy clip counts for more.
"""

import argparse
import json
import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import get_args
from unittest import mock

from rapidfuzz.distance import Levenshtein

from framegrep_indexer import geometry, pipeline, video
from framegrep_indexer.classify import eigen
from framegrep_indexer.classify.kind import Evidence
from framegrep_indexer.options import Binariser, ReadOptions
from framegrep_indexer.protocols import Crop, Picture
from framegrep_indexer.read.tesseract import TesseractReader
from framegrep_search.records import Kind

Label = tuple[float, dict]  # a moment, and a line that shows then


def eigenvalue_rule(evidence: Evidence, crop: Picture, *pops: bool | None) -> float:
    return math.inf if eigen.says_scene(evidence.measures(crop, *pops)["eigenvalue_peak"]) else -math.inf


CLASSIFIERS = {"eigenvalue test": eigenvalue_rule, "default": Evidence.odds}


def labelled(folder: Path) -> Iterator[tuple[Path, list[Label]]]:
    for file in sorted(folder.glob("*.truth.json")):
        truth = json.loads(file.read_text("utf-8"))
        labels = [(i["t"] + 1e-3, line) for i in truth["instants"] for line in i["lines"]]
        yield folder / truth["video"], [(t, line) for t, line in labels if not line.get("ignore")]


def classified(clip: Path, labels: list[Label]) -> Counter:
    """Of the lines that a whole reading finds, how many get the right kind."""
    lines, counts = pipeline.read_span(clip, ReadOptions()).lines, Counter()
    for t, label in labels:
        shown = (line for line in lines if line.start <= t < line.end)
        if match := next((line for line in shown if geometry.iou(line.box_at(t), label["box"]) >= 0.5), None):
            counts.update({label["kind"]: 1, f"{label['kind']} right": match.kind == label["kind"]})
    return counts


def crops(clip: Path, labels: list[Label]) -> Iterator[tuple[str, Crop]]:
    """Each wording once, from its labelled box. Graphics come with frames from the next third of a second."""
    for text, (t, label) in {label["text"]: (t, label) for t, label in reversed(labels)}.items():
        with video.open_container(clip) as container:
            first, *later = video.Decoder(container, clip.name).frames(t, t + 1 / 3)
        quad = geometry.box_quad(*label["box"])
        picture = first.crop(quad)
        others = [geometry.straighten(frame.grey, quad, picture.shape[1::-1]) for frame in later[1::2]]
        yield text, Crop(picture, label["kind"], others if label["kind"] == "graphics" else ())


def read(lines: list[tuple[str, Crop]], binariser: Binariser | None) -> Counter:
    """How many letters and digits Tesseract gets right: their number less the edit distance."""
    readings = TesseractReader(ReadOptions(binariser=binariser)).read([crop for _, crop in lines])
    counts: Counter = Counter()
    for (text, crop), reading in zip(lines, readings, strict=True):
        want, got = ("".join(filter(str.isalnum, each.casefold())) for each in (text, reading.text))
        right = max(0, len(want) - Levenshtein.distance(want, got))
        counts.update({crop.kind: len(want), f"{crop.kind} right": right})
    return counts


def show(name: str, counts: Counter) -> None:
    kinds = [kind for kind in get_args(Kind) if counts[kind]]
    print(f"  {name:16}", *(f"{k} {counts[f'{k} right'] / counts[k]:6.1%} of {counts[k]:<5}" for k in kinds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    clips = list(labelled(parser.parse_args().clips))
    print("Characters read")
    lines = [line for clip in clips for line in crops(*clip)]
    for binariser in (*get_args(Binariser), None):
        show(binariser or "default", read(lines, binariser))
    print("Lines classified rightly")
    for name, rule in CLASSIFIERS.items():
        with mock.patch.object(Evidence, "odds", rule):
            show(name, sum((classified(*clip) for clip in clips), Counter()))


if __name__ == "__main__":
    main()
