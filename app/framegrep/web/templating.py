"""Renders the templates. Everything that they print is escaped."""

from datetime import datetime
from pathlib import PurePath
from typing import Any, get_args
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from framegrep.library.records import State
from framegrep.web.transcript import moment_of
from framegrep.wording import clock, counted
from framegrep_indexer.options import Preset
from framegrep_search.index import MAX_QUERY
from framegrep_search.records import NO_BOX, Kind, Role

# A line's language is told by its script.
LANGUAGES = {
    "en": "English, Latin script",
    "zh": "Chinese",
    "ja": "Japanese",
    "ko": "Korean",
    "ru": "Russian, Cyrillic",
    "ar": "Arabic",
}


def link(path: str, *given: Any, **changes: Any) -> str:
    """A path with the query parameters given, and some changed. Empty ones are left out."""
    pairs = [pair for each in given for pair in each.multi_items() if pair[0] not in changes]
    query = urlencode([(name, value) for name, value in (*pairs, *changes.items()) if value])
    return f"{path}?{query}" if query else path


def capital(text: str) -> str:
    """A message as a sentence, unless it starts with a file's name."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text


environment = Environment(
    loader=PackageLoader("framegrep.web"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.filters |= {
    "clock": lambda seconds: clock(seconds).partition(".")[0],
    "day": lambda stamp: f"{datetime.fromtimestamp(stamp):%Y-%m-%d}",
    "minute": lambda stamp: f"{datetime.fromtimestamp(stamp):%Y-%m-%d %H:%M}",
    "label": lambda name: name.replace("_", " ").capitalize(),
    "file_name": lambda path: PurePath(path).name,
    "thousands": "{:,}".format,
    "capital": capital,
    "counted": counted,
}
environment.globals |= {
    "KINDS": get_args(Kind),
    "ROLES": get_args(Role),
    "STATES": get_args(State),
    "PRESETS": get_args(Preset),
    "LANGUAGES": LANGUAGES,
    "MAX_QUERY": MAX_QUERY,
    "NO_BOX": NO_BOX,
    "link": link,
    "moment_of": moment_of,
}


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    grant = getattr(request.state, "grant", None)
    text = environment.get_template(f"{template}.html").render(request=request, grant=grant, **values)
    return HTMLResponse(text.encode(errors="replace"), status)
