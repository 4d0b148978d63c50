"""Tidies what people type into a library, and holds it to its limits."""

import json
import re
from typing import Any, get_args

from framegrep.errors import BadInput
from framegrep.jobs.queue import WHOLE, Order
from framegrep.options import parse_languages, read_options
from framegrep_search.hits import Filters
from framegrep_search.records import Kind, Role, Source

MAX_TEXT = 1000  # characters of a title, a collection, an id or a corrected line
MAX_METADATA_BYTES = 32_000
MAX_METADATA_DEPTH = 20
MAX_PRIORITY = 100
CONTROLS = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def text(name: str, value: str) -> str:
    """On one line, with single spaces."""
    if len(value) > MAX_TEXT:
        raise BadInput(f"the {name} is longer than {MAX_TEXT} characters")
    return " ".join(CONTROLS.sub(" ", value).split())


def metadata(value: Any) -> dict[str, Any]:
    try:
        encoded = json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (TypeError, ValueError, RecursionError):
        encoded = b""
    if not encoded.startswith(b"{"):
        raise BadInput("metadata must be a JSON object")
    if len(encoded) > MAX_METADATA_BYTES:
        raise BadInput(f"the metadata is larger than {MAX_METADATA_BYTES:,} bytes")
    if _depth(plain := json.loads(encoded)) > MAX_METADATA_DEPTH:
        raise BadInput(f"the metadata is nested more than {MAX_METADATA_DEPTH} deep")
    return plain


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [each for each in level if isinstance(each, dict | list)]:
        depth += 1
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]
    return depth


def details(**given: Any) -> dict[str, Any]:
    """The title, collection and metadata that are not None."""
    return {
        name: metadata(value) if name == "metadata" else text(name, value)
        for name, value in given.items()
        if value is not None
    }


def choice(name: str, value: Any, choices: Any) -> Any:
    """None, or one of a Literal's values, in any case and with any separator."""
    plain = None if value is None else re.sub("[- ]", "_", value.lower())
    if plain not in (None, *get_args(choices)):
        raise BadInput(f"no {name} is called {value!r}; choose from {', '.join(get_args(choices))}")
    return plain


def order(
    title: str | None = None,
    collection: str | None = None,
    metadata: dict[str, Any] | None = None,
    priority: int = 0,
    again: bool = False,
    keep_options: bool = False,
    **reading: Any,
) -> Order:
    if abs(priority) > MAX_PRIORITY:
        raise BadInput(f"a priority lies between -{MAX_PRIORITY} and {MAX_PRIORITY}")
    asked = options(reading) or (None if keep_options else WHOLE)
    return Order(
        asked, priority, again, details=details(title=title, collection=collection, metadata=metadata)
    )


def options(given: dict[str, Any]) -> dict[str, Any] | None:
    """Every reading option if any was given, as a job carries them."""
    chosen = read_options(**given).to_dict()
    return chosen if any(given.get(name) is not None for name in chosen) else None


def filters(**given: Any) -> Filters:
    for name, choices in (("kind", Kind), ("role", Role), ("source", Source)):
        given[name] = choice(name, given.get(name), choices)
    if language := given.get("language"):
        given["language"] = parse_languages(language)[0]
    if isinstance(given.get("collections"), str):
        given["collections"] = [given["collections"]]
    return Filters(**given)
