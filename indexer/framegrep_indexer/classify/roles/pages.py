"""Pages of text, such as slides and still credits, and their titles."""

import math

from framegrep_indexer.classify.roles import phrasing
from framegrep_indexer.classify.roles.layout import LOW, Seen, are_aligned, most, usual_size
from framegrep_search.records import Role

PAGE = 5  # lines above the place of subtitles
CROWD = 8  # lines anywhere
HEAD = 0.3  # of the height; a title begins above
SHORT = 4.5  # ems
LARGER = 1.15  # than its body


def is_page(card: list[Seen]) -> bool:
    upper = [seen for seen in card if not seen.low and not seen.cornered]
    return len(card) >= CROWD or len(upper) >= PAGE or bool(_title(card))


def page_roles(card: list[Seen]) -> list[Role]:
    names = sum(map(_is_entry, card))
    title = _title(card)
    listed = not title and names > 0.8 * len(card) and most(seen.centred for seen in card)
    if listed or (2 * names > len(card) and any(phrasing.CREDIT.search(seen.text) for seen in card)):
        return ["credits"] * len(card)
    return ["title" if seen in title else "other" for seen in card]


def _is_entry(seen: Seen) -> bool:
    """A name, or a word or two such as a post."""
    words = seen.text.split()
    return seen.named or (len(words) <= 2 and all(phrasing.ems(word) <= SHORT for word in words))


def _title(card: list[Seen]) -> list[Seen]:
    """The row or two at the top that are larger than a body under them."""
    head = max((seen for seen in card if seen.top < HEAD), key=lambda seen: seen.size, default=None)
    if not head or head.upright:
        return []
    under = [seen for seen in card if seen.top > head.bottom] or [head]
    least = min(head.size / LARGER, math.sqrt(head.size * usual_size(under)))
    rows = [seen for seen in card if seen.size > least and _adjoins(head, seen)]
    body = [seen for seen in card if seen.top > head.top and seen not in rows]
    if len(rows) > 2 or not any(seen.top < LOW and not seen.cornered for seen in body):
        return []
    apart = body[0].line.box[1] - rows[-1].line.box[3] > 0.6 * head.height
    one_cue = len(body) <= 2 and not apart and all(seen.centred for seen in [head, *body])
    return rows if head.size > LARGER * usual_size(body) and not one_cue else []


def _adjoins(head: Seen, seen: Seen) -> bool:
    near = abs(seen.line.box[1] - head.line.box[1]) < 1.8 * head.height
    return near and are_aligned(head, seen)
