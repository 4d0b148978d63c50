"""The paper's eigenvalue test: scene text has few crisp strokes, so most of its windows score low."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from framegrep_indexer.classify.symmetry import Candidates
from framegrep_indexer.protocols import Picture

BINS = 20
NEAR_ZERO = 0.02
MOST_WINDOWS = 200
# Least squares by search: every Gaussian worth trying, as unit vectors over the bins.
MEANS, WIDTHS = (grid.ravel() for grid in np.meshgrid(np.arange(-4, BINS, 0.5), np.geomspace(0.7, BINS, 12)))
GAUSSIANS = np.exp(-0.5 * ((np.arange(BINS) + 0.5 - MEANS[:, None]) / WIDTHS[:, None]) ** 2)
GAUSSIANS /= np.linalg.norm(GAUSSIANS, axis=1, keepdims=True)


def says_scene(peak: float) -> bool:
    """The paper's rule alone. The default classifier takes the peak as one measure among many."""
    return peak < BINS / 5


def eigenvalue_peak(grey: Picture, strokes: Candidates) -> float:
    """The mean, in bins, of a Gaussian fitted to the windows' largest eigenvalues; BINS if none fits."""
    width = min(int(np.bincount(strokes.widths, minlength=3)[2:].argmax()) + 2, *grey.shape)
    step = math.ceil(math.sqrt(grey.size / MOST_WINDOWS))
    windows = sliding_window_view(grey, (width, width))[::step, ::step].reshape(-1, width, width)
    centred = windows - windows.mean(axis=(1, 2), keepdims=True)
    largest = np.linalg.eigvalsh(centred.mT @ centred)[:, -1]
    scaled = largest[largest > NEAR_ZERO * largest.max()] / max(largest.max(), 1e-9)
    histogram = np.bincount(np.minimum(scaled * BINS, BINS - 1).astype(int), minlength=BINS)
    best = (GAUSSIANS @ histogram).argmax()
    return float(MEANS[best]) if histogram.any() and WIDTHS[best] < BINS - 1 else BINS
