"""Cuts a long video into spans that can be read apart, and joins their transcripts into one."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from framegrep_indexer import geometry
from framegrep_indexer.classify.roles import with_roles
from framegrep_indexer.errors import BadOption
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.order import in_reading_order
from framegrep_indexer.tidy import fuse
from framegrep_search.records import Gap, Line, Transcript, VideoInfo, Waypoint

SPAN_SECONDS = 120.0
OVERLAP = 1.5  # both spans see these seconds, so a line is matched by its place and time, whatever was read


def plan(video: VideoInfo, options: ReadOptions, length: float = SPAN_SECONDS) -> list[ReadOptions]:
    if 0 < video.duration <= options.start:
        raise BadOption(f"the video ends at {video.duration:g} s, before the stretch to read")
    end = min(video.duration, options.end or video.duration)
    count = max(1, round((end - options.start) / length))
    cuts = [round(options.start + (end - options.start) * n / count, 3) for n in range(1, count)]
    starts = [options.start, *(max(options.start, round(cut - OVERLAP, 3)) for cut in cuts)]
    return [replace(options, start=a, end=b) for a, b in zip(starts, [*cuts, options.end], strict=True)]


def join(parts: Sequence[Transcript]) -> Transcript:
    """The whole transcript, with each line's role, which only the whole can tell."""
    done: list[Line] = []
    lines = parts[0].lines
    for before, part in zip(parts, parts[1:], strict=False):
        start, end = part.made_by["options"]["start"], before.made_by["options"]["end"]
        done += [line for line in lines if line.end <= start]
        lines = _join_lines([line for line in lines if line.end > start], part.lines, start, end)
    first, last = parts[0], parts[-1]
    video = replace(first.video, duration=max(part.video.duration for part in parts))
    made_by = first.made_by | {"options": first.made_by["options"] | {"end": last.made_by["options"]["end"]}}
    notes = list(dict.fromkeys(note for part in parts for note in part.notes))
    gaps = _join_gaps([gap for part in parts for gap in part.unread])
    return Transcript(video, in_reading_order(with_roles(done + lines, video)), gaps, notes, made_by)


def _join_lines(earlier: list[Line], later: list[Line], start: float, end: float) -> list[Line]:
    joined, rest = list(earlier), []
    for line in later:
        scores = [_sameness(other, line, start, end) for other in joined] if line.start < end else []
        if max(scores, default=0) > 0.3:
            best = scores.index(max(scores))
            joined[best] = _continued(joined[best], line)
        else:
            rest.append(line)
    return joined + rest


def _sameness(a: Line, b: Line, start: float, end: float) -> float:
    """How far two lines share their place, and their time within the overlap."""
    first, last = max(a.start, b.start), min(a.end, b.end)
    shortest = min(min(line.end, end) - max(line.start, start) for line in (a, b))
    if last <= first or shortest <= 0:
        return 0.0
    middle = (first + last) / 2
    return min(1.0, (last - first) / shortest) * geometry.shared(a.box_at(middle), b.box_at(middle))


def _continued(earlier: Line, later: Line) -> Line:
    """Each span may have seen only one end of a ticker item, or of a line being typed."""
    whole = fuse(earlier, later)
    if not (earlier.path and later.path):
        return whole
    match = SequenceMatcher(None, earlier.text, later.text, autojunk=False).find_longest_match()
    left, right = (earlier, later) if match.a >= match.b else (later, earlier)
    at_left, at_right = (n + match.size // 2 for n in sorted(match[:2], reverse=True))
    text = left.text[:at_left] + right.text[at_right:]
    if match.size < 4 or len(text) <= max(len(earlier.text), len(later.text)):
        return _widened(whole, earlier, later) if earlier.text != later.text else whole
    return replace(_widened(whole, earlier, later), text=text)


def _widened(whole: Line, earlier: Line, later: Line) -> Line:
    """With boxes that hold what both spans saw."""
    t = (max(earlier.start, later.start) + min(earlier.end, later.end)) / 2
    both = geometry.union(earlier.box_at(t), later.box_at(t))
    path = []
    for line, points in (
        (earlier, [p for p in earlier.path if p.t < t]),
        (later, [p for p in later.path if p.t >= t]),
    ):
        growth = [round(new - old) for new, old in zip(both, line.box_at(t), strict=True)]
        for when, (x0, y0, x1, y1) in points:
            path.append(Waypoint(when, (x0 + growth[0], y0 + growth[1], x1 + growth[2], y1 + growth[3])))
    widened = replace(whole, path=tuple(path))
    return replace(widened, box=widened.box_at((whole.start + whole.end) / 2))


def _join_gaps(gaps: list[Gap]) -> list[Gap]:
    joined: list[Gap] = []
    for gap in sorted(gaps, key=lambda gap: gap.start):
        if joined and gap.start <= joined[-1].end:
            joined[-1] = replace(joined[-1], end=max(joined[-1].end, gap.end))
        else:
            joined.append(gap)
    return joined
