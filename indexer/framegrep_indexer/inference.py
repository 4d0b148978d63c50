"""Runs ONNX networks on OpenVINO, one core for each call, with its telemetry off."""

import os
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray


@cache
def openvino() -> Any:
    """OpenVINO reports home as it is imported. With its telemetry package hidden it takes a silent stub."""
    os.environ.setdefault("OPENVINO_TELEMETRY_OPTOUT", "1")
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    hide = "openvino_telemetry" not in sys.modules
    if hide:
        sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    try:
        import openvino
    finally:
        if hide:
            del sys.modules["openvino_telemetry"]
    return openvino


class Network:
    """A compiled network that any thread may call."""

    def __init__(self, path: Path, cores: int) -> None:
        settings = {"NUM_STREAMS": cores, "INFERENCE_NUM_THREADS": cores, "ENABLE_CPU_PINNING": False}
        self._model = openvino().Core().compile_model(path, "CPU", settings)
        self._local = threading.local()

    def __call__(self, batch: NDArray[Any]) -> NDArray[Any]:
        if not hasattr(self._local, "request"):
            self._local.request = self._model.create_infer_request()
        return self._local.request.infer(batch, share_inputs=True)[0]
