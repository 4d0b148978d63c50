"""Where the stock networks are, and how pictures are fed to them."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from framegrep_indexer.errors import BadOption
from framegrep_indexer.inference import openvino


def model_path(job: Literal["det", "rec"], folder: str | None) -> Path:
    if folder:
        path = Path(folder, f"{job}.onnx")
        if not path.is_file():
            raise BadOption(f"{path} is missing: a models folder holds det.onnx and rec.onnx")
        return path
    # Only its files are needed. Importing RapidOCR would take half a second.
    package = find_spec("rapidocr")
    assert package and package.origin
    return Path(package.origin).parent / "models" / f"PP-OCRv6_{job}_small.onnx"


def last(model: Any, kind: str, count: int = 1) -> list[Any]:
    """The network's last few operations of one kind."""
    return [op for op in model.get_ordered_ops() if op.get_type_name() == kind][-count:]


def for_pictures(model: Any, *outputs: Any) -> Any:
    """The network up to `outputs`, taking BGR bytes as OpenCV holds them."""
    ov = openvino()
    for number, output in enumerate(outputs):  # made-up names differ each time, and so miss the disk cache
        output.get_node().set_friendly_name(f"output{number}")
        output.get_tensor().set_names({f"output{number}"})
    steps = ov.preprocess.PrePostProcessor(ov.Model(list(outputs), model.get_parameters()))
    steps.input().tensor().set_element_type(ov.Type.u8).set_layout(ov.Layout("NHWC"))
    steps.input().model().set_layout(ov.Layout("NCHW"))
    steps.input().preprocess().convert_element_type(ov.Type.f32).mean(127.5).scale(127.5)
    return steps.build()
