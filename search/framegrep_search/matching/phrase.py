"""Words that must stand together: where a text holds them, and the clause that finds such a text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from framegrep_search.hits import Range, Tier
from framegrep_search.matching import terms
from framegrep_search.matching.folding import is_unspaced
from framegrep_search.matching.terms import GRAM, LONG, MAX_WORD, Clause, Similar, all_of, any_of, parts_of

MIN_TYPO = 4  # letters or characters; one edit from anything shorter is just another word
TYPO_HEAD = 6  # characters that are enough to find the lines to check
NO_DIGITS = str.maketrans("", "", "0123456789")


class Match(NamedTuple):
    tier: Tier
    ranges: list[Range]  # of letters, not counting spaces


class Words:
    """A folded text, with positions counted in letters so that spaces can be ignored."""

    def __init__(self, folded: str) -> None:
        self.words = folded.split()
        self.letters = "".join(self.words)
        self.edges = list(accumulate(map(len, self.words), initial=0))

    def gaps(self, start: int, end: int) -> list[int]:
        """Where spaces fall strictly between two positions, counted from the first."""
        return [
            edge - start
            for edge in self.edges[bisect_right(self.edges, start) : bisect_left(self.edges, end)]
        ]

    def is_part(self, start: int, end: int) -> bool:
        """Whether these letters are a number within a word, or all that stands beside one: CCTV13, 5pm."""
        number = bisect_right(self.edges, start) - 1
        edges = accumulate(map(len, parts_of(self.words[number])), initial=self.edges[number])
        return (start, end) in pairwise(edges)


class Phrase(Words):
    """A word of a query, or several that were quoted or typed with no space: don't, 5:30, 渡轮码头."""

    def __init__(self, folded: str, quoted: bool, shortest_typo: int = MIN_TYPO) -> None:
        super().__init__(folded)
        self.quoted = quoted
        self.spaced = not all(map(is_unspaced, self.words))
        self._runs = [(unspaced, len("".join(run))) for unspaced, run in terms.runs(self.words)]
        self._misspellable = {
            word for word in self.words if shortest_typo <= len(word) < MAX_WORD and not word.isdigit()
        }
        self._characters_may_slip = len(self.words) >= MIN_TYPO and any(map(is_unspaced, self.words))
        self.tolerant = not quoted and (bool(self._misspellable) or self._characters_may_slip)

    def find(self, text: Words) -> Match | None:
        """Every place of the best tier, short of a typo, at which the text has these letters."""
        found: dict[Tier, list[Range]] = {}
        start = text.letters.find(self.letters)
        while start >= 0:
            end = start + len(self.letters)
            if (tier := self._tier_at(text, start, end)) is not None:
                found.setdefault(tier, []).append((start, end))
            start = text.letters.find(self.letters, start + 1)
        return Match(*min(found.items())) if found else None

    def _tier_at(self, text: Words, start: int, end: int) -> Tier | None:
        starts, ends = start in text.edges, end in text.edges
        if self.quoted and not (starts and ends):
            return None
        if starts and text.gaps(start, end) == self.edges[1:-1]:
            return Tier.WORDS if ends else Tier.PREFIX
        for unspaced, length in self._runs:
            if not unspaced and not _is_no_accident(text, start, start + length):
                return None
            start += length
        return Tier.SPACING

    def find_typo(self, text: Words) -> Match | None:
        if self.tolerant:
            count = len(self.words)
            for size in (count, count + 1, count - 1) if self._characters_may_slip else (count,):
                starts = range(len(text.words) - size + 1)
                if found := [i for i in starts if self._is_typo(text.words[i : i + size])]:
                    return Match(Tier.TYPO, [(text.edges[i], text.edges[i + size]) for i in found])
        return None

    def _is_typo(self, words: list[str]) -> bool:
        if self._characters_may_slip and one_edit_apart(self.words, words):
            return all(is_unspaced(word) or word in words for word in self.words)
        return len(words) == len(self.words) and all(
            ours == theirs or (ours in self._misspellable and _is_misspelt(ours, theirs))
            for ours, theirs in zip(self.words, words, strict=True)
        )

    def clause(self, tier: Tier) -> Clause:
        """Finds every text that matches at this tier or a better one."""
        ways = [terms.in_order(self.words, open_ended=tier >= Tier.PREFIX and not self.quoted)]
        if tier >= Tier.SPACING and self.spaced:
            ways.append(terms.respaced(self.words))
        if tier >= Tier.TYPO and self.tolerant:
            ways += self._typo_clauses()
        return any_of(ways)

    def _typo_clauses(self) -> Iterator[Clause]:
        head = self.words[:TYPO_HEAD]
        if self._misspellable:
            yield all_of(Similar(word) if word in self._misspellable else terms.whole(word) for word in head)
        if self._characters_may_slip:
            for i in range(len(head)):  # wrong, missing or with another beside it; then swapped
                yield all_of(terms.in_order(part) for part in (head[:i], head[i + 1 :]) if part)
                if 0 < i < len(head) - 2:
                    yield terms.in_order([*head[:i], head[i + 1], head[i], *head[i + 2 :]])


def _is_no_accident(text: Words, start: int, end: int) -> bool:
    """Whether these letters may be meant as a word: "sea side" holds seaside, but "are still" not rest."""
    if end - start >= LONG or (start in text.edges and end in text.edges) or text.is_part(start, end):
        return True
    return end - start >= GRAM and not text.gaps(start, end)


def _is_misspelt(a: str, b: str) -> bool:
    """Another number is another thing: CCTV12 is no slip for CCTV13."""
    return one_edit_apart(a, b) and a.translate(NO_DIGITS) != b.translate(NO_DIGITS)


def one_edit_apart(a: Sequence[str], b: Sequence[str]) -> bool:
    """Whether one item at most is wrong, missing, extra or swapped with the next."""
    from rapidfuzz.distance import OSA  # most searches fill their page before they come to typos

    return OSA.distance(a, b, score_cutoff=1) <= 1
