"""What each graphics line is for, judged by its place, its motion, its words and the company it keeps.

The plainest cases go first, and each step judges only the lines that the steps before it left.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace

from framegrep_indexer.classify.roles import captions, fixtures, layout, pages
from framegrep_indexer.classify.roles.layout import Seen
from framegrep_indexer.classify.roles.moving import give_moving_roles
from framegrep_search.records import Line, Role, VideoInfo


def with_roles(lines: list[Line], video: VideoInfo, length: float | None = None) -> list[Line]:
    """In order of start. `length` is that of the stretch that was read, if that is not the whole video."""
    everything = [Seen(line, video) for line in sorted(lines, key=lambda line: line.start)]
    graphics = [seen for seen in everything if seen.line.kind == "graphics"]
    give_moving_roles(graphics)
    layout.find_slots(_left(graphics))
    _give_fixtures(_left(graphics), length or video.duration or max((line.end for line in lines), default=0))
    _give_pages(_left(graphics))
    _give_captions(graphics, portrait=video.height > video.width)
    _adopt_cues(everything)
    return [
        replace(seen.line, role=seen.role, kind="graphics" if seen.role else "scene") for seen in everything
    ]


def _left(lines: Iterable[Seen]) -> list[Seen]:
    return [seen for seen in lines if not seen.role]


def _give(role: Role, lines: Iterable[Seen]) -> None:
    for seen in lines:
        seen.role = role


def _mark_pages(cards: list[list[Seen]]) -> None:
    for card in cards:
        paged = pages.is_page(card)
        for seen in card:
            seen.paged = paged


def _give_fixtures(lines: list[Seen], length: float) -> None:
    cards = layout.cards(lines)
    _mark_pages(cards)
    _give("clock", filter(fixtures.is_clock, lines))
    for card in map(_left, cards):
        _give("other", [seen for seen in card if fixtures.is_score(seen, card)])
    _give("logo", fixtures.logos([_left(card) for card in cards], length))


def _give_pages(lines: list[Seen]) -> None:
    """A cue may happen to leave with a slide, but then the other lines of its slot do not."""
    cards = layout.cards(lines)
    _mark_pages(cards)
    for card in cards:
        if card[0].paged:
            for seen, role in zip(card, pages.page_roles(card), strict=True):
                if 2 * sum(other.paged for other in seen.slot) >= len(seen.slot):
                    seen.role = role


def _give_captions(graphics: list[Seen], portrait: bool) -> None:
    lines = _left(graphics)
    centred = [seen for seen in lines if seen.centred]
    kin = {seen: captions.kin_of(seen, near) for seen, near in layout.with_neighbours(centred)}
    copy = [seen.line for seen in graphics if seen.role in (None, "other")]
    starts, ends = [line.start for line in copy], sorted(line.end for line in copy)
    headings: list[Seen] = []
    for card in layout.cards(lines):
        for block in layout.blocks(card):
            moments = (block[0].line.start + share * block[0].duration for share in (0.1, 0.9))
            crowded = any(bisect_right(starts, t) - bisect_right(ends, t) >= pages.CROWD for t in moments)
            role = captions.caption_role(block, kin.get(block[0], ()), crowded, portrait)
            _give(role, block)
            if role in ("title", "other") and not crowded:
                headings += block
    _adopt_strays(headings, _cues(lines))


def _adopt_strays(headings: list[Seen], cues: list[Seen]) -> None:
    """A cue may be moved up out of the way, or be the only one."""
    for card in layout.cards(headings):
        if captions.is_stray_cue(card, _near(cues, card[0])):
            _give("subtitle", card)


def _adopt_cues(everything: list[Seen]) -> None:
    """A brief cue gives the classifier little to go on, and may have been taken for a sign."""
    cues = _cues(everything)
    for seen in _left(everything):
        if not (seen.line.path or seen.line.quad) and captions.sits_among(seen, _near(cues, seen)):
            seen.role = "subtitle"


def _cues(lines: Iterable[Seen]) -> list[Seen]:
    return [seen for seen in lines if seen.role == "subtitle"]


def _near(cues: list[Seen], seen: Seen) -> list[Seen]:
    at = bisect_left(cues, seen.line.start, key=lambda cue: cue.line.start)
    return layout.neighbours(cues, at, seen.line.start)
