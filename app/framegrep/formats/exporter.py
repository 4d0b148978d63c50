"""Sends transcripts to standard output, into a folder, or beside their videos."""

import os
import shlex
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from framegrep.formats import files, naming, tracks
from framegrep.formats.format import Format, load, names
from framegrep_search.errors import FramegrepError
from framegrep_search.records import Transcript


@dataclass
class Exporter:
    format: Format
    say: Callable[[object], None]
    folder: Path | None = None
    sidecars: bool = False  # beside each video, one for each language
    per_language: bool = False
    track: str | None = None  # only this language
    roles: Collection[str] = ()
    base_url: str | None = None  # where the videos are published
    failed: bool = False

    def begin(self, videos: Sequence[str]) -> list[str]:
        """Choose the names, and return the videos whose output has somewhere to go."""
        self.stems = naming.stems(videos)
        distinct = list({tuple(stems): video for video, stems in self.stems.items()}.values())
        if not (self.folder or self.sidecars):
            if len(distinct) > 1 or self.per_language:
                raise FramegrepError("several files cannot share standard output; add -o DIR")
            return distinct
        if self.folder:
            self._make_folder(self.folder)
        return [video for video in distinct if self._has_room(video)]

    def save(self, transcript: Transcript) -> None:
        """Write one video's output. What goes wrong is said and remembered, not raised."""
        kept = self.format.select(transcript, self.roles)
        parts = self._parts(kept)
        if transcript.lines and not any(part.lines for part in parts.values()):
            self.say(f"{transcript.video.path}: {self._why_empty(kept)}")
        for suffix, part in parts.items():
            try:
                self._write(part, suffix)
            except FramegrepError as error:
                self.refuse(error)

    def refuse(self, error: object) -> None:
        self.say(error)
        self.failed = True

    def _make_folder(self, folder: Path) -> None:
        if folder.suffix and not folder.is_dir() and (name := _format_of(folder, self.format)):
            typed = shlex.quote(str(folder))
            raise FramegrepError(
                f"-o takes a folder. For one file, use `--format {name} > {typed}` in place of -o; "
                "for a folder of that name, make it first"
            )
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise FramegrepError(f"{folder}: cannot write there")

    def _has_room(self, video: str) -> bool:
        """Look before reading, where the name is known by then: reading can take hours."""
        try:
            if self.sidecars and not Path(video).is_file():
                raise FramegrepError(f"{video}: no such file on disk, so there is nowhere for a sidecar")
            if not (self.sidecars or self.per_language):
                files.check_ours(self._path(video, None, ""))
        except (FramegrepError, OSError) as error:
            self.refuse(error)
            return False
        return True

    def _parts(self, kept: Transcript) -> dict[str, Transcript]:
        """The files to write, by what follows the stem in their names."""
        split = tracks.by_language(kept) if self.track or self.sidecars or self.per_language else {}
        if self.sidecars or self.per_language:
            return {f".{code}": part for code, part in split.items() if self.track in (None, code)}
        return {"": split.get(self.track, replace(kept, lines=[])) if self.track else kept}

    def _why_empty(self, kept: Transcript) -> str:
        if kept.lines:
            return f"it has no {self.track} track, only {', '.join(tracks.by_language(kept))}"
        roles = " or ".join(self.roles or self.format.roles)
        return f"it has text, but none on screen with the role {roles}; --role all keeps every line"

    def _write(self, part: Transcript, suffix: str) -> None:
        video = part.video
        if self.base_url:
            url = f"{self.base_url.rstrip('/')}/{quote(os.fsencode(Path(video.path).name))}"
            part = replace(part, video=replace(video, path=url))
        data = self.format.encode(part)
        if not (self.folder or self.sidecars):
            files.print_marked(data, files.Mark(_absolute(video.path), video.checksum))
            return
        path = self._path(video.path, video.checksum, suffix)
        if not _is_free(path, video.path, video.checksum):
            raise FramegrepError(f"{path}: left alone, as it belongs to another video")
        with files.marked(path, files.Mark(_relative(video.path, path), video.checksum)) as draft:
            draft.write_bytes(data)
        if self.folder and path.name != f"{Path(video.path).stem}{suffix}.{self.format.extension}":
            self.say(f"{video.path}: written as {path}")

    def _path(self, video: str, checksum: str | None, suffix: str) -> Path:
        """The first of a video's names that holds no other video's output."""
        ending = f"{suffix}.{self.format.extension}"
        if not self.folder:
            return Path(video).with_name(Path(video).stem + ending)
        paths = [self.folder / (stem + ending) for stem in self.stems[video]]
        return next((path for path in paths if _is_free(path, video, checksum)), paths[-1])


def _format_of(path: Path, chosen: Format) -> str | None:
    """The format that writes files with this suffix: the chosen one if it does, or else the plainest."""
    formats = {name: load(name) for name in names()}
    fitting = [name for name in formats if f".{formats[name].extension}".endswith(path.suffix.lower())]
    return min(
        fitting, key=lambda name: (formats[name] != chosen, len(formats[name].extension)), default=None
    )


def _is_free(path: Path, video: str, checksum: str | None) -> bool:
    mark = files.mark_of(path)
    if not mark or mark.video in (_relative(video, path), _absolute(video)):
        return True
    moved = checksum and mark.checksum == checksum and not (path.parent / mark.video).exists()
    return bool(moved)


def _relative(video: str, output: Path) -> str:
    return video if "://" in video else os.path.relpath(_absolute(video), output.parent.resolve())


def _absolute(video: str) -> str:
    return video if "://" in video else str(Path(video).parent.resolve() / Path(video).name)
