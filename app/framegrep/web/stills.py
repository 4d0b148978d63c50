"""What the child processes of `Pictures` do. Only they load the decoder."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from framegrep.formats.files import whole
from framegrep.reading import explained
from framegrep.sources.locations import open_source
from framegrep.web.priority import WAITED_FOR, give_way
from framegrep_indexer.errors import BadVideo
from framegrep_search.records import Box, Line

if TYPE_CHECKING:
    from framegrep_indexer.protocols import Picture
    from framegrep_indexer.video import VideoSource

Maker = Callable[..., None]

THUMBNAIL_SIZE, CROP_SIZE = (480, 480), (1280, 320)  # at most
PREVIEW_SECONDS, PREVIEW_PIXELS = 12, 960 * 540


def run(make: Maker, location: str, destination: Path, details: tuple[object, ...]) -> int:
    """Returns the size of the file made."""
    give_way(WAITED_FOR)
    try:
        with open_source(location) as source:
            make(source, destination, *details)
        return destination.stat().st_size
    except Exception as error:
        raise explained(error, "no picture") from None


def thumbnail(source: "VideoSource", destination: Path, t: float) -> None:
    from framegrep_indexer.video import picture_at

    _save(picture_at(source, t, hasty=True), THUMBNAIL_SIZE, destination)


def crop(source: "VideoSource", destination: Path, t: float, line: Line) -> None:
    from framegrep_indexer.video import picture_at

    picture, box = picture_at(source, t), line.box_at(t)
    _save(_straightened(picture, line, box) if line.quad else _cut_out(picture, box), CROP_SIZE, destination)


def preview(source: "VideoSource", destination: Path, start: int) -> None:
    from framegrep.formats.clips import cut

    cut(source, start, start + PREVIEW_SECONDS, destination, PREVIEW_PIXELS)


def _straightened(picture: "Picture", line: Line, box: Box) -> "Picture":
    """The quad moves and grows with the box."""
    import numpy as np

    from framegrep_indexer import geometry

    then, now = np.reshape(line.box, (2, 2)), np.reshape(box, (2, 2))
    quad = now[0] + (line.quad - then[0]) * (now[1] - now[0]) / np.maximum(then[1] - then[0], 1)
    margin = geometry.height(quad) / 3
    quad = geometry.pad(quad, margin, margin)
    return geometry.straighten(picture, quad, geometry.size_at(quad, CROP_SIZE[1]))


def _cut_out(picture: "Picture", box: Box) -> "Picture":
    margin = min(box[2] - box[0], box[3] - box[1]) // 3
    x0, y0, x1, y1 = (
        max(0, round(edge + side * margin)) for edge, side in zip(box, (-1, -1, 1, 1), strict=True)
    )
    part = picture[y0:y1, x0:x1]
    if not part.size:
        raise BadVideo("the line lies outside the frame")
    return part


def _save(picture: "Picture", size: tuple[int, int], destination: Path) -> None:
    import cv2

    from framegrep_indexer.geometry import resize

    height, width = picture.shape[:2]
    scale = min(1, size[0] / width, size[1] / height)
    small = resize(picture, (max(1, round(width * scale)), max(1, round(height * scale))))
    with whole(destination) as draft:
        draft.write_bytes(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes())
