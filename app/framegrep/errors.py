"""What can go wrong in a library."""

from collections.abc import Iterator
from contextlib import contextmanager

from framegrep_search.errors import FramegrepError


class NotFound(FramegrepError):
    """The library has no such video, line or job."""


class BadInput(FramegrepError):
    """A title, a correction or the like is malformed or past its limit."""


class TooLarge(FramegrepError):
    """An upload is past the limit."""


class NoRoom(FramegrepError):
    """An upload cannot be written to the library's disk."""


class Unavailable(FramegrepError):
    """The catalogue, the broker or a video's server cannot be used now. Trying later may help."""


@contextmanager
def needs_extra(purpose: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise FramegrepError(f"{purpose} needs more packages: pip install 'framegrep[all]'") from error
