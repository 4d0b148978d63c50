"""Passages in Elasticsearch: a document for each line, behind an alias.

Each revision of a video is written under ids of its own. A receipt for revision -1 goes before its lines
and the true one after them. Only then are earlier revisions deleted, so writers that crash or cross lose
nothing, and leave a trace for `sync`.
"""

import json
import re
import secrets
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from framegrep_search.documents import Video
from framegrep_search.hits import Filters
from framegrep_search.matching.terms import AllOf, Clause, Similar, is_word, terms_of
from framegrep_search.passages import Passage, tag_clauses, video_record
from framegrep_search.stores.base import FORMAT, Batch, Candidate, IndexRefused, IndexUnavailable
from framegrep_search.stores.connection import Connection, NotFound

TERMS = {"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": False}
MAPPING = {
    "_meta": {"framegrep": FORMAT},
    "_source": {"excludes": ["terms"]},
    "dynamic": False,
    "properties": {
        "key": {"type": "long"},
        "words": TERMS,
        "terms": TERMS,
        "receipt": {"type": "boolean"},
        "video": {
            "properties": {"id": {"type": "long"}, "revision": {"type": "long"}, "added": {"type": "double"}}
        },
        **{name: {"type": "keyword"} for name in ("kind", "role", "language")},
        **{name: {"type": "double", "index": False} for name in ("start", "end", "confidence")},
    },
}
SETTINGS = {"index": {"sort": {"field": "key"}, "auto_expand_replicas": "0-1"}}  # sorted, to stop at one page
RECEIPT = {"term": {"receipt": True}}
BULK_BYTES = 4_000_000
SENDERS = 2
PAGE = 10_000  # the most hits that a server gives at once
MAX_TERMS = 65_536  # the most that a server takes in one list

to_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode


class ElasticStore:
    def __init__(self, connection: Connection, alias: str) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,199}", alias):
            raise IndexRefused(
                f"{alias!r} cannot name an index: use small letters, digits, '-', '_' and '.'."
            )
        self._connection, self._alias = connection, alias

    def fetch(self, clause: Clause, filters: Filters, start: int, count: int) -> list[Candidate]:
        clauses = [*map(_query, [clause, *tag_clauses(filters)]), {"range": {"key": {"gte": start}}}]
        if filters.videos is not None:
            clauses.append(_of_videos(sorted(filters.videos)))
        dates = {"gte": filters.added_from, "lt": filters.added_before}
        if bounds := {side: date for side, date in dates.items() if date is not None}:
            clauses.append({"range": {"video.added": bounds}})
        sources = (hit["_source"] for hit in self._search(clauses, size=count, sort=["key"]))
        return [Candidate(source.pop("key"), source.pop("words"), source.copy) for source in sources]

    def write(self, batch: Batch) -> None:
        videos = [video for video, _ in batch]
        begun = _receipts(replace(video, revision=-1) for video in videos)
        try:
            self._send(begun)
        except NotFound:
            self._ensure()
            self._send(begun)
        self._send(_lines(batch))
        self._send(_receipts(videos))
        self._refresh()
        latest = dict(self._receipts(_of_videos([video.id for video in videos])))
        stale = [_before(video, revision) for video, revision in latest.items()]
        for i in range(0, len(stale), 200):  # a query may hold about a thousand clauses
            self._delete({"bool": {"should": stale[i : i + 200]}})

    def remove(self, video_id: int) -> None:
        with suppress(NotFound):
            self._refresh()  # deleting sees only what searching sees
            self._delete({"bool": {"filter": [_of_videos([video_id])], "must_not": [RECEIPT]}})
            self._delete(_of_videos([video_id]))

    def revisions(self) -> dict[int, int]:
        return dict(reversed(list(self._receipts())))  # the earliest, if a write left two

    @contextmanager
    def rebuilt(self, batches: Iterable[Batch]) -> Iterator["ElasticStore"]:
        name = f"{self._alias}.lines.{secrets.token_hex(6)}"
        fresh = ElasticStore(self._connection, f"{name}.new")
        self._ensure()
        for abandoned in self._indexes(live=False):
            self._connection.request("DELETE", f"/{abandoned}")
        fresh._create(name, {"index": SETTINGS["index"] | {"refresh_interval": "-1"}})
        fresh._load(batches)
        self._connection.request("PUT", f"/{name}/_settings", {"index": {"refresh_interval": "1s"}})
        yield fresh
        swap = [
            {"remove": {"index": name, "alias": fresh._alias}},
            {"add": {"index": name, "alias": self._alias}},
            *({"remove_index": {"index": old}} for old in self._indexes(live=True)),
        ]
        self._connection.request("POST", "/_aliases", {"actions": swap})

    def _load(self, batches: Iterable[Batch]) -> None:
        """Prepare the next batch while the server takes the last."""
        sending: deque[Future[None]] = deque()
        with ThreadPoolExecutor(SENDERS) as senders:
            for batch in batches:
                sending.append(
                    senders.submit(self._send, _lines(batch) + _receipts(video for video, _ in batch))
                )
                if len(sending) > SENDERS:
                    sending.popleft().result()
            for sent in sending:
                sent.result()
        self._refresh()

    def health(self) -> str:
        self._search([RECEIPT], size=1)  # needs no privilege beyond the index, unlike asking the cluster
        return f"Index {self._alias} on {self._connection.url}"

    def close(self) -> None:
        self._connection.close()

    def _create(self, name: str, settings: dict[str, Any]) -> None:
        body = {"settings": settings, "mappings": MAPPING, "aliases": {self._alias: {}}}
        self._connection.request("PUT", f"/{name}", body)

    def _ensure(self) -> None:
        try:
            if not self._indexes(live=True):
                self._create(f"{self._alias}.lines.0", SETTINGS)
        except IndexRefused:
            if not self._indexes(live=True):  # unless another writer has just made it
                raise

    def _indexes(self, live: bool) -> list[str]:
        """The indexes made for this alias that it points to, or those that it does not."""
        found = self._connection.request("GET", f"/{self._alias}.lines.*/_alias")
        ours = filter(re.compile(rf"{re.escape(self._alias)}\.lines\.[0-9a-f]+").fullmatch, found)
        return [name for name in ours if (self._alias in found[name]["aliases"]) == live]

    def _send(self, items: Sequence[str]) -> None:
        # Requiring the alias stops the server from making up an index with a guessed mapping.
        path = f"/{self._alias}/_bulk?require_alias=true&filter_path=errors,items.*.status,items.*.error"
        step = max(1, len(items) * BULK_BYTES // (1 + sum(map(len, items))))
        for i in range(0, len(items), step):
            self._connection.bulk(path, items[i : i + step])

    def _refresh(self) -> None:
        self._connection.request("POST", f"/{self._alias}/_refresh")

    def _delete(self, query: dict[str, Any]) -> None:
        path = f"/{self._alias}/_delete_by_query?conflicts=proceed&refresh=true"
        self._check_whole(self._connection.request("POST", path, {"query": query}))

    def _receipts(self, *clauses: dict[str, Any]) -> Iterator[tuple[int, int]]:
        options: dict[str, Any] = {"size": PAGE, "sort": ["video.id", "video.revision"], "_source": False}
        while True:
            hits = self._search([RECEIPT, *clauses], **options)
            yield from (tuple(hit["sort"]) for hit in hits)
            if len(hits) < PAGE:
                return
            options["search_after"] = hits[-1]["sort"]

    def _search(self, clauses: list[dict[str, Any]], **options: Any) -> list[dict[str, Any]]:
        body = {"query": {"bool": {"filter": clauses}}, "track_total_hits": False, **options}
        answer = self._connection.request("POST", f"/{self._alias}/_search?ignore_unavailable=true", body)
        self._check_whole(answer)
        return answer["hits"]["hits"]

    def _check_whole(self, answer: dict[str, Any]) -> None:
        """A server answers 200 even when some of its shards did not."""
        if "timed_out" not in answer:
            raise IndexRefused(f"What answers at {self._connection.url} is not a search server.")
        if answer["timed_out"] or answer.get("failures") or answer.get("_shards", {}).get("failed"):
            raise IndexUnavailable(f"Part of the index on {self._connection.url} does not answer.")


def _query(clause: Clause) -> dict[str, Any]:
    if isinstance(clause, str):
        return {"term": {"words" if is_word(clause) else "terms": clause}}
    if isinstance(clause, Similar):  # this rewrite takes every similar word, not only the first fifty
        return {"fuzzy": {"words": {"value": clause.word, "fuzziness": 1, "rewrite": "constant_score"}}}
    return {"bool": {"filter" if isinstance(clause, AllOf) else "should": list(map(_query, clause.parts))}}


def _of_videos(ids: list[int]) -> dict[str, Any]:
    lists = [{"terms": {"video.id": ids[i : i + MAX_TERMS]}} for i in range(0, len(ids), MAX_TERMS)]
    return {"bool": {"should": lists}}


def _before(video: int, revision: int) -> dict[str, Any]:
    return {
        "bool": {"filter": [{"term": {"video.id": video}}, {"range": {"video.revision": {"lt": revision}}}]}
    }


def _items(video: Video, documents: Iterable[tuple[str, dict[str, Any]]]) -> Iterator[str]:
    """Each named document with its video, which is encoded only once."""
    ending = f',"video":{to_json(video_record(video))}}}\n'
    for name, document in documents:
        yield f'{{"index":{{"_id":"{name}-{video.revision}"}}}}\n{to_json(document)[:-1]}{ending}'


def _document(passage: Passage) -> tuple[str, dict[str, Any]]:
    key, words, tags, record = passage
    return str(key), record | {"key": key, "words": words, "terms": f"{tags} {terms_of(words.split())}"}


def _lines(batch: Batch) -> list[str]:
    return [item for video, passages in batch for item in _items(video, map(_document, passages))]


def _receipts(videos: Iterable[Video]) -> list[str]:
    return [item for video in videos for item in _items(video, [(f"video-{video.id}", {"receipt": True})])]
