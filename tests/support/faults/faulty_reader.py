"""A reader plugin that does what the text on screen says: wait, crash, hang, freeze or raise."""

import ctypes
import os
import signal
import time
from pathlib import Path

from framegrep_indexer.read.neural import NeuralReader


class FaultyReader:
    name = "faulty"

    def __init__(self, options):
        self.reader = NeuralReader(options)

    def read(self, crops):
        readings = self.reader.read(crops)
        folder = Path(os.environ["FAULTS"])
        for text, _ in readings:
            with (folder / "read").open("a") as log:
                log.write(f"{os.getpid()} {text}\n")
            while "Wait" in text and not (folder / "go").exists():
                time.sleep(0.02)
            if "Crash" in text:
                os.kill(os.getpid(), signal.SIGKILL)
            if "Hang" in text:
                time.sleep(3600)
            if "Freeze" in text:
                ctypes.PyDLL(None).sleep(3600)  # without letting other threads run
            if "Raise" in text:
                raise RuntimeError("the reader broke")
        return readings
