"""SubRip, WebVTT and TTML: one cue for the lines that show together."""

from collections.abc import Iterable
from html import escape
from xml.etree.ElementTree import Element, SubElement

from framegrep.formats.format import Format
from framegrep.formats.writers.common import (
    Cue,
    main_language,
    player_cues,
    timestamp,
    without_markup,
    xml_document,
)
from framegrep_search.records import Transcript


def _srt(transcript: Transcript) -> str:
    return "".join(
        f"{number}\n{timestamp(cue.start, ',')} --> {timestamp(cue.end, ',')}\n"
        + "\n".join(map(without_markup, cue.rows))
        + "\n\n"
        for number, cue in enumerate(player_cues(transcript), 1)
    )


def webvtt(cues: Iterable[Cue]) -> str:
    return "WEBVTT\n\n" + "".join(
        f"{timestamp(cue.start)} --> {timestamp(cue.end)}\n"
        + escape("\n".join(cue.rows), quote=False)
        + "\n\n"
        for cue in cues
    )


def _vtt(transcript: Transcript) -> str:
    return webvtt(player_cues(transcript))


def _ttml(transcript: Transcript) -> str:
    root = Element("tt", {"xmlns": "http://www.w3.org/ns/ttml", "xml:lang": main_language(transcript)})
    division = SubElement(SubElement(root, "body"), "div")
    division.text = "\n"
    for cue in player_cues(transcript):
        paragraph = SubElement(division, "p", begin=timestamp(cue.start), end=timestamp(cue.end))
        paragraph.text, paragraph.tail = cue.rows[0], "\n"
        for row in cue.rows[1:]:
            SubElement(paragraph, "br").tail = row
    return xml_document(root)


SRT = Format("SubRip subtitles", "srt", "application/x-subrip", _srt, roles=("subtitle",))
VTT = Format("WebVTT subtitles", "vtt", "text/vtt", _vtt, roles=("subtitle",))
TTML = Format("TTML subtitles", "ttml", "application/ttml+xml", _ttml, roles=("subtitle",))
