"""Finds the videos among the files, folders and URLs that the user names, without decoding any."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from framegrep.formats.readers.sidecars import sidecars_by_video
from framegrep.reading import AnyPath, reason_for
from framegrep.sources.locations import is_url, locate, shown, stamp_of, stored
from framegrep_indexer.errors import BadVideo
from framegrep_search.errors import FramegrepError

EXTENSIONS = frozenset(
    "264 265 3g2 3gp asf avi divx dv f4v flv gif h264 h265 hevc ivf m2t m2ts m2v m4v mkv mov mp4 mpeg mpg "  # noqa: SIM905
    "mts mxf nut ogm ogv qt rm rmvb ts vob webm wmv wtv y4m".split()
)
CLUTTER = frozenset({"@eadir", "#recycle", "$recycle.bin", "system volume information", "lost+found"})


class Found(NamedTuple):
    location: str
    size: int
    stamp: str  # of the file and its sidecars


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in CLUTTER


def has_video_name(name: str) -> bool:
    stem, _, extension = name.rpartition(".")
    return bool(stem) and extension.lower() in EXTENSIONS


class Scan:
    """In a folder, videos are known by their extensions. A file that is named is taken whatever its name."""

    def __init__(self, paths: Iterable[AnyPath], uploads: Path | None = None) -> None:
        self.found: dict[str, Found] = {}
        self.sidecars: dict[str, list[str]] = {}  # their names, for the videos that have any
        self.folders: list[str] = []  # those that were named
        self.problems: list[str] = []
        self._paired: dict[str, dict[str, list[str]]] = {}
        self._library = os.fspath(uploads.parent) if uploads else None
        self._visited: set[tuple[int, int]] = set()
        for given in paths:
            location = repr(given)  # for the report, if the path is empty
            try:
                location = locate(given)
                if is_url(location):
                    self._remote(location)
                else:
                    self._local(location)
            except (OSError, FramegrepError) as error:
                self._report(location, error)

    def _sidecars_of(self, location: str) -> list[Path]:
        folder, name = os.path.split(location)
        if folder not in self._paired:
            self._paired[folder] = {}
            with suppress(OSError):
                self._pair(folder, os.listdir(folder))  # noqa: PTH208
        return [Path(folder, sidecar) for sidecar in self._paired[folder].get(name, ())]

    def _pair(self, folder: str, names: list[str]) -> None:
        self._paired[folder] = sidecars_by_video(filter(has_video_name, names), names)

    def _local(self, location: str) -> None:
        status = Path(location).stat()
        if stat.S_ISDIR(status.st_mode):
            self.folders.append(location)
            self._walk(location)
        elif stat.S_ISREG(status.st_mode):
            self._take(location, status)
        else:
            raise BadVideo("not a regular file")

    def _walk(self, root: str) -> None:
        folders = [root]
        while folders:
            folder = folders.pop()
            try:
                entries = self._enter(folder)
            except OSError as error:
                self._report(folder, error)
                continue
            inner = [entry for entry in entries if self._visit(entry)]
            # Links wait until last, so that a folder is known by its own name where it has one here.
            folders[:0] = [entry.path for entry in inner if entry.is_symlink()]
            folders += [entry.path for entry in reversed(inner) if not entry.is_symlink()]

    def _enter(self, folder: str) -> list[os.DirEntry[str]]:
        """The folder's entries, or none if a link has led back to it."""
        identity = _identity(Path(folder).stat())
        if identity in self._visited:
            return []
        self._visited.add(identity)
        with os.scandir(folder) as listing:
            entries = sorted((entry for entry in listing if not is_clutter(entry.name)), key=lambda e: e.name)
        self._pair(folder, [entry.name for entry in entries])
        return entries

    def _visit(self, entry: os.DirEntry[str]) -> bool:
        """Take the entry if it is a video, and say whether it is a folder to enter."""
        try:
            if entry.is_dir():  # the library's own previews are not the user's videos
                return entry.path not in (self._library, f"{self._library}/cache")
            if has_video_name(entry.name) and stat.S_ISREG(entry.stat().st_mode) and not _is_code(entry):
                self._take(entry.path, entry.stat())
        except OSError as error:
            if has_video_name(entry.name):
                self._report(entry.path, error)
        return False

    def _take(self, location: str, status: os.stat_result) -> None:
        stamps, sidecars = [stamp_of(status)], self._sidecars_of(location)
        for sidecar in sidecars:
            with suppress(OSError):
                stamps.append(stamp_of(sidecar.stat()))
        location = stored(location, self._library) if self._library else location
        self.found[location] = Found(location, status.st_size, " ".join(stamps))
        if sidecars:
            self.sidecars[location] = [path.name for path in sidecars]

    def _remote(self, location: str) -> None:
        from framegrep.sources import remote

        files = remote.listing(location)
        if location not in files:
            self.folders.append(location)
        for url, facts in files.items():
            inside = url.removeprefix(location).split("/")
            if url == location or (has_video_name(url) and not any(map(is_clutter, inside))):
                self.found[url] = Found(url, facts["size"] or 0, remote.stamp_of(facts))

    def _report(self, location: str, error: Exception) -> None:
        reason = reason_for(error)
        self.problems.append(f"{shown(location)}: {reason.lower() if isinstance(error, OSError) else reason}")


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _is_code(entry: os.DirEntry[str]) -> bool:
    """TypeScript shares its extensions with MPEG transport streams."""
    if not entry.name.lower().endswith((".ts", ".mts")):
        return False
    with Path(entry).open("rb") as file:
        return b"\0" not in file.read(4096)
