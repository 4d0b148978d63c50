"""What an export format is, and which lines go into it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import get_args

from framegrep_indexer import plugins
from framegrep_indexer.errors import BadOption
from framegrep_search.records import Line, Role, Transcript

ROLE_CHOICES = (*get_args(Role), "scene", "all")


@dataclass(frozen=True, slots=True)
class Format:
    """What an entry point in the group `framegrep.formats` names."""

    label: str
    extension: str
    media_type: str
    write: Callable[[Transcript], str]
    roles: tuple[str, ...] = ("all",)  # kept unless the user asks for others
    other_sources: bool = False  # also holds the lines of subtitle streams and sidecars

    def select(self, transcript: Transcript, roles: Collection[str] = ()) -> Transcript:
        wanted = set(roles or self.roles)

        def keeps(line: Line) -> bool:
            role = "scene" if line.kind == "scene" else line.role or "other"
            return (self.other_sources or line.source == "picture") and ("all" in wanted or role in wanted)

        return replace(transcript, lines=list(filter(keeps, transcript.lines)))

    def encode(self, transcript: Transcript) -> bytes:
        # A file name that is not UTF-8 comes out as an escape, which JSON reads back as it was.
        return self.write(transcript).encode(errors="backslashreplace")


def names() -> list[str]:
    return sorted(plugins.installed("format").names)


def load(name: str) -> Format:
    return plugins.load("format", name)


def render(transcript: Transcript, name: str, roles: Collection[str] = ()) -> bytes:
    """The transcript as a file in the named format."""
    check_roles(roles)
    chosen = load(name)
    return chosen.encode(chosen.select(transcript, roles))


def check_roles(roles: Collection[str]) -> None:
    for role in roles:
        if role not in ROLE_CHOICES:
            raise BadOption(f"no role is called {role!r}; choose from {', '.join(ROLE_CHOICES)}")
