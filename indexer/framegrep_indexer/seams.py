"""Makes one line of what two neighbouring spans each saw of it."""

from dataclasses import dataclass, replace
from difflib import Match, SequenceMatcher

from framegrep_indexer import geometry
from framegrep_indexer.tidy import fuse
from framegrep_search.records import Line, Waypoint

DOUBT = 0.15  # seconds by which two spans may differ over when a line came or went
RUN = 4  # characters in a row that two readings share only if they are of the same words


@dataclass(frozen=True)
class Seam:
    """The seconds that both spans read. Each is trusted in the half that lies further from its own edge."""

    start: float
    end: float

    def join(self, earlier: list[Line], later: list[Line]) -> list[Line]:
        joined, matched, rest = list(earlier), set(), []
        for line in later:
            scores = [self._sameness(other, line) for other in earlier] if line.start < self.end else []
            if any(scores):
                best = scores.index(max(scores))
                joined[best] = self._timed(self._continued(joined[best], line), joined[best], line)
                matched.add(best)
            elif not (line.start < self.start + DOUBT and line.end < self._middle and self.start > 0):
                rest.append(line)
        return [line for n, line in enumerate(joined) if n in matched or not self._is_scrap(line)] + rest

    @property
    def _middle(self) -> float:
        return (self.start + self.end) / 2

    def _is_scrap(self, line: Line) -> bool:
        """The earlier span caught it at its very end, and the later, which saw all, found no such line."""
        return line.start > self._middle and line.end > self.end - DOUBT

    def _sameness(self, a: Line, b: Line) -> float:
        """Nothing, unless they share their time, their place, and either their size or some words."""
        together = min(a.end, b.end) - max(a.start, b.start)
        either = min(self.end, max(a.end, b.end)) - max(self.start, min(a.start, b.start))
        if together <= min(DOUBT, max(0.0, either / 2)):
            return 0.0
        ours, theirs = (line.box_at(_while_both_show(a, b)) for line in (a, b))
        if geometry.shared(ours, theirs) < 0.5:
            return 0.0
        fit = geometry.area(geometry.intersect(ours, theirs)) / geometry.area(geometry.union(ours, theirs))
        words = _longest_run(a.text, b.text).size / max(1, min(RUN, len(a.text), len(b.text)))
        return (fit + min(1.0, words)) * together if fit > 0.5 or words > 0.7 else 0.0

    def _timed(self, whole: Line, earlier: Line, later: Line) -> Line:
        """A span may overlook a change in its first or last frames."""
        if later.end > self._middle and abs(later.end - earlier.end) < DOUBT:
            whole = replace(whole, end=later.end)
        if earlier.start < self._middle and abs(later.start - earlier.start) < DOUBT:
            whole = replace(whole, start=earlier.start)
        return whole

    def _continued(self, earlier: Line, later: Line) -> Line:
        if later.end <= earlier.end + DOUBT and earlier.end < self.end - DOUBT:
            return earlier
        if later.start <= earlier.start + DOUBT and later.start > self.start + DOUBT:
            return later
        whole = fuse(earlier, later)
        if earlier.path and later.path:
            return _stitched(whole, earlier, later) if whole.kind == "graphics" else whole
        if _has_grown(earlier, later):
            return replace(whole, text=later.text, box=later.box, language=later.language)
        return whole


def _while_both_show(a: Line, b: Line) -> float:
    return (max(a.start, b.start) + min(a.end, b.end)) / 2


def _longest_run(a: str, b: str) -> Match:
    return SequenceMatcher(None, a, b, autojunk=False).find_longest_match()


def _has_grown(earlier: Line, later: Line) -> bool:
    """It was still being typed."""
    return len(later.text) > len(earlier.text) and later.text.startswith(earlier.text[:-1])


def _stitched(whole: Line, earlier: Line, later: Line) -> Line:
    """Each span may have seen only one end of a ticker item."""
    t = _while_both_show(earlier, later)
    ours, theirs = earlier.box_at(t), later.box_at(t)
    overhang = (ours[3] - ours[1]) / 2
    if max(abs(ours[0] - theirs[0]), abs(ours[2] - theirs[2])) < overhang:
        return whole
    both = geometry.union(ours, theirs)
    path = [p for p in _grown(earlier, ours, both) if p.t < t] + [
        p for p in _grown(later, theirs, both) if p.t >= t
    ]
    whole = replace(whole, path=tuple(path))
    left = earlier if ours[0] < theirs[0] else later
    right = later if theirs[2] > ours[2] else earlier
    text = left.text if left is right else _spliced(left, right, t)
    return replace(whole, text=text, box=whole.box_at((whole.start + whole.end) / 2))


def _grown(line: Line, box: geometry.Bounds, to: geometry.Bounds) -> list[Waypoint]:
    a, b, c, d = (round(new - old) for new, old in zip(to, box, strict=True))
    return [Waypoint(t, (x0 + a, y0 + b, x1 + c, y1 + d)) for t, (x0, y0, x1, y1) in line.path]


def _spliced(left: Line, right: Line, t: float) -> str:
    """In the middle of the words that both read, sought only where the boxes meet, since words recur."""
    (x0, _, x1, _), (x2, _, x3, _) = left.box_at(t), right.box_at(t)
    met = 2 * (x1 - x2)  # generously, for letters differ in width
    skipped = max(0, round(len(left.text) * (1 - met / (x1 - x0))))
    run = _longest_run(left.text[skipped:], right.text[: round(len(right.text) * met / (x3 - x2))])
    if not run.size:
        return max(left.text, right.text, key=len)
    return left.text[: skipped + run.a + run.size // 2] + right.text[run.b + run.size // 2 :]
