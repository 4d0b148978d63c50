"""Finds the subtitle files that lie beside videos, and reads them."""

import io
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from framegrep.formats import files
from framegrep.formats.readers.text import read_text
from framegrep_search.errors import FramegrepError
from framegrep_search.records import Line, VideoInfo

# People rename these files, so a first line counts for more than an extension. WebVTT must have its own.
SIGNS = {"WEBVTT": "webvtt", "[Script Info]": "ass"}
DEMUXERS = {"srt": "srt", "vtt": "srt", "ass": "ass", "ssa": "ass", "smi": "sami", "sami": "sami"}


def sidecars_by_video(videos: Iterable[str], names: Iterable[str]) -> dict[str, list[str]]:
    """Pair the file names of one folder: `film.srt` and `film.zh.forced.ass` belong to `film.mkv`.

    A sidecar that fits several stems goes to the longest. Videos with no sidecar are left out.
    """
    owners = defaultdict(list)
    for video in videos:
        for key in {video.casefold(), video.casefold().rpartition(".")[0]}:
            owners[key].append(video)
    found = defaultdict(list)
    for name in sorted(names):
        stem, _, extension = name.casefold().rpartition(".")
        if extension in DEMUXERS and not stem.endswith(".chapters"):
            while stem and stem not in owners:
                stem = stem.rpartition(".")[0]
            for video in owners.get(stem, ()) if stem else ():
                found[video].append(name)
    return dict(found)


def sidecar_lines(path: Path, video: VideoInfo) -> list[Line]:
    """The file's lines. One that framegrep exported has none, as they would only double the hits."""
    import av

    from framegrep.formats.readers.streams import subtitle_lines

    text = "\n".join(read_text(path).replace("\0", "").strip().splitlines())
    if not text or files.mark_of(path):
        return []
    signed = (kind for sign, kind in SIGNS.items() if text.startswith(sign))
    kind = next(signed, DEMUXERS[path.suffix[1:].lower()])
    try:
        with av.open(io.BytesIO(f"{text}\n".encode()), "r", kind) as container:
            lines = subtitle_lines(container, video.offset, "sidecar")
    except av.FFmpegError:
        lines = []
    if not lines:
        raise FramegrepError(f"{path}: it holds no subtitles that can be read")
    return lines
