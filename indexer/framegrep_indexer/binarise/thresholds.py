"""Ways to tell ink from ground. Each takes a grey line whose ink is bright, and gives a mask of the ink."""

from typing import Any

import cv2
import numpy as np
import pywt
from numpy.typing import NDArray

from framegrep_indexer.protocols import Picture

Mask = NDArray[np.bool_]


def two_means(values: NDArray[Any]) -> Mask:
    """The upper cluster of k-means with k = 2; empty when all values are equal."""
    cut = values.mean()
    for _ in range(20):
        upper = values > cut
        if upper.all() or not upper.any():
            return np.zeros_like(upper)
        cut, last = (values[upper].mean() + values[~upper].mean()) / 2, cut
        if cut == last:
            break
    return upper


def otsu(line: Picture) -> Mask:
    return cv2.threshold(line, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1] > 0


def niblack(line: Picture) -> Mask:
    mean, spread = _local_statistics(line)
    return line > mean + 0.2 * spread + 1


def sauvola(line: Picture) -> Mask:
    """Sauvola's formula is for dark ink on paper."""
    page = 255 - line
    mean, spread = _local_statistics(page)
    return page < mean * (1 + 0.34 * (spread / 128 - 1))


def wavelet(line: Picture) -> Mask:
    """Wavelet-gradient fusion: each detail band gives way to the gradient of its direction where that is
    stronger, which sharpens the strokes. Then k-means separates them from the ground."""
    coarse, bands = pywt.dwt2(line.astype(np.float32), "haar")
    orders = ((0, 1), (1, 0), (1, 1))  # of the derivative in x and y, to match the bands
    gradients = [cv2.Sobel(coarse, -1, dx, dy, scale=(-1) ** (dx + dy) / 16) for dx, dy in orders]
    fused = [np.where(abs(g) > abs(band), g, band) for band, g in zip(bands, gradients, strict=True)]
    return two_means(pywt.idwt2((coarse, fused), "haar")[: line.shape[0], : line.shape[1]])


def _local_statistics(line: Picture) -> tuple[NDArray[Any], NDArray[Any]]:
    """Mean and standard deviation in a window as high as the line."""
    window = (line.shape[0] | 1,) * 2
    mean = cv2.boxFilter(line, cv2.CV_32F, window)
    return mean, np.sqrt(np.maximum(cv2.sqrBoxFilter(line, cv2.CV_32F, window) - mean**2, 0))
