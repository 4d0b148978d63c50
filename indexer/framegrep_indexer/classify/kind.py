"""Was a line laid over the picture, or in front of the camera? training/kind/ makes the model."""

from functools import cache
from pathlib import Path
from statistics import median_low
from typing import Any

import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import geometry
from framegrep_indexer.classify.looks import extremes, looks
from framegrep_indexer.classify.motion import LINE, Change, Glimpse
from framegrep_indexer.classify.temporal import still_mask
from framegrep_indexer.protocols import Picture, Quad
from framegrep_search.records import Kind

WEIGHTS = Path(__file__).with_name("kind.npz")
LOOK_AT = (0, 1, 3, 7, 14, 40)  # the calls at which pixels are read, so that a long track costs no more
CLEARLY_SCENE = 0.3  # log odds. A subtitle taken for a sign is lost, so doubt goes to graphics
CLEARLY_GRAPHICS = -1.2  # between the two, the lines around it may decide
AVERAGED = ("carried", "frame_carried", "in_line", "around", "in_frame")

Measures = dict[str, float]


class Evidence:
    """What one track has shown so far."""

    def __init__(self) -> None:
        self._calls = self._cuts = 0
        self._changes: list[Change] = []

    def add(self, t: float, grey: Picture, quad: Quad, cut: bool = False) -> None:
        """Note where the line is, about five times a second. `cut`: the shot changed since the last call."""
        if self._calls == 0:
            self._first = self._last = Glimpse(grey, quad)
            self._setting = _setting(self._first, quad)
        elif self._calls in LOOK_AT:
            self._changes.append(self._last.change_to(grey, quad))
            self._last = Glimpse(grey, quad)
        self._cuts += cut and self._calls > 0
        self._calls += 1

    def odds(self, crop: Picture, popped_in: bool | None, popped_out: bool | None) -> float:
        """Log odds of scene text. Popped: it came or went within one frame while the picture stayed."""
        return scene_odds(shipped_trees(), self.measures(crop, popped_in, popped_out))

    def measures(self, crop: Picture, popped_in: bool | None, popped_out: bool | None) -> Measures:
        measures = self._setting | looks(crop) | self._place() | self._movement()
        return measures | {
            "sharper_than_frame": measures["steepest"] / (measures["frame_edges"] + 8),
            "brighter_than_frame": measures["light"] - measures["frame_light"],
            "cuts": self._cuts,
            "pops": bool(popped_in) + bool(popped_out),
            "eased_in": popped_in is False,
        }

    def _place(self) -> Measures:
        """Overlays keep to the middle, the bottom and the corners; a sign only passes through them."""
        x0, y0, x1, y1 = np.transpose([self._first.place, self._last.place])
        return {
            "off_centre": abs(x0 + x1 - 1).max(),
            "depth": (y0 + y1).min() / 2,
            "from_corner": max(np.minimum(x0, 1 - x1).max(), np.minimum(y0, 1 - y1).max()),
        }

    def _movement(self) -> Measures:
        if not self._changes:
            return {}
        all_of = Change._make(zip(*self._changes, strict=True))._asdict()
        mean = {name: sum(all_of[name]) / len(self._changes) for name in AVERAGED}
        travel = np.abs(np.cumsum(all_of["shift"], axis=0)).max(axis=0)
        patch = self._first.patch
        still = still_mask(patch, (each for each in all_of["difference"] if each.shape == patch.shape))
        return {
            "travel": travel.max(),
            "wander": travel.min(),  # tickers, credits and scrolling pages keep to one axis
            "bend": travel.min() / (travel.max() + 1),
            "pace": median_low(max(abs(shift)) for shift in all_of["shift"]),
            "growth": abs(sum(all_of["growth"])),
            "fade": max(map(abs, all_of["fade"])),
            "carried": mean["carried"],
            "frame_carried": mean["frame_carried"],
            "stiller_cells": still[LINE].mean() - still.mean(),
            "life": max(all_of["life"]),
            "line_change": mean["in_line"],
            "frame_change": mean["in_frame"],
            "change_against_around": (mean["in_line"] + 0.1) / (mean["around"] + 0.1),
            "change_against_frame": (mean["in_line"] + 0.1) / (mean["in_frame"] + 0.1),
        }


def kind_of(odds: float) -> Kind:
    return "scene" if odds > CLEARLY_SCENE else "graphics"


def _setting(glimpse: Glimpse, quad: Quad) -> Measures:
    """The line's shape, and whether the frame looks drawn, as slides and title cards do."""
    return {
        "height": geometry.height(quad),
        "length": geometry.length(quad) / geometry.height(quad),
        "slant": geometry.slant(quad),
        "flat_frame": np.bincount(glimpse.grid.ravel()).max() / glimpse.grid.size,
        "frame_light": extremes(glimpse.grid)[1],
        "frame_edges": extremes(glimpse.grid_edges)[1],
    }


@cache
def shipped_trees() -> dict[str, NDArray[Any]]:
    return dict(np.load(WEIGHTS))


def scene_odds(trees: dict[str, NDArray[Any]], measures: Measures) -> float:
    """Walks all the boosted trees at once. A leaf is its own child; a line seen only once lacks measures."""
    values = np.array([measures.get(name, np.nan) for name in trees["names"]])[trees["feature"]]
    goes_left = np.where(np.isnan(values), trees["missing_left"], values <= trees["threshold"])
    children = np.where(goes_left, trees["left"], trees["right"])
    nodes = trees["roots"]
    for _ in range(trees["depth"]):
        nodes = children[nodes]
    return float(trees["value"][nodes].sum() + trees["bias"])
