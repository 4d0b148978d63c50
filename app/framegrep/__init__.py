"""Search the text on screen in video.

Each public name is imported when it is first used, so that searching never loads a picture library and
reading never loads a database.
"""

from typing import Any

_HOMES = {
    "framegrep.formats": ("Format",),
    "framegrep_indexer": ("plugins",),
    "framegrep.errors": ("NotFound",),
    "framegrep.jobs.webhook": ("verify_webhook",),
    "framegrep.library": ("Library",),
    "framegrep.settings": ("Settings",),
    "framegrep_search.hits": ("Filters", "Hit", "Page", "VideoHits"),
    "framegrep_search.host": ("HostField",),
    "framegrep_search.index": ("BadQuery", "IndexRefused", "IndexUnavailable", "Server"),
    "framegrep.jobs.tasks": ("HostDocuments", "register_tasks"),
    "framegrep.reading": ("extract", "extract_many"),
    "framegrep_indexer.errors": ("BadOption", "BadVideo"),
    "framegrep_indexer.options": ("ReadOptions",),
    "framegrep_indexer.protocols": ("Crop", "Detector", "Reader", "Reading"),
    "framegrep_search.errors": ("FramegrepError",),
    "framegrep_search.records": ("Gap", "Line", "Transcript", "VideoInfo"),
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names}

__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'framegrep' has no attribute {name!r}")
    return getattr(__import__(_HOME_OF[name], fromlist=[name]), name)


def __dir__() -> list[str]:
    return __all__
