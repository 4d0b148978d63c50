"""Rewrites the trained ONNX graph into one that OpenVINO runs sooner: plain convolutions only, in int8."""

from collections.abc import Iterable
from itertools import product

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array

from framegrep_indexer.inference import openvino

WEIGHT_LIMIT = 63  # with a full 8 bits, sums overflow on processors that lack VNNI


def quantise(model: onnx.ModelProto, pictures: Iterable[NDArray]) -> onnx.ModelProto:
    """Changes the model in place. `pictures` show the range of each layer's values."""
    graph = model.graph
    constants = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    replace(graph, [new for node in graph.node for new in without_transposing(node, constants)], constants)
    # Sums too are taken in int8, or each would need its terms turned back to floats.
    inputs = {"Conv": 1, "DepthToSpace": 1, "Add": 2}
    names = {name for node in graph.node for name in node.input[: inputs.get(node.op_type, 0)]}
    ranges, nodes = calibrate(model, sorted(names), pictures), []
    for node in graph.node:
        if node.op_type == "Conv":
            nodes.append(rounded_weights(node.input[1], constants))
        nodes.append(node)
        if (name := node.output[0]) in ranges:
            node.output[0] += ".exact"
            nodes += rounded_values(name, *ranges[name], constants)
    replace(graph, nodes, constants)
    return model


def replace(graph: onnx.GraphProto, nodes: list[onnx.NodeProto], constants: dict[str, NDArray]) -> None:
    tensors = [from_array(np.asarray(array), name) for name, array in constants.items()]
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors))


def without_transposing(node: onnx.NodeProto, constants: dict[str, NDArray]) -> list[onnx.NodeProto]:
    """A 4×4 doubling equals a 3×3 convolution that gives each cell's four new ones as channels."""
    if node.op_type != "ConvTranspose":
        return [node]
    name, cells = node.input[1], node.output[0] + ".cells"
    flipped = np.pad(constants[name].swapaxes(0, 1)[..., ::-1, ::-1], [(0, 0), (0, 0), (1, 1), (1, 1)])
    constants[name] = np.vstack([flipped[..., y::2, x::2] for y, x in product((1, 0), repeat=2)])
    return [
        make_node("Conv", node.input, [cells], pads=[1] * 4),
        make_node("DepthToSpace", [cells], node.output, blocksize=2),
    ]


def calibrate(model: onnx.ModelProto, names: list[str], pictures: Iterable[NDArray]) -> dict[str, NDArray]:
    """Each layer's least and greatest value, in all but the most extreme pictures."""
    core = openvino().Core()
    network = core.read_model(model.SerializeToString())
    network.add_outputs(names)
    run = core.compile_model(network, "CPU", {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1})
    answers = (run(picture[None, None]) for picture in pictures)
    seen = [[(-answer[name].min(), answer[name].max()) for name in names] for answer in answers]
    return dict(zip(names, np.percentile(seen, 75, axis=0) * [-1, 1], strict=True))


def rounded_weights(name: str, constants: dict[str, NDArray]) -> onnx.NodeProto:
    weights = constants.pop(name)
    scale = np.abs(weights).max((1, 2, 3)).clip(1e-9) / WEIGHT_LIMIT
    constants[f"{name}.int8"] = np.rint(weights / scale[:, None, None, None]).astype(np.int8)
    constants[f"{name}.scale"] = scale
    return make_node("DequantizeLinear", [f"{name}.int8", f"{name}.scale"], [name], axis=0)


def rounded_values(name: str, low: float, high: float, constants: dict[str, NDArray]) -> list[onnx.NodeProto]:
    kind = np.int8 if low < 0 else np.uint8
    grid = {f"{name}.scale": np.float32(max(-low, high) / np.iinfo(kind).max), f"{name}.zero": kind(0)}
    constants.update(grid)
    return [
        make_node("QuantizeLinear", [f"{name}.exact", *grid], [f"{name}.int8"]),
        make_node("DequantizeLinear", [f"{name}.int8", *grid], [name]),
    ]
