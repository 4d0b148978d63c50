"""Tokens, and what each allows. Only their hashes are kept."""

import hashlib
import json
import os
import re
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from framegrep.errors import BadInput, NotFound
from framegrep.formats.files import whole
from framegrep.library import checks
from framegrep.settings import BadSetting

VARIABLE = "FRAMEGREP_TOKEN"


@dataclass(frozen=True, slots=True)
class Grant:
    name: str
    admin: bool = False
    collections: list[str] | None = None  # None: the whole library

    @property
    def summary(self) -> str:
        return f"{'admin' if self.admin else 'read-only'}, {', '.join(self.collections or ['all videos'])}"


class Tokens:
    """The file is read for each request, so that a token stops working as soon as it is revoked."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "tokens.json"
        given = os.environ.get(VARIABLE, "").strip()
        if given and not re.fullmatch("[!-~]{16,}", given):
            raise BadSetting(f"{VARIABLE} must have 16 or more ASCII characters, and no space")
        self._given = {_digest(given): Grant(VARIABLE, admin=True)} if given else {}

    def exist(self) -> bool:
        return bool(self._given or self.stored())

    def grant_of(self, token: str) -> Grant | None:
        return (self.stored() | self._given).get(_digest(token.strip()))

    def stored(self) -> dict[str, Grant]:
        try:
            return {digest: Grant(**grant) for digest, grant in json.loads(self._file.read_bytes()).items()}
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError, AttributeError):
            raise BadSetting(f"{self._file.name} is damaged; delete it and add the tokens again") from None

    def add(self, name: str, admin: bool = False, collections: Collection[str] | None = None) -> str:
        among = None if collections is None else [checks.text("collection", each) for each in collections]
        if among is not None and not (among and all(among)):
            raise BadInput("a collection needs a name")
        token, name = f"fg_{secrets.token_urlsafe(32)}", checks.text("name", name)
        with self._changing() as grants:
            if any(grant.name == name for grant in grants.values()):
                raise BadInput(f"there is a token called {name!r} already")
            grants[_digest(token)] = Grant(name, admin, among)
        return token

    def revoke(self, name: str) -> None:
        with self._changing() as grants:
            digests = {grant.name: digest for digest, grant in grants.items()}
            if not grants.pop(digests.get(checks.text("name", name), ""), None):
                raise NotFound(f"no token is called {name!r}")

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Grant]]:
        with FileLock(self._file.with_suffix(".lock")), whole(self._file) as draft:
            grants = self.stored()
            yield grants
            draft.write_text(json.dumps(grants, default=asdict, indent=1))


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="surrogatepass")).hexdigest()
