"""Transcripts in the forms that other programs read, and other programs' text as lines."""

from framegrep.formats.format import Format, load, names, render

__all__ = ["Format", "load", "names", "render"]
