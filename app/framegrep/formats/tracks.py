"""One subtitle track for each language of a film."""

from collections import defaultdict
from dataclasses import replace
from statistics import median

from framegrep_search.records import Line, Transcript

MIN_SHARE = 0.2  # of the main language's lines; fewer are names and loan words, not a track


def by_language(transcript: Transcript) -> dict[str, Transcript]:
    """Split the lines by language. A stray one, such as "OK" or "1999", joins the track of its row."""
    spoken: dict[str, list[Line]] = defaultdict(list)
    for line in transcript.lines:
        spoken[line.language].append(line)
    if len(spoken) > 1:
        spoken.pop("und", None)
    enough = MIN_SHARE * max(map(len, spoken.values()), default=0)
    rows = {code: median(map(_row, lines)) for code, lines in spoken.items() if len(lines) >= enough}

    tracks: dict[str, list[Line]] = {code: [] for code in rows}
    for line in transcript.lines:
        nearest = min(rows, key=lambda code: (code != line.language, abs(rows[code] - _row(line))))
        tracks[nearest].append(line)
    return {code: replace(transcript, lines=lines) for code, lines in tracks.items()}


def _row(line: Line) -> float:
    return (line.box[1] + line.box[3]) / 2
