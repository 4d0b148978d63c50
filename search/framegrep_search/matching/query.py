"""A query as people type it. No input is a syntax error."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from framegrep_search.hits import Tier
from framegrep_search.matching.folding import fold
from framegrep_search.matching.phrase import MIN_TYPO, Match, Phrase, Words
from framegrep_search.matching.terms import LONG, Clause, all_of, any_of

QUOTES = '"“”„‟«»「」『』〝〞'
PIECE = re.compile(f"[{QUOTES}]([^{QUOTES}]*)[{QUOTES}]|((?:[^\\s,;!?、。{QUOTES}]|(?<=\\d),(?=\\d))+)")
MAX_ASKED = 6  # the longest phrases go to the engine; the rest are only checked


class Query:
    def __init__(self, text: str) -> None:
        pieces = PIECE.findall(unicodedata.normalize("NFKC", text))
        parts = [(folded, bool(quoted)) for quoted, bare in pieces if (folded := fold(quoted or bare))]
        self.whole = Phrase(" ".join(folded for folded, _ in parts), any(quoted for _, quoted in parts))
        shortest_typo = MIN_TYPO - 1 if len(self.whole.letters) >= LONG else MIN_TYPO  # "teh ferry"
        self.phrases = [Phrase(folded, quoted, shortest_typo) for folded, quoted in dict.fromkeys(parts)]

    def plan(self) -> Iterator[tuple[Tier, Clause]]:
        """The tiers that a line can match at, best first, each with the clause that finds its lines."""
        if not self.phrases:
            return
        yield Tier.PHRASE, self.whole.clause(Tier.WORDS)
        possible = {
            Tier.WORDS: self.phrases[0].words != self.whole.words,
            Tier.PREFIX: any(phrase.spaced and not phrase.quoted for phrase in self.phrases),
            Tier.SPACING: self.whole.spaced,
            Tier.TYPO: any(phrase.tolerant for phrase in self.phrases),
        }
        asked = sorted(self.phrases, key=lambda phrase: -len(phrase.letters))[:MAX_ASKED]
        for tier in filter(possible.get, possible):
            each = all_of(phrase.clause(tier) for phrase in asked)
            yield tier, any_of([each, self.whole.clause(tier)]) if tier == Tier.SPACING else each

    def match(self, lines: Sequence[str]) -> tuple[Match, int] | None:
        """How a folded line matches, with the help of those below it, and how many lines that takes."""
        best = None
        for count in range(len(lines), 0, -1):
            found = self._match(lines[:count])
            if found is None:
                break
            without = self._match(lines[1:count]) if count > 1 else None
            needs_first = without is None or without.tier > found.tier  # or else the hit is a later line's
            if needs_first and (best is None or found.tier <= best[0].tier):
                best = found, count
        return best

    def _match(self, lines: Sequence[str]) -> Match | None:
        text = Words(" ".join(lines))
        whole = self.whole.find(text)
        if whole and whole.tier == Tier.WORDS:
            return Match(Tier.PHRASE, whole.ranges)
        found = []
        for phrase in self.phrases:
            if not (match := phrase.find(text) or phrase.find_typo(text)):
                return whole
            found.append(match)
        each = Match(max(match.tier for match in found), [r for match in found for r in match.ranges])
        return whole if whole and whole.tier <= each.tier else each
