"""Blocks of a row or a few that come and go: subtitles, lower thirds and titles."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from framegrep_indexer.classify.roles import layout, phrasing
from framegrep_indexer.classify.roles.layout import MARGIN, Seen, most
from framegrep_search.records import Role

# Sizes are in shares of the picture's shorter side, and times in seconds.
LARGEST_CUE = 0.16
LARGEST_LONE_CUE = 0.1
LARGE_TITLE = 0.08
SMALL_TITLE = 0.04  # if it is centred
SMALLEST_PLATE = 0.025
BRIEFEST_PLATE = 2.0
USUAL_CUE = 4.0  # at most
LONG_CUE = 10.0
PAUSE = 0.6  # between cues in a flow of speech
FOOT = 0.85  # of the height; a lone row that reaches below is where subtitles are


def caption_role(block: list[Seen], kin: Sequence[Seen], crowded: bool, portrait: bool) -> Role:
    """`kin` are the centred lines of its size at other times nearby, at whatever height."""
    first, size = block[0], max(seen.size for seen in block)
    if first.low and _is_plate(block):
        return "lower_third"
    if not first.low and any(phrasing.CREDIT.search(seen.text) and not seen.spoken for seen in block):
        return "credits"
    if size < LARGEST_CUE and not first.upright and _is_subtitle(block, kin, crowded, portrait):
        return "subtitle"
    if crowded or not any(char.isalpha() for seen in block for char in seen.text):
        return "other"
    if first.low and SMALLEST_PLATE < size < LARGEST_CUE:
        return "lower_third"
    return "title" if size > (SMALL_TITLE if layout.is_centred(block) else LARGE_TITLE) else "other"


def is_stray_cue(card: list[Seen], cues: Sequence[Seen]) -> bool:
    """Whether a lone caption, high in the picture, is speech all the same. `cues` are those nearby."""
    if len(card) > 2 or len(layout.blocks(card)) > 1:
        return False
    if any(s.upright or s.duration >= LONG_CUE or any(_overlap(s, cue) for cue in cues) for s in card):
        return False
    sized = [(seen, cue) for seen in card for cue in cues if layout.are_one_size(seen, cue, 1.2)]
    if any(phrasing.is_sentence(seen.text) for seen in card):
        return bool(sized) if cues else SMALLEST_PLATE < layout.usual_size(card) < LARGEST_LONE_CUE
    alike = {cue for s, cue in sized if layout.are_aligned(s, cue) and s.text.isupper() == cue.text.isupper()}
    return len(alike) >= 2 and not any(seen.named for seen in card)


def sits_among(seen: Seen, cues: Sequence[Seen]) -> bool:
    """Whether a line is set exactly as the cues around it are, and takes its turn with them."""
    alike = [
        cue
        for cue in cues
        if layout.are_level(cue, seen, 0.2)
        and layout.are_aligned(cue, seen, 0.5)
        and layout.are_one_size(cue, seen, 1.3)
    ]
    return len(alike) >= 2 and not any(_overlap(seen, cue) for cue in alike)


def kin_of(seen: Seen, near: Sequence[Seen]) -> list[Seen]:
    return [other for other in near if layout.are_one_size(seen, other, 1.25) and not _overlap(seen, other)]


def _overlap(a: Seen, b: Seen) -> bool:
    together = min(a.line.end, b.line.end) - max(a.line.start, b.line.start)
    return together >= min(a.duration, b.duration) / 2


def _is_plate(block: list[Seen]) -> bool:
    """A name, perhaps over a post. The two rows of a cue are of one size, or in two languages."""
    first, last = block[0], block[-1]
    if first.duration < BRIEFEST_PLATE or len(block) > 3 or any(seen.spoken for seen in block):
        return False
    if any(seen.named or seen.text.isupper() for seen in block):
        stepped = first.line.language == last.line.language and first.size > 1.2 * last.size
        if stepped and not _is_brisk(last.slot):
            return True
    alone = len(block) == 1 and len(first.slot) == 1 and first.bottom > FOOT
    return not alone and any(most(other.named for other in s.slot) and not _is_brisk(s.slot) for s in block)


def _is_subtitle(block: list[Seen], kin: Sequence[Seen], crowded: bool, portrait: bool) -> bool:
    last = block[-1]
    if crowded:  # among many lines, one may be centred or read like speech by chance
        return last.low and (_is_brisk(last.slot) or most(seen.centred for seen in last.slot))
    return (last.low and layout.is_centred(block)) or any(_is_cue(seen, kin, portrait) for seen in block)


def _is_cue(seen: Seen, kin: Sequence[Seen], portrait: bool) -> bool:
    """Away from the bottom centre, a cue must show itself by its words or by its company."""
    slot = seen.slot
    if most(other.named for other in slot):
        return False
    if _is_brisk(slot):
        return True
    speech = 3 * sum(other.spoken for other in slot) >= len(slot)
    if not seen.centred:
        return speech and not seen.text.isupper() and (seen.low or len(slot) > 1)
    others = len({other.letters for other in kin})
    if seen.named or (seen.text.isupper() and not seen.spoken):
        return speech or (portrait and others >= 2 and not most(other.named for other in kin))
    if portrait:
        return seen.duration < LONG_CUE or (speech and others >= 1)
    return (speech or others >= 1) if seen.bottom < MARGIN else others >= 3


def _is_brisk(slot: Sequence[Seen]) -> bool:
    """One line follows on the heels of another, as speech does."""
    return (
        len({seen.letters for seen in slot}) >= 3
        and median(seen.duration for seen in slot) < USUAL_CUE
        and median(b.line.start - a.line.end for a, b in pairwise(slot)) < PAUSE
    )
