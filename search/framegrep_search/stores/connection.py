"""Requests to Elasticsearch or OpenSearch in plain JSON, with back-off.

Elastic's own client refuses OpenSearch, and its transport takes longer to import than a search may last.
"""

import json
import random
import ssl
from collections.abc import Iterator, Sequence
from pathlib import Path
from time import sleep
from typing import Any
from urllib.parse import unquote

import urllib3

from framegrep_search.stores.base import IndexRefused, IndexUnavailable

PAUSES = (0.2, 0.4, 0.8, 1.6, 3.2)  # seconds before each further try
BUSY = (429, 502, 503, 504)
SEARCH_TIMEOUT = urllib3.Timeout(connect=5, read=20)
WRITE_TIMEOUT = urllib3.Timeout(connect=5, read=120)


class NotFound(IndexRefused):
    """The index or the document does not exist."""


class Connection:
    def __init__(self, url: str, api_key: str | None = None, ca_file: Path | None = None) -> None:
        parts = _parse(url)
        self.url = parts._replace(auth=None).url.rstrip("/")  # safe to show
        self._headers = {"accept": "application/json"}
        if api_key:
            self._headers["authorization"] = f"ApiKey {api_key.strip()}"
        elif parts.auth:
            self._headers |= urllib3.make_headers(basic_auth=unquote(parts.auth), basic_auth_encoding="utf-8")
        trust = _trust(ca_file) if parts.scheme == "https" else None
        self._pool = urllib3.PoolManager(maxsize=16, ssl_context=trust)

    def request(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        return self._send(method, path, None if body is None else json.dumps(body), "application/json")

    def bulk(self, path: str, items: Sequence[str]) -> None:
        """Send items, each an action and its document, and again those that the server is too busy for."""
        for _ in _tries():
            answer = self._send("POST", path, "".join(items), "application/x-ndjson")
            results = [item["index"] for item in answer["items"]] if answer["errors"] else []
            failed = [
                (item, result) for item, result in zip(items, results, strict=False) if "error" in result
            ]
            if not failed:
                return
            if refused := [result for _, result in failed if result["status"] not in BUSY]:
                what = f"{len(refused)} of {len(items)} documents"
                raise refusal(self.url, refused[0]["status"], refused[0], what)
            items = [item for item, _ in failed]
        raise refusal(self.url, failed[0][1]["status"], failed[0][1])

    def _send(self, method: str, path: str, body: str | None, media_type: str) -> Any:
        headers = self._headers | ({} if body is None else {"content-type": media_type})
        for _ in _tries():
            try:
                response = self._pool.request(
                    method,
                    self.url + path,
                    body=body and body.encode(errors="backslashreplace"),  # as JSON escapes a surrogate
                    headers=headers,
                    redirect=False,
                    timeout=SEARCH_TIMEOUT if "/_search" in path else WRITE_TIMEOUT,
                    # Once more, at once: a kept connection may have died. Every request is safe to repeat.
                    retries=urllib3.Retry(1, allowed_methods=None, respect_retry_after_header=False),
                )
            except urllib3.exceptions.MaxRetryError as error:
                raise self._unreachable(error.reason) from error
            if response.status not in BUSY:
                break
        try:
            answer = json.loads(response.data)
        except ValueError:
            raise refusal(self.url, response.status, {"error": "its answer is not JSON"}) from None
        if response.status >= 300:
            raise refusal(self.url, response.status, answer)
        return answer

    def _unreachable(self, cause: Exception | None) -> Exception:
        if isinstance(cause, urllib3.exceptions.SSLError) and not isinstance(cause.args[0], ssl.SSLEOFError):
            return IndexRefused(
                f"No trusted connection to {self.url}; check the URL and the CA file: {cause}"
            )
        return IndexUnavailable(
            f"The search server at {self.url} does not answer. Try again when it is back."
        )

    def close(self) -> None:
        self._pool.clear()


def refusal(url: str, status: int, answer: Any, what: str = "the request") -> Exception:
    """The error for a failed request or bulk item."""
    error = answer.get("error", answer) if isinstance(answer, dict) else answer
    if isinstance(error, dict):
        error = (error.get("root_cause") or [error])[0].get("reason", error)
    reason = " ".join(str(error).split())[:300]
    if status == 429 or status >= 500:
        return IndexUnavailable(f"The search server at {url} cannot cope now ({status}): {reason}")
    if status == 401:
        return IndexRefused(f"The search server at {url} wants another API key, or user and password.")
    kind = NotFound if status == 404 else IndexRefused
    return kind(f"The search server at {url} refused {what} ({status}): {reason}")


def _tries() -> Iterator[None]:
    yield
    for pause in PAUSES:
        sleep(pause * random.uniform(0.5, 1))  # so that workers do not all come back together
        yield


def _parse(url: str) -> urllib3.util.Url:
    try:
        parts = urllib3.util.parse_url(url.strip())
    except urllib3.exceptions.LocationParseError:
        parts = urllib3.util.Url()
    if parts.scheme not in ("http", "https") or not parts.host or parts.query or parts.fragment:
        raise IndexRefused(  # the URL is not shown: it may hold a password
            "The search server's URL must look like https://host:9200, with any password percent-encoded."
        )
    return parts


def _trust(ca_file: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise IndexRefused(f"Cannot read certificates from {ca_file}: {error.strerror}") from error
