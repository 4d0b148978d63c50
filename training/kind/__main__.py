"""python -m training.kind: renders clips, measures their lines, and writes the model that ships."""

import argparse
from collections import Counter

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier

from framegrep_indexer.classify.kind import CLEARLY_SCENE, WEIGHTS, Measures, scene_odds
from training.kind import clips

LEGIBLE = 35  # grey levels of contrast
COSTLY = ("card", "subtitle", "lower_third")  # the graphics that people most want to find and export
# Where physics says which way a measure points, the model may not learn otherwise from rendered video.
MEANS_SCENE = (
    "wander bend growth carried frame_carried slant tilt uneven_ink change_against_around "
    "change_against_frame from_corner"
)
MEANS_GRAPHICS = (
    "cuts pops stiller_cells length flat_frame light contrast purity outline busy_ground steepest sharpness "
    "sharper_than_frame brighter_than_frame eigenvalue_peak"
)

Example = tuple[str, Measures]  # the sort of line, and what was measured of it


def examples(seeds: range) -> list[Example]:
    found = []
    for seed in seeds:
        video, tracks = clips.render(seed)
        found += zip((track.name for track in tracks), clips.measure(video, tracks), strict=True)
    return [(name, measures) for name, measures in found if measures["contrast"] >= LEGIBLE]


def table(rows: list[Example], names: list[str]) -> NDArray:
    return np.array([[measures.get(name, np.nan) for name in names] for _, measures in rows])


def fit(rows: list[Example], names: list[str], seed: int) -> HistGradientBoostingClassifier:
    signs = [(name in MEANS_SCENE.split()) - (name in MEANS_GRAPHICS.split()) for name in names]
    # Each split sees few measures, so that the model leans on none that real video might not share.
    model = HistGradientBoostingClassifier(
        learning_rate=0.06,
        max_iter=300,
        max_depth=4,
        min_samples_leaf=30,
        l2_regularization=10,
        max_features=0.2,
        monotonic_cst=signs,
        early_stopping=False,
        random_state=seed,
    )
    weights = [3 if name.endswith(COSTLY) else 1 for name, _ in rows]
    return model.fit(table(rows, names), [name == "sign" for name, _ in rows], weights)


def export(model: HistGradientBoostingClassifier, names: list[str]) -> dict[str, NDArray]:
    """The nodes of all the trees, end to end, as `scene_odds` takes them."""
    trees = [tree.nodes for (tree,) in model._predictors]
    sizes = [len(tree) for tree in trees]
    nodes, roots = np.concatenate(trees), np.cumsum([0, *sizes[:-1]])
    children = {
        side: np.where(nodes["is_leaf"], np.arange(len(nodes)), nodes[side] + roots.repeat(sizes))
        for side in ("left", "right")
    }
    return children | {
        "names": np.array(names),
        "roots": roots,
        "depth": nodes["depth"].max(),
        "bias": model._baseline_prediction.squeeze(),
        "feature": nodes["feature_idx"],
        "threshold": nodes["num_threshold"],
        "missing_left": nodes["missing_go_to_left"].astype(bool),
        "value": nodes["value"],
    }


def report(trees: dict[str, NDArray], rows: list[Example]) -> None:
    totals = Counter(name for name, _ in rows)
    right = Counter(name for name, m in rows if (scene_odds(trees, m) > CLEARLY_SCENE) == (name == "sign"))
    for name, total in totals.most_common():
        print(f"{name:16} {right[name] / total:.3f} of {total} held-out lines")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--clips", type=int, default=2500)
    parser.add_argument("--output", default=WEIGHTS)
    args = parser.parse_args()
    seeds = range(args.seed * args.clips, (args.seed + 1) * args.clips)
    held_out, rows = examples(seeds[: args.clips // 10]), examples(seeds[args.clips // 10 :])
    names = sorted({name for _, measures in rows for name in measures})
    trees = export(fit(rows, names, args.seed), names)
    np.savez_compressed(args.output, **trees)
    report(trees, held_out)


if __name__ == "__main__":
    main()
