"""Text, times and addresses, as several formats need them."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from framegrep_search.cues import cues
from framegrep_search.records import Line, Transcript, VideoInfo

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]+")
# A tag, a style override, a line break or a timing arrow. SubRip and ASS have no way to escape these.
_MARKUP = re.compile(r"<(?=\s*/?\s*[a-zA-Z]|/|>)|[{}]|\\(?=[Nnh])|(?<=--)>")
_FULL_WIDTH = str.maketrans("<>{}\\", "＜＞｛｝＼")


class Cue(NamedTuple):
    """Lines that are read as one. Times are on a player's clock."""

    start: float
    end: float
    rows: list[str]
    first: Line


def player_cues(transcript: Transcript) -> list[Cue]:
    offset = transcript.video.offset
    return [
        Cue(
            max(0, min(line.start for line in lines) + offset),
            max(0, max(line.end for line in lines) + offset),
            [one_line(line.text) for line in lines],
            lines[0],
        )
        for lines in cues(line for line in transcript.lines if one_line(line.text))
    ]


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text).strip()


def without_markup(text: str) -> str:
    """Swap what a player would obey for its full-width twin, which looks alike and is searched alike."""
    return _MARKUP.sub(lambda match: match[0].translate(_FULL_WIDTH), text)


def timestamp(t: float, separator: str = ".") -> str:
    seconds, ms = divmod(max(0, round(t * 1000)), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{ms:03}"


def main_language(transcript: Transcript) -> str:
    counts = Counter(line.language for line in transcript.lines if line.language != "und")
    return max(counts, key=counts.__getitem__, default="und")


def address(video: VideoInfo) -> str:
    return video.path if "://" in video.path else Path(video.path).absolute().as_uri()


def visible_box(line: Line, video: VideoInfo) -> tuple[int, int, int, int]:
    """The part of the line's box inside the picture, halfway through its time."""
    x0, y0, x1, y1 = line.box_at((line.start + line.end) / 2)
    x0, x1 = (min(max(x, 0), video.width) for x in (x0, x1))
    y0, y1 = (min(max(y, 0), video.height) for y in (y0, y1))
    return x0, y0, x1, y1


def json_line(data: Any) -> str:
    """JSON with legible Chinese, and nothing that a terminal obeys or a reader takes for a line break."""
    text = json.dumps(data, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda match: json.dumps(match[0])[1:-1].replace("\x7f", r"\u007f"), text) + "\n"


def xml_document(root: ElementTree.Element) -> str:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
