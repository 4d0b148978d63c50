"""A IIIF Presentation 3 manifest whose canvas carries each line as a W3C annotation."""

import mimetypes
from pathlib import PurePath
from typing import Any

from framegrep.formats.format import Format
from framegrep.formats.naming import as_path
from framegrep.formats.writers.common import address, json_line, visible_box
from framegrep_search.records import Line, Transcript, VideoInfo


def _manifest(transcript: Transcript) -> str:
    video = transcript.video
    url = address(video)
    size = {"width": video.width, "height": video.height, "duration": round(video.offset + video.duration, 3)}
    film = {"id": url, "type": "Video", "format": mimetypes.guess_type(url)[0] or "video/mp4"} | size
    painting = {"motivation": "painting", "body": film, "target": f"{url}/canvas"}
    texts = [_annotation(line, video, f"{url}/canvas") for line in transcript.lines]
    canvas = {"items": [_page(f"{url}/video", [painting])], "annotations": [_page(f"{url}/text", texts)]}
    return json_line(
        {
            "@context": "http://iiif.io/api/presentation/3/context.json",
            "id": f"{url.rpartition('.')[0] if PurePath(url).suffix else url}.{IIIF.extension}",
            "type": "Manifest",
            "label": {"none": [as_path(video.path).name]},
            "items": [{"id": f"{url}/canvas", "type": "Canvas"} | size | canvas],
        }
    )


def _page(url: str, annotations: list[dict[str, Any]]) -> dict[str, Any]:
    items = [{"id": f"{url}/{n}", "type": "Annotation"} | item for n, item in enumerate(annotations, 1)]
    return {"id": url, "type": "AnnotationPage", "items": items}


def _annotation(line: Line, video: VideoInfo, canvas: str) -> dict[str, Any]:
    x0, y0, x1, y1 = visible_box(line, video)
    time = f"{line.start + video.offset:.3f},{line.end + video.offset:.3f}"
    body = {"type": "TextualBody", "value": line.text, "format": "text/plain", "language": line.language}
    target = f"{canvas}#xywh={x0},{y0},{x1 - x0},{y1 - y0}&t={time}"
    return {"motivation": "supplementing", "body": body, "target": target}


IIIF = Format("IIIF manifest with W3C annotations", "iiif.json", "application/ld+json", _manifest)
