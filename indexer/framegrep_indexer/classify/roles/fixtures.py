"""What stays in the picture whatever it shows: clocks, scores, logos and watermarks."""

from framegrep_indexer.classify.roles import phrasing
from framegrep_indexer.classify.roles.layout import MARGIN, Seen, are_aligned, are_side_by_side, grouped, most
from framegrep_indexer.classify.roles.pages import LARGER

# Times are in seconds.
QUICK = 3.0  # for which a bare counter holds a value, at most; a score or a page number holds longer
UNREADABLE = 0.2  # for which no cue is shown
LASTING = 30.0  # for which a line in a corner is a logo, however long the video
LONGEST_CUE = 45.0
LONGEST_PLATE = 10.0
THROUGHOUT = 0.8  # of the video
LARGEST_LOGO = 0.12
HOP = 0.15  # of the picture


def is_clock(seen: Seen) -> bool:
    """Or a date, or a counter. A cue may hold a time or a number, but its slot then holds speech."""
    if not any(map(str.isdigit, seen.text)) or seen.spoken or phrasing.SCORE.fullmatch(seen.text):
        return False
    pattern = phrasing.pattern(seen.text)
    series = [other for other in seen.slot if phrasing.pattern(other.text) == pattern]
    values = len({other.letters for other in series})
    among_cues = seen.low and (seen.centred or most(other.spoken for other in seen.slot))
    if among_cues and (values < 2 or 2 * len(series) <= len(seen.slot)):
        return False
    paged = most(other.paged for other in seen.slot)
    if phrasing.is_stamp(seen.text) or most(phrasing.is_stamp(other.text) for other in seen.slot):
        return not paged or seen.cornered
    worded = any(map(str.isalpha, seen.text))
    longest = QUICK if not worded else LASTING if seen.cornered else UNREADABLE if seen.centred else QUICK
    return values >= 3 and not paged and most(other.duration < longest for other in series)


def is_score(seen: Seen, card: list[Seen]) -> bool:
    """Teams and goals in one line, or a name with a bare number beside it."""
    if phrasing.SCORE.fullmatch(seen.text):
        return most(phrasing.SCORE.fullmatch(other.text) for other in seen.slot)
    if seen.spoken or (seen.paged and not (seen.cornered and seen.low)):
        return False
    row = [other for other in card if other is seen or are_side_by_side(seen, other)]
    return len({bool(phrasing.NUMBER.fullmatch(other.text)) for other in row}) == 2


def logos(cards: list[list[Seen]], length: float) -> list[Seen]:
    """`length` is that of the video, or of the stretch that was read."""
    card_of = {seen: card for card in cards for seen in card}
    found = []
    for showings in grouped(card_of, lambda seen: seen.letters):
        airtime = sum(seen.duration for seen in showings)
        hops = _hops(showings, airtime / length)
        lasting = [seen for seen in showings if hops or _stays(seen, airtime, length)]
        found += [seen for seen in lasting if _is_mark(seen) and not _is_copy(seen, card_of[seen], length)]
    return found


def _is_mark(seen: Seen) -> bool:
    return seen.size < LARGEST_LOGO and any(map(str.isalpha, seen.text))


def _stays(seen: Seen, airtime: float, length: float) -> bool:
    throughout = airtime >= THROUGHOUT * length
    if phrasing.ADDRESS.match(seen.text):
        return throughout or seen.cornered or seen.duration >= LASTING
    if seen.cornered and seen.low:  # where a name or a cue may fill most of a short clip
        return throughout and not seen.spoken and (airtime > LONGEST_PLATE or length - airtime < UNREADABLE)
    if seen.cornered:
        return throughout or seen.duration >= LASTING
    heading = seen.bottom < MARGIN and seen.right - seen.left > 0.4
    return throughout and airtime > (LONGEST_CUE if seen.centred else LONGEST_PLATE) and not heading


def _hops(showings: list[Seen], share: float) -> bool:
    """The same words now here, now there, as a watermark that must not be cropped off."""
    places = {(round(seen.left / HOP), round(seen.top / HOP)) for seen in showings}
    spread = max(max(axis) - min(axis) for axis in zip(*places, strict=True))
    in_turn = most(seen.paged or any(o.letters != seen.letters for o in seen.slot) for seen in showings)
    if spread < 2 or in_turn or all(seen.centred for seen in showings):
        return False
    seen = showings[0]
    return share > 0.5 or (not seen.spoken and len(places) >= 3 and share > 0.1)


def _is_copy(seen: Seen, card: list[Seen], length: float) -> bool:
    """It belongs to a page, as a slide's title does. A logo outlasts the pages that it is shown on."""
    throughout = seen.duration >= THROUGHOUT * length
    lasting = seen.duration / 2 if throughout else 0
    body = [other for other in card if other.bottom > MARGIN and not other.low and other.duration > lasting]
    akin = [other for other in body if LARGER * other.size < seen.size or are_aligned(seen, other)]
    return len(akin) >= 2 or (seen.paged and not throughout)
