import numpy as np
import pytest

from framegrep_indexer.classify.kind import scene_odds, shipped_trees
from training.kind import __main__ as training
from training.kind import clips


def test_exported_trees_give_the_odds_that_scikit_learn_does():
    values = np.random.default_rng(0).normal(size=(300, 2))
    rows = [
        ("sign" if a > b else "logo", {"wander": a, "light": b} if b < 1 else {"wander": a})
        for a, b in values
    ]
    names = ["light", "wander"]
    model = training.fit(rows, names, 0)
    trees = training.export(model, names)
    expected = model.decision_function(training.table(rows, names))
    assert [scene_odds(trees, measures) for _, measures in rows] == pytest.approx(expected)


def test_a_seed_gives_one_clip_with_the_measures_that_the_shipped_model_takes():
    (video, tracks), (again, _) = clips.render(3), clips.render(3)
    assert video == again
    assert set().union(*clips.measure(video, tracks)) == set(shipped_trees()["names"])
