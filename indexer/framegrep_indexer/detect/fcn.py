"""Our own caption detector: a small fully convolutional network, cheap enough to run many times a second.

The network marks the core of each line on a grid of cells. The shipped one also gives each cell's distances
to the edges of its line; for one that does not, as in the paper, the cores are grown by a fixed share.
"""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import geometry
from framegrep_indexer.inference import Network
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.protocols import Picture, Quad

WEIGHTS = Path(__file__).with_name("fcn.onnx")
PIXELS = 360_000  # `detect` reduces larger pictures to this
STRIDE = 4  # pixels to a cell
MULTIPLE = 32  # of which the network's input sides must be
SHRINK = 0.3  # a core is its box less this share of the shorter side, all round
GROWTH = SHRINK / (1 - 2 * SHRINK)  # 0.75, which undoes that
PAPER_THRESHOLD = 0.7
THRESHOLD = 0.3  # for a cell
LEAST_SCORE = 0.68  # for the mean of a core's cells
LEVEL = 0.2  # a line whose ends differ by less than this share of its height is level
COLUMN = 1.5  # a column is more than this many times as tall as it is wide
GAP = 1.0  # pieces of a row that are closer than this many heights are one line

Array = NDArray[Any]


class Found(NamedTuple):
    quad: Quad
    score: float  # 0 to 1


class FcnDetector:
    name = "fcn-1"

    def __init__(self, options: ReadOptions, weights: Path = WEIGHTS) -> None:
        self._network = Network(weights, options.cores)

    def detect(self, picture: Picture, neighbours: Iterable[Picture] = ()) -> list[Quad]:
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if picture.ndim == 3 else picture
        whole, zoom = grey.shape[::-1], min(1, (PIXELS / grey.size) ** 0.5)
        size = math.ceil(whole[0] * zoom), math.ceil(whole[1] * zoom)
        scale = np.divide(whole, size, dtype=np.float32)
        return [line.quad * scale for line in self.find(geometry.resize(grey, size))[0]]

    def find(self, grey: Picture) -> tuple[list[Found], Array]:
        """The lines in a grey picture, taken at the size it has, and each cell's log odds of lying in one.

        Level lines end at the picture's borders.
        """
        height, width = grey.shape
        padded = cv2.copyMakeBorder(grey, 0, -height % MULTIPLE, 0, -width % MULTIPLE, cv2.BORDER_REPLICATE)
        maps = self._network(padded[None, None])[0, :, : -(-height // STRIDE), : -(-width // STRIDE)]
        if maps[0].max() < logit(THRESHOLD):
            return [], maps[0]
        pieces = measure_boundaries(maps) if len(maps) > 1 else expand_boundaries(maps[0])
        limits = np.array([width, height], np.float32)
        level = [Found(quad.clip(0, limits), score) for quad, score in pieces if is_level(quad)]
        return construct_lines(level) + [piece for piece in pieces if not is_level(piece.quad)], maps[0]


def logit(share: float) -> float:
    return math.log(share / (1 - share))


class Cores:
    """The connected regions of cells that score above a threshold. Works on all regions at once."""

    def __init__(self, logits: Array, threshold: float) -> None:
        marked = logits > logit(threshold)
        count, labels = cv2.connectedComponents(marked.view(np.uint8), connectivity=4)
        self.count = count - 1
        self.rows, self.columns = np.divmod(np.flatnonzero(marked), marked.shape[1])
        self.owner: Array = labels[self.rows, self.columns] - 1
        self.weight = 1 / (1 + np.exp(-logits[self.rows, self.columns]))
        self.scores = self.mean(self.weight)

    def mean(self, values: Array, among: Array | bool = True) -> Array:
        """From a value for each cell to one for each region."""
        weight = self.weight * among
        return np.bincount(self.owner, values * weight) / np.bincount(self.owner, weight)

    def most(self, values: Array) -> Array:
        most = np.full(self.count, -np.inf)
        np.maximum.at(most, self.owner, values)
        return most

    @property
    def rects(self) -> tuple[Array, ...]:
        """The regions' x, y, width and height, in pixels."""
        places = self.columns * float(STRIDE), self.rows * float(STRIDE)
        x, y = (-self.most(-place) for place in places)
        return x, y, self.most(places[0]) + STRIDE - x, self.most(places[1]) + STRIDE - y


def expand_boundaries(logits: Array) -> list[Found]:
    """The paper's boxes: each core's own, grown on every side."""
    cores = Cores(logits, PAPER_THRESHOLD)
    x, y, width, height = cores.rects
    growth = GROWTH * np.minimum(width, height)
    quads = corners(x - growth, y - growth, x + width + growth, y + height + growth)
    return [Found(quad, float(score)) for quad, score in zip(quads, cores.scores, strict=True)]


def measure_boundaries(maps: Array) -> list[Found]:
    """A rectangle for each core, with each side where the cells nearest to it say that it is."""
    cores = without_bridges(Cores(maps[0], THRESHOLD), maps)
    x, y = (cores.columns + 0.5) * STRIDE, (cores.rows + 0.5) * STRIDE
    distances = np.exp(maps[1:, cores.rows, cores.columns])  # to the top, bottom, left and right
    angle, thickness = slant(cores, x, y, distances)
    cos, sin = np.cos(angle), np.sin(angle)
    u, v = x * cos[cores.owner] + y * sin[cores.owner], y * cos[cores.owner] - x * sin[cores.owner]
    top, bottom, left, right = (
        cores.mean(outward + distance, outward >= (cores.most(outward) - thickness / 2)[cores.owner])
        for outward, distance in zip((-v, v, -u, u), distances, strict=True)
    )
    turns = np.stack([cos, sin, -sin, cos], 1, dtype=np.float32).reshape(-1, 2, 2)
    quads = corners(-left, -top, right, bottom) @ turns
    return [
        Found(q, float(score)) for q, score in zip(quads, cores.scores, strict=True) if score >= LEAST_SCORE
    ]


def without_bridges(cores: Cores, maps: Array) -> Cores:
    """Columns of Chinese can be read across too, and the cells that do so would tie them together."""
    top, bottom, left, right = np.exp(maps[1:, cores.rows, cores.columns])
    flatness = (left + right) / (top + bottom)
    bridges = (cores.mean(flatness < 1 / COLUMN) > 0.4)[cores.owner] & (flatness > 1)
    if not bridges.any():
        return cores
    logits = maps[0].copy()
    logits[cores.rows[bridges], cores.columns[bridges]] = -np.inf
    return Cores(logits, THRESHOLD)


def slant(cores: Cores, x: Array, y: Array, distances: Array) -> tuple[Array, Array]:
    """Each row's or column's angle, by a straight fit to its middle, and its thickness."""
    top, bottom, left, right = distances
    *_, width, height = cores.rects
    column = height > width
    along, middle, across = np.where(
        column[cores.owner],
        (y, (left - right) / 2 - x, left + right),
        (x, y + (bottom - top) / 2, top + bottom),
    )
    along = along - cores.mean(along)[cores.owner]
    variance, thickness = cores.mean(along**2), cores.mean(across)
    slope, length = cores.mean(along * middle) / (variance + 1e-6), np.sqrt(12 * variance)
    slanted = (np.abs(slope) * length > LEVEL * thickness) & (length > thickness)
    return np.arctan(slope) * slanted, thickness


def corners(x0: Array, y0: Array, x1: Array, y1: Array) -> Array:
    """A quad for each box."""
    return np.array([[x0, x1, x1, x0], [y0, y0, y1, y1]], np.float32).T


def is_level(quad: Quad) -> bool:
    return bool(quad[0, 1] == quad[1, 1])


class Piece(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float
    score: float

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def middle(self) -> float:
        return (self.y0 + self.y1) / 2

    @property
    def upright(self) -> bool:
        return self.height > COLUMN * (self.x1 - self.x0)

    def leads_to(self, other: "Piece") -> bool:
        if self.upright and other.upright:  # two columns of Chinese
            return False
        lower, higher = sorted((self.height, other.height))
        shared = min(self.y1, other.y1) - max(self.y0, other.y0)
        return shared > 0.65 * higher and other.x0 - self.x1 < GAP * lower

    def joined(self, other: "Piece") -> "Piece":
        return Piece(self.x0, min(self.y0, other.y0), *map(max, self[2:], other[2:]))


def construct_lines(level: list[Found]) -> list[Found]:
    """Sort level boxes by y and split them into rows at large gaps; then do the same by x in each row."""
    pieces = [Piece._make([*quad[0].tolist(), *quad[2].tolist(), score]) for quad, score in level]
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if not rows or piece.middle - rows[-1][-1].middle > piece.height / 2:
            rows.append([])
        rows[-1].append(piece)
    return [Found(geometry.box_quad(*line[:4]), line.score) for row in rows for line in join_row(row)]


def join_row(row: list[Piece]) -> list[Piece]:
    """A row may hold several lines of text, one above the other, when something tall stands beside them."""
    lines: list[Piece] = []
    for piece in sorted(row):
        before = next((number for number, line in enumerate(lines) if line.leads_to(piece)), None)
        lines.append(piece if before is None else lines.pop(before).joined(piece))
    return lines
