"""Refuses at once what would otherwise pile up: requests under way, and guesses at a token."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from time import monotonic

from fastapi import HTTPException, Request

# Each kind waits apart, so that a flood of one leaves room for the others.
AT_ONCE = {"uploads": 100, "pictures": 1000, "requests": 500}
KINDS = {"upload_video": "uploads"} | dict.fromkeys(("get_thumbnail", "get_preview", "get_crop"), "pictures")
GUESSES = 100  # from one address in a minute


class Admission:
    """A dependency of every route. It runs in the event loop, so a refusal waits for no thread."""

    def __init__(self) -> None:
        self._under_way: Counter[str] = Counter()

    async def __call__(self, request: Request) -> AsyncIterator[None]:
        kind = KINDS.get(request.scope["route"].name, "requests")
        if self._under_way[kind] >= AT_ONCE[kind]:
            reason = f"the server has {AT_ONCE[kind]:,} {kind} under way, which is its limit; try again soon"
            raise HTTPException(503, reason, {"Retry-After": "5"})
        self._under_way[kind] += 1
        try:
            yield
        finally:
            self._under_way[kind] -= 1


class Guesses:
    """Only different tokens count, so a page that keeps sending a revoked one shuts nobody out."""

    def __init__(self) -> None:
        self._wrong: dict[str, set[int]] = defaultdict(set)
        self._until = 0.0

    def check(self, address: str) -> None:
        """Before a token is looked at, or the answer would still tell a right guess from a wrong one."""
        if (now := monotonic()) >= self._until:
            self._wrong, self._until = defaultdict(set), now + 60
        if len(self._wrong.get(address, ())) >= GUESSES:
            reason = "too many wrong tokens came from this address; try again in a minute"
            raise HTTPException(429, reason, {"Retry-After": "60"})

    def note_wrong(self, address: str, token: str) -> None:
        self._wrong[address].add(hash(token))
