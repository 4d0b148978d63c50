"""Whether the tracker's reading of a line is to be believed: by itself, then by the cues in its place."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from framegrep_indexer.protocols import Reading
from framegrep_indexer.read.spelling import FOREIGN, LEAST_BULK, is_strokes
from framegrep_indexer.track.drafts import Draft
from framegrep_search.records import Line

# All that the recogniser can make of a Cyrillic or Greek word without a letter of its own kind.
LOOKALIKES = re.compile(r"(?=.*[^\W\d])[\W\dABCEHIKMNOPTXYZabceikmnopruxy]+")
CODE = re.compile("[A-Z0-9]{2}")  # a road or gate number: the only short scene text worth believing
CROWD = 3  # signs
MOSTLY = 0.35  # of the letters; with fewer foreign ones, the rest is worth keeping

# Slight: read well, but too short to believe alone. Foreign: in a script that the recogniser lacks.
Standing = Literal["credible", "slight", "foreign", "illegible"]


@dataclass
class Claim:
    line: Line  # in the tracker's words, less any marks for foreign letters
    standing: Standing
    suspect: bool  # it may be foreign, or partly so
    vouched: bool
    unsure: bool  # of its kind
    second: Reading | None = None


def claim_of(draft: Draft) -> Claim:
    line, spelling = draft.line, draft.spelling
    line = replace(line, text=" ".join(line.text.replace(FOREIGN, " ").split()))
    standing: Standing = "slight" if line.confidence >= 0.75 else "illegible"
    if _is_credible(draft):
        standing = "credible"
    lookalike = LOOKALIKES.fullmatch(line.text)
    if spelling.foreign >= MOSTLY or (spelling.foreign and lookalike):
        standing = "foreign" if standing == "credible" else "illegible"
    suspect = bool(spelling.foreign or line.confidence < 0.9 or lookalike)
    return Claim(line, standing, suspect, draft.vouched, draft.unsure)


def settle(claims: list[Claim]) -> None:
    """A doubtful line among foreign cues is one of them, and a slight one among any cues is a cue."""
    cues = [claim for claim in claims if claim.line.kind == "graphics" and not claim.line.path]
    foreign = [cue.line for cue in cues if cue.standing == "foreign"]
    known = [cue.line for cue in cues if cue.standing == "credible"]
    plain = [cue.line for cue in cues if cue.standing == "credible" and not cue.suspect]
    for claim in claims:
        company = claim.suspect and sum(_follows(claim.line, cue) for cue in foreign)
        if company and company > sum(_follows(claim.line, cue) for cue in plain):
            if claim.standing != "illegible" or claim.vouched:
                claim.line, claim.standing = replace(claim.line, kind="graphics"), "foreign"
        elif claim.standing == "slight" and any(_follows(claim.line, cue) for cue in known + foreign):
            claim.line, claim.standing = replace(claim.line, kind="graphics"), "credible"


def settle_kinds(claims: list[Claim]) -> None:
    """Signs come and go together, with their shot. A line of doubtful kind that does so with them is one."""
    signs = [claim.line for claim in claims if claim.line.kind == "scene" and claim.standing == "credible"]
    for claim in claims:
        if claim.unsure and sum(_keeps_time(claim.line, sign) for sign in signs) >= CROWD:
            claim.line = replace(claim.line, kind="scene")


def _keeps_time(line: Line, other: Line) -> bool:
    both = min(line.end, other.end) - max(line.start, other.start)
    return both > 0.6 * (max(line.end, other.end) - min(line.start, other.start))


def _follows(line: Line, cue: Line) -> bool:
    """Whether the line takes the place that a cue has just left, or is about to take."""
    if line.path or not -0.01 < max(cue.start - line.end, line.start - cue.end) < 10:
        return False
    (left, top, right, bottom), (x0, y0, x1, y1) = line.box, cue.box
    near = 0.3 * (y1 - y0)
    aligned = min(abs(left + right - x0 - x1) / 2, abs(left - x0)) < 2 * near
    return aligned and abs(top - y0) < near and abs(bottom - y1) < near


def _is_credible(draft: Draft) -> bool:
    line, letters = draft.line, draft.spelling.letters[0]
    strokes = is_strokes(letters)
    if draft.spelling.bulk >= LEAST_BULK and not strokes:
        return line.confidence >= 0.75
    if line.kind == "graphics":
        return draft.vouched and line.confidence >= 0.9
    return draft.vouched and bool(CODE.fullmatch(line.text)) and not strokes and line.confidence >= 0.98
