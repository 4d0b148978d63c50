"""What is indexed for a line: its words with those below it in its cue, its tags and its sort key."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from hashlib import blake2b
from operator import attrgetter
from typing import Any, NamedTuple

from framegrep_search.cues import cue_positions
from framegrep_search.documents import Lines, Video
from framegrep_search.hits import Filters, Hit, Range
from framegrep_search.matching.folding import fold, unfold
from framegrep_search.matching.phrase import Match
from framegrep_search.matching.terms import Clause, any_of
from framegrep_search.records import Line

FOLLOWING = 2  # lines that a match may run on into
FLOOD = 5  # appearances of one text that are folded into one hit, unless it is a subtitle
MAX_TIMES = 100
LINE_FILTERS = ("kind", "role", "language", "source")
_filter_values = attrgetter(*LINE_FILTERS)

# Keys sort by video, newest first, then by time, with a video's clocks last so that they can be skipped.
VIDEO_SHIFT = 24
CLOCK = 1 << 23
MAX_VIDEO = 2**31 - 1


class Passage(NamedTuple):
    key: int
    words: str  # folded, a row for each line
    tags: str
    record: dict[str, Any]  # the line's JSON, and what else a hit needs


def keys_of(video_id: int) -> range:
    first = (MAX_VIDEO - video_id) << VIDEO_SHIFT
    return range(first, first + (1 << VIDEO_SHIFT))


def video_of(key: int) -> int:
    return MAX_VIDEO - (key >> VIDEO_SHIFT)


def passages(video: Video, lines: Lines) -> list[Passage]:
    """In order of key."""
    ids, listed = list(lines), list(lines.values())
    folded = [fold(line.text) for line in listed]
    below = {i: cue[n : n + FOLLOWING] for cue in cue_positions(listed) for n, i in enumerate(cue, 1)}
    words = ["\n".join([folded[i], *(folded[j] for j in below[i])]) for i in range(len(listed))]
    clocks = sum(line.role == "clock" for line in listed)
    first_key, shared_tags = keys_of(video.id).start, _video_tags(video)
    made = []
    for i, *again in _appearances(listed, words):
        line = listed[i]
        record = line.to_dict()
        record["line_id"] = ids[i]
        if below[i]:
            record["below"] = [{"text": listed[j].text, "box": listed[j].box} for j in below[i]]
        if again:
            record |= {"repeats": len(again), "also_at": [listed[j].start for j in again[:MAX_TIMES]]}
        if line.role == "clock" and clocks > 1:
            record["repeats"] = clocks - 1
        tags = f"{shared_tags} {_line_tags(_filter_values(line))}"
        made.append(Passage(first_key + i + (CLOCK if line.role == "clock" else 0), words[i], tags, record))
    return sorted(made)


def _appearances(lines: Sequence[Line], words: Sequence[str]) -> Iterator[list[int]]:
    """Positions of lines, with those that would flood a search gathered behind the first."""
    same = defaultdict(list)
    for i, line in enumerate(lines):
        if own := words[i].partition("\n")[0]:
            same[own if line.role == "logo" else words[i], line.kind, line.role, line.source].append(i)
    for (_, _, role, source), found in same.items():
        if role == "logo" or (len(found) >= FLOOD and role != "subtitle" and source == "picture"):
            yield found
        else:
            yield from ([i] for i in found)


def video_record(video: Video) -> dict[str, Any]:
    return asdict(replace(video, metadata=dict(video.metadata)))


def hit_of(record: Mapping[str, Any], match: Match, count: int) -> Hit:
    """The hit for a stored record, with its video, that matched over this many lines."""
    data = dict(record)
    video, line_id, below = Video(**data.pop("video")), data.pop("line_id"), data.pop("below", [])
    repeats, also_at = data.pop("repeats", 0), tuple(data.pop("also_at", ()))
    line = Line.from_dict(data)
    for other in below[: count - 1]:
        x0, y0, x1, y1 = zip(line.box, other["box"], strict=True)
        box = min(x0), min(y0), max(x1), max(y1)
        line = replace(line, text=f"{line.text} {other['text']}", box=box, quad=())
    return Hit(video, line_id, line, match.tier, _highlights(line.text, match.ranges), repeats, also_at)


def _highlights(text: str, ranges: list[Range]) -> tuple[Range, ...]:
    merged: list[Range] = []
    for start, end in (unfold(text, *letters) for letters in sorted(ranges)):
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return tuple(merged)


@lru_cache(maxsize=1024)
def tag(name: str, value: object) -> str:
    """A term that stands for a field having a value, whatever characters the two hold."""
    return "#" + blake2b(json.dumps([name, value]).encode(), digest_size=8).hexdigest()


@lru_cache(maxsize=1024)
def _line_tags(values: tuple[str | None, ...]) -> str:
    return " ".join(map(tag, LINE_FILTERS, values))


def _video_tags(video: Video) -> str:
    return " ".join(
        [tag("video", video.id), tag("collection", video.collection), *_metadata_tags(video.metadata)]
    )


def _metadata_tags(value: Any, name: str = "metadata") -> Iterator[str]:
    """Values compare as text, since that is how a command line or a URL gives them."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _metadata_tags(inner, f"{name}.{key}")
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _metadata_tags(inner, name)
    else:
        yield tag(name, value if isinstance(value, str) else json.dumps(value))


def tag_clauses(filters: Filters) -> list[Clause]:
    """Every filter but those of videos and dates, which each engine applies in its own way."""
    clauses: list[Clause] = [tag(name, value) for name in LINE_FILTERS if (value := getattr(filters, name))]
    if filters.collections is not None:
        clauses.append(any_of(tag("collection", name) for name in filters.collections))
    return [*clauses, *_metadata_tags(filters.metadata)]
