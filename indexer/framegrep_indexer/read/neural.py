"""The stock recogniser (PP-OCRv6, a CTC network): the default reader, and the tracker's."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from framegrep_indexer import cores, geometry, models
from framegrep_indexer.inference import Network
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.protocols import Crop, Picture, Reading
from framegrep_indexer.read import foreign, int8
from framegrep_indexer.read.spelling import FOREIGN, Spelling

HEIGHT = 48
# Each new width costs the network about 30 ms to prepare for, so there are few.
WIDTHS = (64, 96, 136, 192, 256, 336, 432, 544, 688, 864, 1088, 1440, 1920)
NEARLY = 5.0  # by which a space's logit may fall short of the best
# Where such a space is believed: never so as to leave a lone letter that is no word.
SPACEABLE = re.compile(
    r"(?:(?<=[A-Za-z])[A-Za-z]|[aAI0-9,;!?&-])(?:[A-Za-z]{2}|[aAI&-]|(?<!,)[0-9])|[\u3400-\u9fff]{2}"
)
STEP = 8  # pixels along the line for each of the network's answers
CROWDED = 0.5  # characters for each step; with more, it drops narrow ones and is no less sure
ROOMY = 1.2  # times the steps that are needed, for the second try
LONGEST = 26  # heights; longer lines are read in pieces
OVERLAP = 4  # heights that neighbouring pieces share


class NeuralReader:
    def __init__(self, options: ReadOptions) -> None:
        path = models.model_path("rec", options.models)
        self.name = path.stem
        self._alphabet: list[str] = []
        self._stock = not options.models  # the ranges and the head for other scripts fit no other network
        self._network = Network(path, options.cores, self._adapt)
        self._cores = cores.shared(options.cores)

    def read(self, crops: Sequence[Crop]) -> list[Reading]:
        spellings = self.spell([crop.picture for crop in crops])
        return [Reading(s.text.replace(FOREIGN, "").strip(), s.confidence) for s in spellings]

    def spell(self, pictures: Sequence[Picture], careful: bool = False) -> list[Spelling]:
        """A careful reading stretches the line, which helps with narrow letters and spaces."""
        cuts = [_cut(picture) for picture in pictures]
        pieces = [picture[:, a:b] for picture, cut in zip(pictures, cuts, strict=True) for a, b in cut]
        spelt = iter(self._cores.map(lambda piece: self._spell_piece(piece, careful), pieces))
        return [
            foreign.with_gaps(_joined(list(islice(spelt, len(cut))), np.divide(cut, len(picture))), picture)
            for picture, cut in zip(pictures, cuts, strict=True)
        ]

    def _spell_piece(self, piece: Picture, careful: bool) -> Spelling:
        batch = fitted(piece, 1.15 if careful else 0.9)
        spelling = self._network(batch, self._spell)
        steps = batch.shape[2] / STEP
        if (needed := _steps_needed(spelling)) <= steps:
            return spelling
        roomy = _at_width(piece, ROOMY * needed * STEP)
        return max(self._network(roomy, self._spell), spelling, key=lambda s: s.merit)

    def _adapt(self, model: Any) -> Any:
        characters = model.get_rt_info(["framework", "character"]).astype(str).splitlines()
        self._alphabet = ["", *characters, " "]
        self._letters = np.array([ord(char.lower()[0]) if char else 0 for char in self._alphabet])
        # The softmax over 18,000 characters at every step would take a fifth of the time.
        logits = models.last(model, "Softmax")[0].input_value(0)
        if not self._stock:
            return models.for_pictures(model, logits)
        taps = foreign.taps(model)
        int8.quantise(model)
        return models.for_pictures(model, logits, *taps)

    def _spell(self, outputs: Any) -> Spelling:
        if not self._stock:
            return self._decode(outputs)
        odds = foreign.odds(foreign.shipped_head(), foreign.features(*outputs[1:]))
        return replace(foreign.marked(self._decode(outputs[0]), odds), imprint=outputs[-1][0].copy())

    def _decode(self, output: NDArray[Any]) -> Spelling:
        """Places are in shares of the width."""
        logits = output[0]
        best = logits.argmax(axis=1)
        rivals = _rivals(logits, best, self._letters)
        edges = np.flatnonzero(np.diff(best, prepend=-1, append=-1))
        runs = [(a, b) for a, b in pairwise(edges.tolist()) if best[a]]
        # A character is as sure as its best step, and as the blanks after it, where one may have been missed.
        ends = [a for a, _ in runs[1:]] + [len(best)] * bool(runs)
        scores = [1 - max([min(rivals[a:b]), *rivals[b:end]]) for (a, b), end in zip(runs, ends, strict=True)]
        text = "".join(self._alphabet[best[a]][0] for a, _ in runs)
        spelling = Spelling(text, np.array(scores), np.array([(a + b) / 2 / len(best) for a, b in runs]))
        spacious = logits[:, -1] > logits[np.arange(len(best)), best] - NEARLY
        return _spaced(spelling, [spacious[a:b].any() for (_, a), (b, _) in pairwise(runs)])


def _rivals(logits: NDArray[Any], best: NDArray[Any], letters: NDArray[Any]) -> list[float]:
    """At each step, the probability of anything else that would change the letters, case aside."""
    top = logits[np.arange(len(best)), best]
    steps, classes = np.divmod(np.flatnonzero(logits > (top - 8)[:, None]), logits.shape[1])
    odds = np.exp(logits[steps, classes] - top[steps])
    around = np.r_[0, best, 0]
    spilt = (best[steps] == 0) & ((classes == around[steps]) | (classes == around[steps + 2]))
    harmless = (letters[classes] == letters[best[steps]]) | spilt | (classes == logits.shape[1] - 1)
    return (np.bincount(steps, odds * ~harmless) / np.bincount(steps, odds)).tolist()


def _spaced(spelling: Spelling, nearly: list[bool]) -> Spelling:
    """With the spaces that the network nearly saw. It drops them in small print and in Chinese."""
    for n in reversed(range(len(nearly))):
        if nearly[n] and SPACEABLE.match(spelling.text, n):
            space = Spelling(" ", np.ones(1), spelling.places[n : n + 2].mean(keepdims=True))
            spelling = spelling[: n + 1] + space + spelling[n + 1 :]
    return spelling


def fitted(picture: Picture, stretch: float) -> NDArray[Any]:
    return _at_width(picture, stretch * picture.shape[1] * HEIGHT / picture.shape[0])


def _at_width(picture: Picture, least: float) -> NDArray[Any]:
    width = next((width for width in WIDTHS if width >= least), WIDTHS[-1])
    return geometry.resize(picture, (width, HEIGHT))[None]


def _steps_needed(spelling: Spelling) -> float:
    """For the whole picture, if the reading is good enough to tell."""
    if len(spelling.text) < 8 or spelling.foreign or spelling.confidence < 0.85:
        return 0
    return (len(spelling.text) - 1) / CROWDED / float(np.ptp(spelling.places))


def _cut(picture: Picture) -> list[tuple[int, int]]:
    """The columns at which each piece starts and ends."""
    height, width = picture.shape[:2]
    overlap = OVERLAP * height
    count = max(1, math.ceil((width - overlap) / (LONGEST * height - overlap)))
    step = (width - overlap) / count
    return [(round(n * step), round((n + 1) * step + overlap)) for n in range(count)]


def _joined(pieces: list[Spelling], extents: NDArray[Any]) -> Spelling:
    placed = [replace(p, places=a + p.places * (b - a)) for p, (a, b) in zip(pieces, extents, strict=True)]
    whole = placed[0]
    for piece, (start, _) in zip(placed[1:], extents[1:], strict=True):
        seam = _seam(whole, start + OVERLAP / 2)
        whole = whole[: whole.places.searchsorted(seam)] + piece[piece.places.searchsorted(seam) :]
    imprints = [piece.imprint for piece in pieces if piece.imprint is not None]
    return replace(whole.strip(), imprint=np.vstack(imprints) if FOREIGN in whole.text else None)


def _seam(spelling: Spelling, near: float) -> float:
    """A place as far from any character as can be, so that two readings agree on which side each is."""
    candidates = near + np.linspace(-1, 1, 41)
    clearance = np.abs(candidates[:, None] - spelling.places).min(axis=1, initial=OVERLAP)
    return float(candidates[clearance.argmax()])
