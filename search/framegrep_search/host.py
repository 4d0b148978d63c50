"""Put a video's text into another application's own Elasticsearch documents."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any
from urllib.parse import quote, urlencode

from framegrep_search.cues import cues
from framegrep_search.hits import Tier
from framegrep_search.index import Server, parse
from framegrep_search.matching.folding import fold, is_unspaced
from framegrep_search.matching.phrase import Phrase
from framegrep_search.records import Kind, Line, Role
from framegrep_search.stores.base import IndexUnavailable
from framegrep_search.stores.connection import Connection, NotFound, refusal

CONFLICT_RETRIES = 5  # the host may be writing to the same document


class HostField:
    """A field of nested objects, one for each cue, in the host's documents. The host runs the searches."""

    def __init__(self, name: str = "screen_text") -> None:
        self.name = name

    def mapping(self) -> dict[str, Any]:
        """The properties to add to the host's mapping before the first write."""
        properties = {
            "words": {"type": "text", "analyzer": "whitespace"},
            "text": {"type": "text", "index": False},
            **{name: {"type": "keyword"} for name in ("kind", "role", "language")},
            **{name: {"type": "double"} for name in ("start", "end", "confidence")},
        }
        return {self.name: {"type": "nested", "dynamic": False, "properties": properties}}

    def query(self, text: str, kind: Kind | None = None, role: Role | None = None) -> dict[str, Any]:
        """A clause to combine with the host's own. Each result's inner hits are its best cues."""
        query, words = parse(text), f"{self.name}.words"
        if not query.phrases:
            return {"match_none": {}}
        tiers = [{"match_phrase": {words: " ".join(query.whole.words)}}] + [
            {"bool": {"filter": [_finds(phrase, tier, words) for phrase in query.phrases]}}
            for tier in (Tier.WORDS, Tier.PREFIX, Tier.TYPO)
        ]
        wanted = {"kind": kind, "role": role}
        cue = {
            "should": [{"constant_score": {"filter": tier}} for tier in tiers],  # a better match is in more
            "minimum_should_match": 1,
            "filter": [{"term": {f"{self.name}.{name}": value}} for name, value in wanted.items() if value],
        }
        return {"nested": {"path": self.name, "score_mode": "max", "query": {"bool": cue}, "inner_hits": {}}}

    def write(
        self, client: Any, index: str, document_id: str, lines: Iterable[Line], routing: str | None = None
    ) -> bool:
        """Replace the field in one document. If the host has no such document, make none and return False.

        The client is the host's `elasticsearch.Elasticsearch`, a `Server` or a URL.
        """
        document: Any = [_cue_record(cue) for cue in cues(_without_repeats(lines))]
        for name in reversed(self.name.split(".")):
            document = {name: document}
        options = {"retry_on_conflict": CONFLICT_RETRIES} | ({"routing": routing} if routing else {})
        update = _update_directly if isinstance(client, str | Server) else _update_through
        try:
            update(client, index, str(document_id), document, options)
        except NotFound as error:
            if "document missing" in str(error):
                return False
            raise
        return True


def _finds(phrase: Phrase, tier: Tier, field: str) -> dict[str, Any]:
    words = " ".join(phrase.words)
    ways: list[dict[str, Any]] = [{"match_phrase": {field: words}}]
    if len(phrase.words) == 1 and not phrase.quoted and not is_unspaced(words):
        if tier >= Tier.PREFIX:
            ways.append({"prefix": {field: words}})
        if tier >= Tier.TYPO and phrase.tolerant:
            ways.append({"fuzzy": {field: {"value": words, "fuzziness": 1, "rewrite": "constant_score"}}})
    return {"bool": {"should": ways}}


def _without_repeats(lines: Iterable[Line]) -> list[Line]:
    """Each logo once and one value of the clock: a server takes 10,000 nested objects in a document."""
    kept: dict[object, Line] = {}
    for i, line in enumerate(lines):
        kept.setdefault(
            "clock" if line.role == "clock" else (fold(line.text),) if line.role == "logo" else i, line
        )
    return list(kept.values())


def _cue_record(cue: list[Line]) -> dict[str, Any]:
    text = "\n".join(line.text for line in cue)
    return {
        "text": text,
        "words": fold(text),
        "start": min(line.start for line in cue),
        "end": max(line.end for line in cue),
        "kind": cue[0].kind,
        "role": cue[0].role,
        "language": sorted({line.language for line in cue}),
        "confidence": min(line.confidence for line in cue),
        "boxes": [list(line.box) for line in cue],
    }


def _update_directly(
    place: str | Server, index: str, name: str, document: Any, options: dict[str, Any]
) -> None:
    server = Server(place) if isinstance(place, str) else place
    # Dots are escaped too, or an id of ".." would be read as a step up the path.
    index, name = (quote(part, safe="").replace(".", "%2E") for part in (index, name))
    with closing(Connection(server.url, server.api_key, server.ca_file)) as connection:
        connection.request("POST", f"/{index}/_update/{name}?{urlencode(options)}", {"doc": document})


def _update_through(client: Any, index: str, name: str, document: Any, options: dict[str, Any]) -> None:
    from elasticsearch import ApiError, TransportError

    try:
        client.update(index=index, id=name, doc=document, **options)
    except ApiError as error:
        raise refusal("the host's address", error.status_code, error.body) from error
    except TransportError as error:
        raise IndexUnavailable(f"The host's search server does not answer: {error}") from error
