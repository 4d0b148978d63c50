"""Runs ONNX networks on OpenVINO, one core for each call, with its telemetry off."""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from framegrep_indexer.errors import BadOption

_importing = threading.Lock()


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
def _threads(cores: int) -> ThreadPoolExecutor:
    """All networks share these, so that together they never take more than the cores given."""
    return ThreadPoolExecutor(cores, "framegrep-network")


class Network:
    """A network that any thread may call. It compiles in the background; `adapt` may rewrite it first.

    Each call at one time needs working memory of its own, so a network that is seldom busy may be `lean`.
    """

    def __init__(
        self, path: Path, cores: int, adapt: Callable[[Any], Any] = lambda model: model, lean: bool = False
    ) -> None:
        self._threads = _threads(cores)
        self._local = threading.local()
        streams = (cores + 1) // 2 if lean else cores
        self._compiled: Future[Any] = self._threads.submit(self._compile, path, streams, adapt)

    def __call__(self, batch: NDArray[Any]) -> NDArray[Any]:
        return self.map([batch])[0]

    def map(
        self, batches: Iterable[NDArray[Any]], finish: Callable[[Any], Any] = lambda x: x.copy()
    ) -> list[Any]:
        """Runs the batches side by side. `finish` sees each output before its memory is used again."""
        self._compiled.result()
        return list(self._threads.map(lambda batch: finish(self._run(batch)), batches))

    @staticmethod
    def _compile(path: Path, streams: int, adapt: Callable[[Any], Any]) -> Any:
        core = openvino().Core()
        settings = {"NUM_STREAMS": streams, "INFERENCE_NUM_THREADS": streams, "ENABLE_CPU_PINNING": False}
        try:
            return core.compile_model(adapt(core.read_model(path)), "CPU", settings)
        except (RuntimeError, IndexError) as error:
            raise BadOption(f"{path} is not a network of the kind that is needed there") from error

    def _run(self, batch: NDArray[Any]) -> Any:
        """The network's output, or a tuple if it has several."""
        if not hasattr(self._local, "request"):
            self._local.request = self._compiled.result().create_infer_request()
        outputs = self._local.request.infer(batch, share_inputs=True, share_outputs=True).to_tuple()
        return outputs if len(outputs) > 1 else outputs[0]
