"""The large stock detector (PP-OCRv6, a DB network): slow, but it sees small text and signs."""

import math
from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import cores, geometry, models
from framegrep_indexer.detect.fcn import Found, construct_lines, is_level
from framegrep_indexer.inference import Network, openvino
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.protocols import Picture, Quad

PIXELS = 520_000  # `detect` reduces larger pictures to this
MULTIPLE = 32  # of which the network's input sides must be
THRESHOLD = math.log(0.3 / 0.7)  # for a pixel's logit
LEAST_SCORE = 0.5  # for the mean of a core's pixels
GROWTH = 1.5  # of a core, times its area over its perimeter
LEVEL = 0.25  # a line whose ends differ by less than this share of its height is level


class StockDetector:
    def __init__(self, options: ReadOptions) -> None:
        path = models.model_path("det", options.models)
        self.name = path.stem
        adapt = _as_it_is if options.models else _with_quick_head
        self._network = Network(path, options.cores, adapt, lean=True)
        self._cores = cores.shared(options.cores)

    def detect(self, picture: Picture, neighbours: Iterable[Picture] = ()) -> list[Quad]:
        whole = picture.shape[1], picture.shape[0]
        size = input_size(whole, PIXELS)
        scale = np.divide(whole, size, dtype=np.float32)
        return [line.quad * scale for line in self.find([geometry.resize(picture, size)])[0]]

    def find(self, pictures: list[Picture]) -> list[list[Found]]:
        """The lines in each picture, whose sides must be multiples of 32."""
        return self._cores.map(lambda picture: self._network(picture[None], _lines), pictures)


def input_size(size: geometry.Size, pixels: int) -> geometry.Size:
    scale = min(1.5, math.sqrt(pixels / (size[0] * size[1])))
    width, height = (max(1, round(side * scale / MULTIPLE)) * MULTIPLE for side in size)
    return width, height


def _as_it_is(model: Any) -> Any:
    return models.for_pictures(model, models.last(model, "Sigmoid")[0].input_value(0))


def _with_quick_head(model: Any) -> Any:
    """The same logits, a quarter sooner.

    The head doubles the size twice by 2×2 transposed convolutions, which OpenVINO runs slowly. They equal
    1×1 convolutions that give the 16 pixels of each cell as channels.
    """
    ops = openvino().opset13
    first, second = models.last(model, "ConvolutionBackpropData", 2)
    (weights, bias), (last_weights, last_bias) = _weights(first), _weights(second)
    spread = weights.transpose(2, 3, 1, 0).reshape(-1, len(weights))
    gather = np.einsum("cyx,ai,bj->aybxijc", last_weights[:, 0], *[np.eye(2, dtype=np.float32)] * 2)

    def mix(x: Any, matrix: NDArray[Any], offsets: NDArray[Any]) -> Any:
        mixed = ops.convolution(
            x, np.ascontiguousarray(matrix[..., None, None]), [1, 1], [0, 0], [0, 0], [1, 1]
        )
        return ops.add(mixed, np.resize(offsets, (1, len(matrix), 1, 1)))

    hidden = ops.relu(mix(first.input_value(0), spread, bias))
    logits = mix(hidden, gather.reshape(16, -1), last_bias)
    return models.for_pictures(model, logits.output(0))


def _weights(convolution: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    after = convolution
    while after.get_type_name() != "Add":
        after = next(iter(after.output(0).get_target_inputs())).get_node()
    return convolution.input_value(1).get_node().get_data(), after.input_value(1).get_node().get_data()


def _lines(output: NDArray[Any]) -> list[Found]:
    if output.max() < 0:
        return []
    _, channels, rows, columns = output.shape
    side = math.isqrt(channels)
    logits = output.reshape(side, side, rows, columns).transpose(2, 0, 3, 1).reshape(rows * side, -1)
    marked = (logits > THRESHOLD).view(np.uint8)
    pieces = []
    for contour in cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        inside = logits[y : y + height, x : x + width]
        score = float((1 / (1 + np.exp(-inside[inside > THRESHOLD]))).mean())
        if min(width, height) >= 3 and score >= LEAST_SCORE:
            pieces.append(Found(_grown(contour), score))
    level = [piece for piece in pieces if is_level(piece.quad)]
    return construct_lines(level) + [piece for piece in pieces if not is_level(piece.quad)]


def _grown(contour: NDArray[Any]) -> Quad:
    (x, y), (width, height), angle = cv2.minAreaRect(contour)
    turns = round(angle / 90)
    angle = math.radians(angle - 90 * turns)
    width, height = (height + 2, width + 2) if turns % 2 else (width + 2, height + 2)
    growth = GROWTH * width * height / (width + height)
    short, long = sorted((width, height))
    if abs(math.tan(angle)) * long < LEVEL * (short + growth) or long < 1.5 * short:
        angle = 0.0
    half_width, half_height = (width + growth) / 2, (height + growth) / 2
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]], np.float32)
    upright = geometry.box_quad(-half_width, -half_height, half_width, half_height)
    return upright @ turn + np.array([x + 0.5, y + 0.5], np.float32)
