"""What the child processes of `Pictures` do. Only they load the decoder."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from framegrep.formats.files import whole
from framegrep.reading import explained
from framegrep.sources.locations import open_source
from framegrep.web.reader import give_way
from framegrep_indexer.errors import BadVideo
from framegrep_search.records import Box

if TYPE_CHECKING:
    from framegrep_indexer.protocols import Picture
    from framegrep_indexer.video import VideoSource

Maker = Callable[..., None]

NICENESS = 5  # after the pages, and before reading
THUMBNAIL_SIZE, CROP_SIZE = (480, 480), (1280, 320)  # at most
PREVIEW_SECONDS, PREVIEW_PIXELS = 12, 960 * 540


def run(make: Maker, location: str, destination: Path, details: tuple[object, ...]) -> int:
    """Returns the size of the file made."""
    give_way(NICENESS)
    try:
        with open_source(location) as source:
            make(source, destination, *details)
        return destination.stat().st_size
    except Exception as error:
        raise explained(error, "no picture") from None


def thumbnail(source: "VideoSource", destination: Path, t: float) -> None:
    from framegrep_indexer.video import picture_at

    _save(picture_at(source, t), THUMBNAIL_SIZE, destination)


def crop(source: "VideoSource", destination: Path, t: float, box: Box) -> None:
    from framegrep_indexer.video import picture_at

    margin = min(box[2] - box[0], box[3] - box[1]) // 3
    x0, y0, x1, y1 = (max(0, edge + side * margin) for edge, side in zip(box, (-1, -1, 1, 1), strict=True))
    part = picture_at(source, t)[y0:y1, x0:x1]
    if not part.size:
        raise BadVideo("the line lies outside the frame")
    _save(part, CROP_SIZE, destination)


def preview(source: "VideoSource", destination: Path, start: int) -> None:
    from framegrep.formats.clips import cut

    cut(source, start, start + PREVIEW_SECONDS, destination, PREVIEW_PIXELS)


def _save(picture: "Picture", size: tuple[int, int], destination: Path) -> None:
    from PIL import Image

    image = Image.fromarray(picture[..., ::-1])
    image.thumbnail(size)
    with whole(destination) as draft:
        image.save(draft, "JPEG", quality=85)
