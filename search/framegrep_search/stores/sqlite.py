"""Passages in one SQLite file, found through FTS5."""

import json
import math
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from framegrep_search.documents import Video
from framegrep_search.hits import Filters
from framegrep_search.matching.folding import is_unspaced
from framegrep_search.matching.phrase import one_edit_apart
from framegrep_search.matching.terms import AllOf, Clause, Similar, all_of, any_of, terms_of
from framegrep_search.passages import (
    MAX_VIDEO,
    VIDEO_SHIFT,
    Passage,
    keys_of,
    tag,
    tag_clauses,
    video_record,
)
from framegrep_search.stores.base import FORMAT, Batch, Candidate, IndexRefused, IndexUnavailable

SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS videos (id INTEGER PRIMARY KEY, revision INTEGER, added REAL, record TEXT);
CREATE INDEX IF NOT EXISTS videos_added ON videos (added);
CREATE TABLE IF NOT EXISTS passages (key INTEGER PRIMARY KEY, words TEXT, tags TEXT, record TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(
    text, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '^_+~=#'");
INSERT INTO terms (terms, rank) VALUES ('hashsize', 64000000);
CREATE TABLE IF NOT EXISTS words (
    length INTEGER, word TEXT, backwards TEXT, PRIMARY KEY (length, word)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS words_backwards ON words (length, backwards);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
VIDEO = f"{MAX_VIDEO} - (terms.rowid >> {VIDEO_SHIFT})"
DATED = "added >= :since AND added < :before"
FETCH = f"""
SELECT key, words, passages.record, videos.record
FROM terms CROSS JOIN videos ON id = {VIDEO} CROSS JOIN passages ON key = terms.rowid
WHERE terms MATCH :match AND terms.rowid >= :start AND terms.rowid < :stop AND {DATED}
    AND (:videos IS NULL OR {VIDEO} IN (SELECT value FROM json_each(:videos)))
ORDER BY terms.rowid LIMIT :count
"""
FEW_VIDEOS = 40  # up to here their tags skip straight to them
DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class SqliteStore:
    """Connects for each operation, which is cheap, and right across threads, forks and a replaced file."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def fetch(self, clause: Clause, filters: Filters, start: int, count: int) -> list[Candidate]:
        clauses = [clause, *tag_clauses(filters)]
        if filters.videos and len(filters.videos) <= FEW_VIDEOS:
            clauses.append(any_of(tag("video", video) for video in filters.videos))
        values = {
            "count": count,
            "videos": None if filters.videos is None else json.dumps(list(filters.videos)),
            "since": -math.inf if filters.added_from is None else filters.added_from,
            "before": math.inf if filters.added_before is None else filters.added_before,
        }
        with self._connect() as db:
            keys = _keys_worth_reading(db, filters, values)
            values |= {
                "match": _match(db, all_of(clauses)),
                "start": max(start, keys.start),
                "stop": keys.stop,
            }
            rows = db.execute(FETCH, values)
            return [Candidate(key, words, partial(_record, line, video)) for key, words, line, video in rows]

    def write(self, batch: Batch) -> None:
        with self._connect() as db:
            db.execute("BEGIN IMMEDIATE")
            for video, passages in batch:
                later = "SELECT 1 FROM videos WHERE id = ? AND revision > ?"
                if not db.execute(later, (video.id, video.revision)).fetchone():
                    _delete(db, video.id)
                    _insert(db, video, passages)
            _learn_words(db, _words_in(batch))

    def remove(self, video_id: int) -> None:
        with self._connect() as db:
            db.execute("BEGIN IMMEDIATE")
            _delete(db, video_id)

    def revisions(self) -> dict[int, int]:
        with self._connect() as db:
            return dict(db.execute("SELECT id, revision FROM videos"))

    @contextmanager
    def rebuilt(self, batches: Iterable[Batch]) -> Iterator["SqliteStore"]:
        fresh = SqliteStore(self.path.with_name(f"{self.path.name}.new"))
        with fresh._lock():
            fresh._erase()
            try:
                fresh._load(batches)
                yield fresh
                self._copy_from(fresh)
            finally:
                fresh._erase()

    def _load(self, batches: Iterable[Batch]) -> None:
        with self._connect() as db:
            db.execute("PRAGMA journal_mode = OFF")  # a half-built file is thrown away
            db.execute("BEGIN")
            words: set[str] = set()
            for batch in batches:
                words |= _words_in(batch)
                for video, passages in batch:
                    _insert(db, video, passages)
            _learn_words(db, words)
            db.execute("INSERT INTO terms (terms) VALUES ('optimize')")
            db.commit()
            db.execute("PRAGMA journal_mode = WAL")

    def _copy_from(self, fresh: "SqliteStore") -> None:
        """A backup is one transaction, so searchers go from the old pages to the new with no gap."""
        with fresh._connect() as source:
            try:
                with closing(sqlite3.connect(self.path, timeout=60)) as live:
                    source.backup(live)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode & 0xFF not in DAMAGED:
                    raise
                self._erase()
                self._copy_from(fresh)

    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # slow to import, and searching needs no lock

        return FileLock(f"{self.path}.lock", is_singleton=True)

    def _erase(self) -> None:
        for suffix in ("-wal", "-shm", ""):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def health(self) -> str:
        with self._connect() as db:
            db.execute("SELECT rowid FROM terms WHERE terms MATCH 'a' LIMIT 1")
        return f"SQLite {sqlite3.sqlite_version} at {self.path}"

    def close(self) -> None:
        """No connection is kept."""

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        cure = "`framegrep reindex` makes it again"
        try:
            with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as db, db:
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if not version:
                    with self._lock():  # SQLite does not wait to change the journal mode
                        db.executescript(SCHEMA)
                elif version != FORMAT:
                    raise IndexRefused(f"The search index {self.path} is from another version: {cure}.")
                db.execute("PRAGMA synchronous = NORMAL")  # what a power cut loses, `sync` brings back
                yield db
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in DAMAGED:
                raise IndexRefused(f"The search index {self.path} is damaged: {cure}.") from error
            raise IndexUnavailable(f"The search index {self.path} cannot be used: {error}.") from error


def _record(line: str, video: str) -> dict[str, Any]:
    return json.loads(line) | {"video": json.loads(video)}


def _indexed(words: str, tags: str) -> str:
    return f"{words} {tags} {terms_of(words.split())}"


def _insert(db: sqlite3.Connection, video: Video, passages: list[Passage]) -> None:
    row = video.id, video.revision, video.added, json.dumps(video_record(video))
    db.execute("INSERT INTO videos VALUES (?, ?, ?, ?)", row)
    rows = ((key, words, tags, json.dumps(record)) for key, words, tags, record in passages)
    db.executemany("INSERT INTO passages VALUES (?, ?, ?, ?)", rows)
    terms = ((key, _indexed(words, tags)) for key, words, tags, _ in passages)
    db.executemany("INSERT INTO terms (rowid, text) VALUES (?, ?)", terms)


def _delete(db: sqlite3.Connection, video_id: int) -> None:
    keys = keys_of(video_id)
    gone = db.execute(
        "DELETE FROM passages WHERE key BETWEEN ? AND ? RETURNING key, words, tags", (keys[0], keys[-1])
    )
    # FTS5 keeps no text here, and must be told the terms that it is to forget.
    terms = [(key, _indexed(words, tags)) for key, words, tags in sorted(gone)]
    db.executemany("INSERT INTO terms (terms, rowid, text) VALUES ('delete', ?, ?)", terms)
    db.execute("DELETE FROM videos WHERE id = ?", (video_id,))


def _words_in(batch: Batch) -> set[str]:
    return set(" ".join(passage.words for _, passages in batch for passage in passages).split())


def _learn_words(db: sqlite3.Connection, words: set[str]) -> None:
    rows = sorted((len(word), word, word[::-1]) for word in words if not is_unspaced(word))
    db.executemany("INSERT OR IGNORE INTO words VALUES (?, ?, ?)", rows)


def _similar_words(db: sqlite3.Connection, word: str) -> list[str]:
    """One edit, even a swap, leaves what comes before the middle letter or what comes after it."""
    middle, lengths = len(word) // 2, "length IN (:n - 1, :n, :n + 1)"
    rows = db.execute(
        f"""SELECT word FROM words WHERE {lengths} AND word BETWEEN :head AND :head || char(1114111) UNION ALL
            SELECT word FROM words WHERE {lengths} AND backwards BETWEEN :tail AND :tail || char(1114111)""",
        {"n": len(word), "head": word[:middle], "tail": word[:middle:-1]},
    )
    return [word, *(other for (other,) in rows if one_edit_apart(word, other))]


def _keys_worth_reading(db: sqlite3.Connection, filters: Filters, values: dict[str, Any]) -> range:
    """Ids rise with the date added, so a range of dates is a narrow range of keys."""
    oldest, newest = (min(filters.videos), max(filters.videos)) if filters.videos else (0, MAX_VIDEO)
    if not filters.videos and (filters.added_from, filters.added_before) != (None, None):
        dated = f"SELECT ifnull(min(id), 1), ifnull(max(id), 0) FROM videos WHERE {DATED}"
        oldest, newest = db.execute(dated, values).fetchone()
    return range(keys_of(newest).start, keys_of(oldest).stop)


def _match(db: sqlite3.Connection, clause: Clause) -> str:
    """In FTS5's syntax. No term holds a quote: folding leaves only letters, marks and digits."""
    if isinstance(clause, str):
        return f'"{clause}"'
    if isinstance(clause, Similar):
        return _match(db, any_of(_similar_words(db, clause.word)))
    operator = " AND " if isinstance(clause, AllOf) else " OR "
    return f"({operator.join(_match(db, part) for part in clause.parts)})"
