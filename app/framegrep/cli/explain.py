"""`framegrep explain`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from framegrep.cli.options import with_reading_options
from framegrep.cli.terminal import harmless, say, say_remarks
from framegrep.errors import BadInput
from framegrep.options import parse_time, read_options
from framegrep.reading import explained, local_file
from framegrep.wording import clock

AROUND = 6.0  # seconds read on either side, from which kinds and roles are judged


@with_reading_options
def explain(
    name: Annotated[str, Argument(metavar="VIDEO", help="The file to read.")],
    at: Annotated[str, Option(metavar="TIME", help="The moment to show: 90, 1:30 or 1m30s.")],
    options: dict[str, Any],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="The picture. [default: STEM-90s.png]")
    ] = None,
) -> None:
    """Draw what is read at one moment. Shows boxes, kinds, roles, readings and binarised crops.

    \b
    Examples:
      framegrep explain news.mp4 --at 1:30
      framegrep explain drama.mkv --at 12.5 --lang ko -o why.png
    """
    from framegrep.formats import files
    from framegrep_indexer import explain, pipeline, spans
    from framegrep_indexer.video import inspect

    video, t = local_file(name), parse_time(at)
    if not parse_time(options.get("start", 0)) <= t < parse_time(options.get("end", t + 1)):
        raise BadInput("--at must lie between --from and --to")
    stretch = read_options(**{"start": max(0, t - AROUND), "end": t + AROUND} | options)
    output = output or Path(f"{video.stem}-{t:g}s.png")
    if output.suffix.lower() != ".png":
        raise BadInput(f"{output}: the picture's name must end in .png")
    files.check_ours(output)
    try:
        if 0 < (duration := inspect(video).duration) <= t:
            raise BadInput(f"the video ends at {clock(duration)}")
        transcript = spans.join([pipeline.read_span(video, stretch)])
        lines = [line for line in transcript.lines if line.start <= t < line.end]
        picture = explain.draw(video, t, lines)
    except Exception as error:
        raise explained(error, str(video)) from error
    with files.marked(output, files.Mark(str(video), None)) as draft:
        picture.save(draft, "PNG")
    for number, line in enumerate(lines, 1):
        when = f"{clock(line.start)}-{clock(line.end)}"
        print(number, when, explain.describe(line), harmless(line.text), sep="\t")
    say_remarks(str(video), len(lines), transcript.unread, transcript.notes)
    say(f"wrote {output}")
