"""Runs ONNX networks on OpenVINO, one core for each call, with its telemetry off."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from framegrep_indexer.errors import BadOption

ONE_CORE = {"NUM_STREAMS": 1, "INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}

Shape = tuple[int, ...]

_importing = threading.Lock()
# OpenVINO sets the C locale while it uses its cache. Two threads doing so at once can leave it set.
_compiling = threading.Lock()


@cache
def openvino() -> Any:
    """OpenVINO reports home as it is imported. With its telemetry package hidden it takes a silent stub."""
    os.environ.setdefault("OPENVINO_TELEMETRY_OPTOUT", "1")
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    with _importing:
        hide = "openvino_telemetry" not in sys.modules
        if hide:
            sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
        try:
            import openvino
        finally:
            if hide:
                del sys.modules["openvino_telemetry"]
    return openvino


@cache
def _core() -> Any:
    """It keeps compiled networks on disk, if there is somewhere to keep them."""
    core = openvino().Core()
    with suppress(OSError):
        folder = user_cache_path("framegrep", appauthor=False) / "networks"
        folder.mkdir(parents=True, exist_ok=True)
        core.set_property({"CACHE_DIR": folder})
    return core


class Network:
    """A network that any thread may call. `adapt` may rewrite it before it is compiled.

    Each call at one time needs a compiled copy of its own, which is made when it is first needed.
    A network that is seldom busy may be `lean`, and have fewer.
    """

    def __init__(
        self, path: Path, threads: int, adapt: Callable[[Any], Any] = lambda model: model, lean: bool = False
    ) -> None:
        self._turns = threading.Semaphore((threads + 1) // 2 if lean else threads)
        self._choosing = threading.Lock()
        try:
            self._model = adapt(_core().read_model(path))
            self._idle: list[tuple[Shape, Any]] = [((), self._compile())]
        except (RuntimeError, IndexError) as error:
            raise BadOption(f"{path} is not a network of the kind that is needed there") from error

    def __call__(self, batch: NDArray[Any], finish: Callable[[Any], Any] = np.copy) -> Any:
        """`finish` gets the output, or a tuple if there are several, before its memory is used again."""
        with self._request(batch.shape) as request:
            return finish(self._run(request, batch))

    def _run(self, request: Any, batch: NDArray[Any]) -> Any:
        outputs = request.infer(batch, share_inputs=True, share_outputs=True).to_tuple()
        return outputs if len(outputs) > 1 else outputs[0]

    @contextmanager
    def _request(self, shape: Shape) -> Iterator[Any]:
        """Best is a copy that last saw this shape: changing it takes as long as reading a short word."""
        with self._turns:
            with self._choosing:
                self._idle.sort(key=lambda idle: idle[0] == shape)
                request = self._idle.pop()[1] if self._idle else None
            request = request or self._compile()
            try:
                yield request
            finally:
                with self._choosing:
                    self._idle.append((shape, request))

    def _compile(self) -> Any:
        with _compiling:
            return _core().compile_model(self._model, "CPU", ONE_CORE).create_infer_request()
