"""Which reader, if any, reads lines after the neural one, and which lines."""

from dataclasses import replace

from framegrep_indexer import plugins
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.protocols import Reader
from framegrep_indexer.read import scripts

ACCENTED = {"vie", "yor"}  # the neural reader takes these for any Latin text, and drops the letters it lacks


def reads_all(options: ReadOptions) -> bool:
    """Otherwise a second reader gets only what the neural one cannot read."""
    return options.reader != "neural" or bool(ACCENTED.intersection(scripts.packs(options.lang)))


def second_reader(options: ReadOptions) -> Reader | None:
    if reads_all(options):
        return plugins.load("reader", "tesseract" if options.reader == "neural" else options.reader)(options)
    lacking = tuple(pack for pack in scripts.packs(options.lang) if scripts.needs_tesseract([pack]))
    return plugins.load("reader", "tesseract")(replace(options, lang=lacking)) if lacking else None
