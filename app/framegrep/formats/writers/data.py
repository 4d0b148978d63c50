"""Every line, for programs, spreadsheets and people."""

import csv
import io
import re

from framegrep.formats.format import Format
from framegrep.formats.writers.common import json_line, one_line, player_cues
from framegrep_search.records import NO_BOX, Transcript
from framegrep_search.timecode import timecode_at

COLUMNS = ("video", "start", "end", "timecode", "text", "kind", "role", "language", "confidence", "source")
# Where a cell may start as a formula. Many locales split on semicolons, whatever the quotes say.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-=+@－＝＋＠])")


def _json(transcript: Transcript) -> str:
    return json_line(transcript.to_dict())


def _json_lines(transcript: Transcript) -> str:
    return "".join(json_line({"video": transcript.video.path} | line.to_dict()) for line in transcript.lines)


def _text(transcript: Transcript) -> str:
    return "\n".join("\n".join(cue.rows) + "\n" for cue in player_cues(transcript))


def _csv(transcript: Transcript) -> str:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow((*COLUMNS, "x0", "y0", "x1", "y1"))
    for line in transcript.lines:
        cells = line.to_dict() | {
            "video": _cell(transcript.video.path),
            "timecode": timecode_at(transcript.video, line.start),
            "text": _cell(line.text),
            "source": line.source,
        }
        writer.writerow([cells[name] for name in COLUMNS] + [*(line.box if line.box != NO_BOX else [""] * 4)])
    return "\ufeff" + table.getvalue()  # without the mark, Excel garbles all but ASCII


def _cell(text: str) -> str:
    return _FORMULA.sub(r"\1'", one_line(text))


JSON = Format("JSON", "json", "application/json", _json, other_sources=True)
JSON_LINES = Format("JSON Lines", "jsonl", "application/jsonl", _json_lines, other_sources=True)
CSV = Format("CSV", "csv", "text/csv", _csv, other_sources=True)
TEXT = Format("Plain text", "txt", "text/plain", _text)
