"""What one picture of a line says: overlays are crisp, flat, level, pure in colour and often outlined."""

import cv2
import numpy as np

from framegrep_indexer import geometry
from framegrep_indexer.classify.eigen import eigenvalue_peak
from framegrep_indexer.classify.symmetry import gradients, symmetric_edges
from framegrep_indexer.protocols import Picture

HEIGHT = 32
PIECES = 4


def looks(crop: Picture) -> dict[str, float]:
    """Measures of the middle of a colour crop, brought to one size."""
    spare = max(0, crop.shape[1] - 6 * len(crop)) // 2
    middle = crop[:, spare : crop.shape[1] - spare]
    width = max(2, round(middle.shape[1] * HEIGHT / len(middle) / PIECES)) * PIECES
    colour = geometry.resize(middle, (width, HEIGHT))
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    dark, light = extremes(grey)
    contrast = max(light - dark, 1)
    rim = np.sort(grey[[0, -1]], axis=None).astype(float)
    low, ground, high = rim[[len(rim) // 5, len(rim) // 2, len(rim) * 4 // 5]]
    ink = grey if light - ground > (ground - dark) / 2 else 255 - grey
    peaks = ink.reshape(HEIGHT, PIECES, -1).max(axis=(0, 2))
    steps = cv2.morphologyEx(
        cv2.cvtColor(middle, cv2.COLOR_BGR2GRAY), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)
    )
    steepest = extremes(steps)[1]
    return {
        "light": light,
        "dark": dark,
        "contrast": contrast,
        "purity": extremes(cv2.max(cv2.max(colour[..., 0], colour[..., 1]), colour[..., 2]))[1],
        "tint": float(np.ptp(cv2.mean(colour, (grey >= light).view(np.uint8))[:3])),
        "ground_tint": float(np.ptp(cv2.mean(colour, (grey <= dark).view(np.uint8))[:3])),
        "outline": min(light - ground, ground - dark),
        "busy_ground": high - low,
        "uneven_ink": float(np.ptp(peaks)) / contrast,
        "steepest": steepest,
        "sharpness": steepest / contrast,
        **_stroke_measures(cv2.convertScaleAbs(grey, alpha=255 / contrast, beta=-255 * dark / contrast)),
    }


def extremes(picture: Picture) -> tuple[float, float]:
    """The third and the 97th percentile."""
    counts = np.bincount(picture.ravel()).cumsum()
    low, high = np.searchsorted(counts, (0.03 * picture.size, 0.97 * picture.size))
    return float(low), float(high)


def _stroke_measures(grey: Picture) -> dict[str, float]:
    dx, dy = gradients(grey)
    level = dy * (abs(dy) > 3 * abs(dx))  # the edges that run along the line
    strokes = symmetric_edges(grey)
    return {
        "tilt": abs(float(np.vdot(dx, level) / (np.vdot(dy, level) + 1))),
        "foreshortening": cv2.norm(dy, cv2.NORM_L1) / (cv2.norm(dx, cv2.NORM_L1) + 1),
        "symmetry": strokes.share,
        "eigenvalue_peak": eigenvalue_peak(grey, strokes),
    }
