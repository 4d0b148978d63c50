"""python -m training.ranges: measures what flows through the recogniser, so that it can run in int8."""

import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import models
from framegrep_indexer.inference import Network
from framegrep_indexer.read import int8
from framegrep_indexer.read.neural import fitted
from training.scripts.samples import sample

LINES = 400
COVERED = 95  # per cent of lines, for each channel


def extremes(values: NDArray) -> NDArray:
    """The least and the greatest in each channel. OpenVINO wants one range for all of a product's input."""
    rows = values.reshape(values.shape[1] if values.ndim == 4 else 1, -1)
    return np.stack([rows.min(axis=1), rows.max(axis=1)])


def grid(seen: NDArray, weights: NDArray) -> NDArray:
    """Each channel's lowest value and step. Inputs and weights share the loss from uneven channels."""
    low, high = np.percentile(seen[:, 0], 100 - COVERED, axis=0), np.percentile(seen[:, 1], COVERED, axis=0)
    span = np.maximum(high - low, 1e-3)
    step = np.sqrt(span / (np.abs(weights).reshape(-1, len(span)).max(axis=0) + 1e-6))
    step *= (span / step).max() / 255
    return np.float32([np.floor(low / step) * step, step])  # so that 0 stays exact


def main() -> None:
    layers = []

    def inputs_of_layers(model):
        layers.extend(int8.heavy_layers(model))
        return models.for_pictures(model, *(layer.input_value(0) for layer in layers))

    network = Network(models.model_path("rec", None), 1, inputs_of_layers)
    lines = [fitted(sample(seed)[0], 0.9) for seed in range(LINES)]
    seen = zip(*(network(line, lambda outputs: list(map(extremes, outputs))) for line in lines), strict=True)
    grids = [grid(np.array(each), int8.weights_of(layer)) for each, layer in zip(seen, layers, strict=True)]
    np.savez(int8.RANGES, *grids)


if __name__ == "__main__":
    main()
