"""Thumbnails, crops and previews, made in child processes and kept in a cache of bounded size."""

import os
import shutil
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import anyio
from anyio import to_process, to_thread
from starlette.requests import ClientDisconnect

from framegrep.library import Library
from framegrep.library.records import Video
from framegrep.web import stills
from framegrep_indexer.errors import BadVideo
from framegrep_indexer.options import ReadOptions

CACHE_BYTES = 1 << 30
PATIENCE_SECONDS = 120
MOST_PROCESSES = 4


class Pictures:
    def __init__(self, library: Library) -> None:
        self._library, self._folder = library, library.folder / "cache"
        # Previews wait apart, since one takes as long as a page of thumbnails.
        processes = min(ReadOptions().cores, MOST_PROCESSES)
        self._turns = {suffix: anyio.CapacityLimiter(processes) for suffix in (".jpg", ".mp4")}
        self._room = 0  # bytes to write before the next trim

    async def get(
        self, video: Video, name: str, gone: Callable[[], Awaitable[bool]], make: stills.Maker, *details: Any
    ) -> Path:
        """The cached file, made now if need be, unless whoever asked for it is `gone` by its turn."""
        path = self._folder / str(video.id) / f"{(video.checksum or '')[:16]}-{name}"
        if not path.exists():
            async with self._turns[path.suffix]:
                if await gone():
                    raise ClientDisconnect
                if not path.exists():
                    await self._make(video, path, make, details)
        return path

    def forget(self, video_id: int) -> None:
        shutil.rmtree(self._folder / str(video_id), ignore_errors=True)

    def trim(self) -> None:
        """Drop what was made of videos that have gone, and then the oldest files."""
        known = {str(video_id) for video_id in self._library.searcher.revisions()}
        files = []
        for path in self._folder.glob("*/[!.]*"):
            with suppress(OSError):
                status = path.stat()
                files.append((path.parent.name in known, status.st_mtime, status.st_size, os.fspath(path)))
        room = CACHE_BYTES
        for wanted, _, size, name in sorted(files, reverse=True):
            room -= size
            if room < 0 or not wanted:
                Path(name).unlink(missing_ok=True)

    async def _make(self, video: Video, path: Path, make: stills.Maker, details: tuple[Any, ...]) -> None:
        if self._room <= 0:
            self._room = CACHE_BYTES // 10
            await to_thread.run_sync(self.trim)
        location = await to_thread.run_sync(self._library.videos.location, video.id)
        try:
            with anyio.fail_after(PATIENCE_SECONDS):
                self._room -= await to_process.run_sync(
                    stills.run, make, location, path, details, cancellable=True
                )
        except (TimeoutError, anyio.BrokenWorkerProcess):
            raise BadVideo("this part of the video cannot be decoded") from None
