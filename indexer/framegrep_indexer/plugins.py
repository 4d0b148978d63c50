"""Detectors, readers and export formats are entry points, ours as well as other packages'."""

from functools import cache
from importlib.metadata import EntryPoints, entry_points
from typing import Any, Literal

from framegrep_indexer.errors import BadOption

Group = Literal["detector", "reader", "format"]


@cache
def installed(group: Group) -> EntryPoints:
    return entry_points(group=f"framegrep.{group}s")


def check(group: Group, name: str) -> None:
    names = installed(group).names
    if name not in names:
        raise BadOption(f"no {group} is called {name!r}; choose from {', '.join(sorted(names))}")


def load(group: Group, name: str) -> Any:
    check(group, name)
    return installed(group)[name].load()
