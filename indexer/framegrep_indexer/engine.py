"""The networks and plugins that a set of options calls for, loaded once in each process."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2

from framegrep_indexer import plugins
from framegrep_indexer.detect.stock import StockDetector
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.presets import EFFORTS
from framegrep_indexer.protocols import Detector, Reader
from framegrep_indexer.read.neural import NeuralReader
from framegrep_indexer.read.second import second_reader
from framegrep_indexer.track.letters import Comparer

_loading = threading.Lock()


@dataclass(frozen=True)
class Engine:
    probe: Detector
    stock: StockDetector | None  # checks the probe, unless the user chose a detector, or haste
    neural: NeuralReader  # tells the tracker whether a line has changed, whoever reads it in the end
    comparer: Comparer
    second: Reader | None

    @property
    def names(self) -> list[str]:
        parts = self.probe, self.stock, self.neural, self.comparer, self.second
        return [part.name for part in parts if part]


def load(options: ReadOptions) -> Engine:
    cv2.setNumThreads(1)  # our pictures are small, and OpenCV's own threads would spin while they wait
    with _loading:
        return _load(replace(options, region=None, start=0.0, end=None))


@lru_cache(maxsize=2)
def _load(options: ReadOptions) -> Engine:
    second = second_reader(options)
    checked = not options.detector and EFFORTS[options.preset].sweep_pixels
    with ThreadPoolExecutor(options.cores) as threads:
        neural = threads.submit(NeuralReader, options)  # the slowest first
        stock = threads.submit(StockDetector, options) if checked else None
        probe = threads.submit(plugins.load("detector", options.detector or "fcn"), options)
        comparer = threads.submit(Comparer, options.cores)
    return Engine(
        probe.result(), stock.result() if stock else None, neural.result(), comparer.result(), second
    )
