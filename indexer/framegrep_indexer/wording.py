"""Gives drafts their final text, drops those that are not text, and says when a script was left unread."""

import re
from dataclasses import replace

from framegrep_indexer.belief import Claim, claim_of, settle, settle_kinds
from framegrep_indexer.classify.roles.phrasing import letters
from framegrep_indexer.protocols import Crop, Reader
from framegrep_indexer.read.spelling import is_strokes
from framegrep_indexer.track.drafts import Draft
from framegrep_search.language import language_of
from framegrep_search.records import Line

BATCH = 64  # lines for each call of a second reader
FAIR, GOOD = 0.5, 0.85  # of a second reader's confidence: Tesseract's junk is mostly under the first
BEYOND = re.compile("[^\\W\\d_\0-\u024f\u3040-\u9fff\uff00-\uffef]")  # a letter that is no Latin, kana or Han
NOTABLE = 1.0  # seconds of foreign text that earn a note
UNREAD = "text in another script was left unread (first at {}); set --lang to its language, such as ko or ru"


class Wording:
    """Feed drafts, then flush. A second reader gets all lines, or only those that may be foreign."""

    def __init__(self, second: Reader | None, reads_all: bool) -> None:
        self._second, self._reads_all = second, reads_all
        self._claims: list[Claim] = []
        self._waiting: list[tuple[Claim, Crop]] = []
        self.notes: list[str] = []

    def feed(self, draft: Draft) -> None:
        claim = claim_of(draft)
        if claim.standing == "illegible" and not claim.vouched:
            return
        self._claims.append(claim)
        if self._second and (self._reads_all or claim.suspect):
            self._waiting.append((claim, draft.crop))
        if len(self._waiting) >= BATCH:
            self._read_again()

    def flush(self) -> list[Line]:
        self._read_again()
        settle_kinds(self._claims)
        settle(self._claims)
        worded = [(claim, self._worded(claim)) for claim in self._claims]
        unread = [claim.line for claim, line in worded if claim.standing == "foreign" and not line]
        self.notes = _notes(unread)
        return [replace(line, language=language_of(line.text)) for _, line in worded if line]

    def _read_again(self) -> None:
        if self._second and self._waiting:
            readings = self._second.read([crop for _, crop in self._waiting])
            for (claim, _), reading in zip(self._waiting, readings, strict=True):
                claim.second = reading
        self._waiting = []

    def _worded(self, claim: Claim) -> Line | None:
        """The less the tracker made of a line, the surer the second reader must be."""
        text, confidence = claim.second or ("", 0.0)
        folded = letters(text)
        beyond = len(BEYOND.findall(folded)) > len(folded) / 3
        if claim.standing == "foreign":
            accepted = beyond and confidence >= FAIR
        elif claim.standing != "credible":
            solid = len(folded) > 3 and not is_strokes(folded)
            accepted = (beyond or self._reads_all) and solid and confidence >= GOOD
        elif self._reads_all:
            accepted = bool(text) and confidence >= 0.3
        else:  # the tracker's reading stands, unless it is doubtful and the other is good
            accepted = beyond and confidence >= GOOD > claim.line.confidence
            if not accepted:
                return claim.line
        return replace(claim.line, text=text, confidence=confidence) if accepted else None


def _notes(unread: list[Line]) -> list[str]:
    """A lone glyph is more often an emblem than a word."""
    wide = [line for line in unread if line.box[2] - line.box[0] > 2 * (line.box[3] - line.box[1])]
    if sum(line.end - line.start for line in wide) < NOTABLE:
        return []
    minutes, seconds = divmod(int(min(line.start for line in unread)), 60)
    return [UNREAD.format(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}")]
