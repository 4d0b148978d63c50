"""How to read a video. Options are plain values, so that they can travel with a job."""

import os
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self, get_args

from framegrep_indexer import plugins
from framegrep_indexer.errors import BadOption

Preset = Literal["fast", "balanced", "thorough"]
Binariser = Literal["otsu", "niblack", "sauvola", "wavelet", "temporal"]


@dataclass(frozen=True, slots=True)
class ReadOptions:
    preset: Preset = "balanced"
    detector: str | None = None  # None: our network probes and the stock detector locates
    reader: str = "neural"
    binariser: Binariser | None = None  # None: chosen by the line's kind
    lang: tuple[str, ...] = ("en", "zh")
    region: tuple[float, float, float, float] | None = None  # x0, y0, x1, y1: pixels, or fractions if all ≤ 1
    start: float = 0.0
    end: float | None = None
    models: str | None = None  # a folder with the user's own det.onnx and rec.onnx
    threads: int | None = None  # None: every core

    def __post_init__(self) -> None:
        _check_choice("preset", self.preset, get_args(Preset))
        plugins.check("reader", self.reader)
        if self.detector:
            plugins.check("detector", self.detector)
        if self.binariser:
            _check_choice("binariser", self.binariser, get_args(Binariser))
        if self.region and not (
            0 <= self.region[0] < self.region[2] and 0 <= self.region[1] < self.region[3]
        ):
            raise BadOption("a region is x0,y0,x1,y1, with x0 < x1 and y0 < y1")
        if not self.start >= 0 or (self.end is not None and not self.end > self.start):
            raise BadOption("the stretch to read must start at 0 or later and end after it starts")
        if self.threads is not None and self.threads < 1:
            raise BadOption("threads must be at least 1")

    @property
    def cores(self) -> int:
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.threads or usable or 1

    def to_dict(self) -> dict[str, Any]:
        """The options that decide the transcript, as JSON has them. Threads decide only the speed."""
        fields = asdict(self).items()
        return {k: list(v) if isinstance(v, tuple) else v for k, v in fields if k != "threads"}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in data.items()}
        return cls(**fields)


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise BadOption(f"no {name} is called {value!r}; choose from {', '.join(choices)}")
