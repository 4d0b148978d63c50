"""Decode, probe, track, read: one stretch of a video in, its transcript out."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version

from framegrep_indexer import cores, engine, probe
from framegrep_indexer.errors import BadOption
from framegrep_indexer.geometry import Bounds, area, intersect
from framegrep_indexer.options import ReadOptions
from framegrep_indexer.presets import EFFORTS
from framegrep_indexer.read.second import reads_all
from framegrep_indexer.tidy import tidy
from framegrep_indexer.track.drafts import Drafter
from framegrep_indexer.track.finder import Finder
from framegrep_indexer.track.track import Track
from framegrep_indexer.track.tracker import Tracker
from framegrep_indexer.video import Decoder, VideoSource, open_container
from framegrep_indexer.video.container import name_of
from framegrep_indexer.wording import Wording
from framegrep_search.records import Transcript

Progress = Callable[[float], object]


def read_span(source: VideoSource, options: ReadOptions, progress: Progress | None = None) -> Transcript:
    """Read from `options.start` to `options.end`. `progress` gets the time reached, and may raise to stop."""
    machine = cores.shared(options.cores)
    with machine.taken():
        return _read(source, options, machine, progress or (lambda t: None))


def _read(source: VideoSource, options: ReadOptions, machine: cores.Cores, progress: Progress) -> Transcript:
    parts, effort = engine.load(options), EFFORTS[options.preset]
    with open_container(source) as container:
        decoder = Decoder(container, name_of(source), machine.share, effort.frame_pixels, effort.hasty)
        finder = Finder(parts.neural, parts.stock, effort, _region(options, decoder))
        tracker = Tracker(finder, parts.neural, parts.comparer, effort.hasty)
        drafter = Drafter(parts.neural, decoder.size, decoder.info)
        wording = Wording(parts.second, reads_all(options))

        def finish(tracks: list[Track]) -> None:
            for track in tracks:
                for draft in drafter(track) if track.legible or parts.second else ():
                    wording.feed(draft)

        frames, reached = decoder.frames(options.start, options.end), options.start
        with (
            closing(machine.ahead(probe.grouped(frames, effort))) as groups,
            closing(machine.ahead(probe.steps(groups, parts.probe, effort))) as steps,
        ):
            for step in steps:
                finish(tracker.feed(step))
                reached = step.frame.end
                progress(reached)
        finish(tracker.flush())
    video = decoder.info if decoder.info.duration else replace(decoder.info, duration=round(reached, 3))
    made_by = {"version": version("framegrep"), "models": parts.names, "options": options.to_dict()}
    return Transcript(
        video, tidy(wording.flush(), options.start, reached), decoder.unread, wording.notes, made_by
    )


def _region(options: ReadOptions, decoder: Decoder) -> Bounds:
    """The part of the picture to read, in the frames' pixels."""
    (width, height), video = decoder.size, decoder.info
    x0, y0, x1, y1 = options.region or (0, 0, 1, 1)
    sx, sy = (width, height) if max(x1, y1) <= 1 else (width / video.width, height / video.height)
    region = intersect((x0 * sx, y0 * sy, x1 * sx, y1 * sy), (0, 0, width, height))
    if not area(region):
        raise BadOption(f"the region lies outside the picture, which is {video.width}×{video.height}")
    return region
