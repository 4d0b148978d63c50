"""Google Video Intelligence's text annotations."""

from collections import defaultdict
from typing import Any

from framegrep.formats.format import Format
from framegrep.formats.writers.common import address, json_line
from framegrep_search.records import Line, Transcript, VideoInfo


def _annotations(transcript: Transcript) -> str:
    video = transcript.video
    segments = defaultdict(list)
    for line in transcript.lines:
        segments[line.text].append(_segment(line, video))
    result = {
        "inputUri": address(video),
        "segment": _stretch(0, video.duration, video),
        "textAnnotations": [{"text": text, "segments": shown} for text, shown in segments.items()],
    }
    return json_line({"annotationResults": [result]})


def _segment(line: Line, video: VideoInfo) -> dict[str, Any]:
    last = max(line.start, line.end - 1 / video.fps) if video.fps else line.end  # Google's ends are inclusive
    times = sorted({line.start, last, *(t for t, _ in line.path if line.start < t < last)})
    return {
        "segment": _stretch(line.start, last, video),
        "confidence": line.confidence,
        "frames": [_frame(line, t, video) for t in times],
    }


def _frame(line: Line, t: float, video: VideoInfo) -> dict[str, Any]:
    x0, y0, x1, y1 = line.box_at(t)
    dx, dy = x0 - line.box[0], y0 - line.box[1]
    corners = [(x + dx, y + dy) for x, y in line.quad] or [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    vertices = [{"x": round(x / video.width, 6), "y": round(y / video.height, 6)} for x, y in corners]
    return {"rotatedBoundingBox": {"vertices": vertices}, "timeOffset": _offset(t, video)}


def _stretch(start: float, end: float, video: VideoInfo) -> dict[str, str]:
    return {"startTimeOffset": _offset(start, video), "endTimeOffset": _offset(end, video)}


def _offset(t: float, video: VideoInfo) -> str:
    return f"{t + video.offset:.3f}s"


GOOGLE = Format("Google Video Intelligence annotations", "google.json", "application/json", _annotations)
