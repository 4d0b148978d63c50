"""Cuts a long video into spans that can be read apart, and joins their transcripts into one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from framegrep_indexer.classify.roles import with_roles
from framegrep_indexer.errors import BadOption
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.order import in_reading_order
from framegrep_indexer.seams import Seam
from framegrep_indexer.tidy import SIGN_LOST, tidy
from framegrep_search.records import Gap, Line, Transcript, VideoInfo

SPAN_SECONDS = 120.0
OVERLAP = 1.5  # seconds that neighbouring spans both read


def plan(video: VideoInfo, options: ReadOptions, length: float = SPAN_SECONDS) -> list[ReadOptions]:
    """Spans of about that length, each beginning a little before the one before it ends."""
    if 0 < video.duration <= options.start:
        raise BadOption(f"the video ends at {video.duration:g} s, before the stretch to read")
    end = min(video.duration, options.end or video.duration)
    count = max(1, round((end - options.start) / length))
    cuts = [round(options.start + (end - options.start) * n / count, 3) for n in range(1, count)]
    return cut_at(options, cuts)


def cut_at(options: ReadOptions, cuts: Sequence[float]) -> list[ReadOptions]:
    starts = [options.start, *(max(options.start, round(cut - OVERLAP, 3)) for cut in cuts)]
    return [replace(options, start=a, end=b) for a, b in zip(starts, [*cuts, options.end], strict=True)]


def join(parts: Sequence[Transcript]) -> Transcript:
    """The whole transcript, with each line's role, which only the whole can tell."""
    first = parts[0]
    options = first.made_by["options"] | {"end": parts[-1].made_by["options"]["end"]}
    video = replace(first.video, duration=max(part.video.duration for part in parts))
    start, end = options["start"], min(video.duration, options["end"] or video.duration)
    return Transcript(
        video,
        in_reading_order(with_roles(_join_lines(parts), video, end - start)),
        _join_gaps([gap for part in parts for gap in part.unread]),
        _join_notes([note for part in parts for note in part.notes]),
        first.made_by | {"options": options},
    )


def _join_lines(parts: Sequence[Transcript]) -> list[Line]:
    done: list[Line] = []
    lines = parts[0].lines
    for before, part in pairwise(parts):
        seam = Seam(part.made_by["options"]["start"], before.made_by["options"]["end"])
        since = seam.start - SIGN_LOST
        done += [line for line in lines if line.end <= since]
        lines = _mended(seam.join([line for line in lines if line.end > since], part.lines), seam)
    return done + lines


def _mended(lines: list[Line], seam: Seam) -> list[Line]:
    """A sign or a logo may be hidden all through the overlap, and is then mended as within a span."""
    broken: list[Line] = []
    rest: list[Line] = []
    for line in lines:
        near = line.end <= seam.end or seam.start <= line.start < seam.end + SIGN_LOST
        (broken if near else rest).append(line)
    start, end = (
        min((line.start for line in broken), default=0),
        max((line.end for line in broken), default=0),
    )
    return tidy(broken, start, end) + rest


def _join_notes(notes: list[str]) -> list[str]:
    """Notes that differ only from their brackets on are one, and the earliest stands."""
    firsts: dict[str, str] = {}
    for note in notes:
        firsts.setdefault(note.partition(" (")[0], note)
    return list(firsts.values())


def _join_gaps(gaps: list[Gap]) -> list[Gap]:
    joined: list[Gap] = []
    for gap in sorted(gaps, key=lambda gap: gap.start):
        if joined and gap.start <= joined[-1].end:
            joined[-1] = replace(joined[-1], end=max(joined[-1].end, gap.end))
        else:
            joined.append(gap)
    return joined
