"""Advanced SubStation Alpha: each line where it stood in the picture, at its size and slant."""

import math
from collections.abc import Iterator
from itertools import pairwise

from pysubs2 import Alignment, SSAEvent, SSAFile, SSAStyle

from framegrep.formats.format import Format
from framegrep.formats.writers.common import one_line, without_markup
from framegrep_search.records import Box, Line, Transcript


def _ass(transcript: Transcript) -> str:
    video = transcript.video
    script = SSAFile()
    script.info |= {"PlayResX": str(video.width), "PlayResY": str(video.height), "WrapStyle": "2"}
    script.styles["Default"] = SSAStyle(alignment=Alignment.MIDDLE_CENTER, shadow=0)
    script.events = [event for line in transcript.lines for event in _events(line, video.offset)]
    return script.to_string("ass", header_notice="")


def _events(line: Line, offset: float) -> Iterator[SSAEvent]:
    """One event for a still line, and one for each straight leg of a moving line."""
    text, style = _typeset(line)
    turns = [t for t, _ in line.path if line.start < t < line.end]
    for start, end in pairwise([line.start, *turns, line.end]):
        here, there = _centre(line.box_at(start)), _centre(line.box_at(end))
        place = rf"\pos({here})" if here == there else rf"\move({here},{there})"
        times = _ms(start + offset), _ms(end + offset)
        yield SSAEvent(*times, text=f"{{{place}{style}}}{text}", name=line.role or line.kind)


def _typeset(line: Line) -> tuple[str, str]:
    """The line's text, and the tags for its size and slant."""
    text = one_line(line.text)
    x0, y0, x1, y1 = line.box
    if line.quad:
        (ax, ay), (bx, by), _, below = line.quad
        angle = math.degrees(math.atan2(ay - by, bx - ax))
        return without_markup(text), rf"\fs{round(math.dist((ax, ay), below))}\frz{angle:.1f}"
    if len(text) > 1 and y1 - y0 > 1.5 * (x1 - x0):  # a column
        return r"\N".join(map(without_markup, text.replace("\\", "＼"))), rf"\fs{x1 - x0}"
    return without_markup(text), rf"\fs{y1 - y0}"


def _centre(box: Box) -> str:
    return f"{(box[0] + box[2]) // 2},{(box[1] + box[3]) // 2}"


def _ms(t: float) -> int:
    """ASS counts hundredths. Rounding down keeps the first frame in, and the one after the last out."""
    return max(0, round(t * 1000)) // 10 * 10


ASS = Format("ASS subtitles with positions", "ass", "text/x-ssa", _ass, roles=("subtitle",))
