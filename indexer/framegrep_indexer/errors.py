"""Why a video cannot be read."""

from framegrep_search.errors import FramegrepError


class BadVideo(FramegrepError):
    """The file is missing, empty, not a video or past a limit. Trying again will not help."""


class BadOption(FramegrepError):
    """A reading option is wrong, or names something that is not installed."""
