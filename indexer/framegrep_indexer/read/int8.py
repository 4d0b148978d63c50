"""Rewrites the stock recogniser to multiply bytes instead of floats. training/ranges.py measures for it."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import models
from framegrep_indexer.inference import openvino

RANGES = Path(__file__).with_name("ranges.npz")
WIDE = 96  # channels; a narrower layer gains too little


def heavy_layers(model: Any) -> list[Any]:
    """The backbone's wide 1×1 convolutions, and the product that scores every character."""
    convolutions = [op for op in model.get_ordered_ops() if op.get_type_name() == "Convolution"]
    backbone = [op for op in convolutions if op.get_output_partial_shape(0)[2] != 1]  # more than one row
    wide = [op for op in backbone if min(weights_of(op).shape) >= WIDE]
    return wide + models.last(model, "MatMul")


def weights_of(layer: Any) -> NDArray[Any]:
    """A row for each output, and a column for each input."""
    weights = layer.input_value(1).get_node().get_data()
    return weights.T if weights.ndim == 2 else weights[..., 0, 0]


def quantise(model: Any) -> None:
    with np.load(RANGES) as ranges:
        for layer, (low, step) in zip(heavy_layers(model), ranges.values(), strict=True):
            _quantise(layer, low, step)


def _quantise(layer: Any, low: NDArray[Any], step: NDArray[Any]) -> None:
    """Each input channel becomes `low + step * byte`. The weights take in the steps, and a sum the lows."""
    ops, is_product = openvino().opset13, layer.get_type_name() == "MatMul"
    channels = (1, 1, -1) if is_product else (1, -1, 1, 1)
    weights = weights_of(layer) * step
    scale = np.abs(weights).max(axis=1, keepdims=True).clip(1e-12) / 127
    rounded = np.rint(weights / scale)
    offset = (rounded * (low / step)).sum(axis=1) * scale[:, 0]
    rounded, scale = (part.T if is_product else part[..., None, None] for part in (rounded, scale))

    ends = low.reshape(channels), (low + 255 * step).reshape(channels), np.float32(0), np.float32(255)
    factors = ops.multiply(ops.convert(ops.constant(rounded.astype(np.int8, order="C")), "f32"), scale)
    layer.set_arguments([ops.fake_quantize(layer.input_value(0), *ends, 256).output(0), factors.output(0)])
    (user,) = layer.output(0).get_target_inputs()
    user.replace_source_output(ops.add(layer, offset.reshape(channels)).output(0))
