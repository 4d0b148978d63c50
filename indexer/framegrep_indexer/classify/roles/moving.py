"""The roles that motion tells: tickers, rolling credits, scrolling pages and drifting watermarks."""

import math
from itertools import pairwise
from statistics import median
from typing import Literal

from framegrep_indexer.classify.roles import phrasing
from framegrep_indexer.classify.roles.layout import Seen, most, with_neighbours
from framegrep_search.records import Role

Motion = Literal["crawl", "roll", "scroll", "drift"]

# Lengths are in heights of the line.
SLOWEST = 0.1  # a second; slower, or far slower than its own average, is standing
SLOWEST_CRAWL = 1.0  # a second
NUDGE = 2.5  # a line that goes no further may be settling, or rolling up a row
STEADY = 0.7  # of its time in motion; less is sliding into place, or scrolling by hand
BRIEF = 1.0  # seconds
PROSE = 8  # ems; credits are shorter, or are names


def give_moving_roles(lines: list[Seen]) -> None:
    motions = {seen: motion for seen in lines if (motion := _motion(seen))}
    vertical = [seen for seen, motion in motions.items() if motion in ("roll", "scroll")]
    for seen, near in with_neighbours(vertical):
        seen.role = _vertical_role(seen, near, motions)
    for seen, motion in motions.items():
        if motion == "crawl" and not phrasing.ADDRESS.match(seen.text):
            seen.role = "ticker"
        elif motion in ("crawl", "drift"):
            seen.role = _drifting_role(seen)
    _sweep_along([seen for seen in lines if seen.line.path], motions)


def _steps(seen: Seen) -> list[tuple[float, float, float]]:
    """Seconds, and how far its middle goes across and down, for each stretch in which it moves."""
    points = [
        (t, (x0 + x1) / 2 / seen.height, (y0 + y1) / 2 / seen.height)
        for t, (x0, y0, x1, y1) in seen.line.path
    ]
    steps = [(b[0] - a[0], b[1] - a[1], b[2] - a[2]) for a, b in pairwise(points)]
    speed = sum(math.hypot(dx, dy) for _, dx, dy in steps) / max(BRIEF, seen.duration)
    return [(dt, dx, dy) for dt, dx, dy in steps if math.hypot(dx, dy) > max(SLOWEST, speed / 3) * dt]


def _motion(seen: Seen) -> Motion | None:
    if not (steps := _steps(seen)):
        return None
    seconds, across, down = map(sum, zip(*steps, strict=True))
    travel = sum(math.hypot(dx, dy) for _, dx, dy in steps)
    steady = seconds >= STEADY * seen.duration
    if travel < NUDGE:
        return None
    if sum(abs(dy) for _, _, dy in steps) > 0.9 * travel:
        return "roll" if steady and -down > 0.8 * travel else "scroll"
    if not steady:
        return None
    if abs(down) < 1 and abs(across) > max(0.8 * travel, SLOWEST_CRAWL * seconds):
        return "crawl" if seen.duration >= BRIEF else None
    return "drift"


def _vertical_role(seen: Seen, near: list[Seen], motions: dict[Seen, Motion]) -> Role | None:
    """A page's lines stop and go together, while credits never stop. What moves alone is neither."""
    if all(other.letters == seen.letters for other in near):
        return _drifting_role(seen) if sum(dt for dt, _, _ in _steps(seen)) > 2 * BRIEF else None
    margin = median(other.left for other in near)
    prose = most(
        abs(other.left - margin) < 0.01 and not other.named and phrasing.ems(other.text) > PROSE
        for other in near
    )
    stopping = 4 * sum(motions[other] == "scroll" for other in near) > len(near)
    return "other" if stopping or prose else "credits"


def _drifting_role(seen: Seen) -> Role:
    return "logo" if seen.size < 0.1 else "title"


def _sweep_along(lines: list[Seen], motions: dict[Seen, Motion]) -> None:
    """A line that the start or the end of the video cuts short goes too short a way to be judged alone."""
    for seen, near in with_neighbours(lines):
        if seen not in motions:
            alike = (other.role for other in near if other in motions and _keep_pace(seen, other))
            seen.role = next(alike, None)


def _keep_pace(seen: Seen, other: Seen) -> bool:
    (first, a), (last, b) = seen.line.path[0], seen.line.path[-1]
    c, d = other.line.box_at(first), other.line.box_at(last)
    ours, theirs = (b[0] - a[0], b[1] - a[1]), (d[0] - c[0], d[1] - c[1])
    return math.dist(ours, theirs) < 0.3 * math.hypot(*ours)
