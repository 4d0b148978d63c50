"""Where a library lives and what serves it. Each setting is also a variable: FRAMEGREP_ and its name."""

import math
import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from framegrep.sources.locations import locate
from framegrep_search.errors import FramegrepError

SCHEMES = {
    "database": ("postgresql", "postgres", "postgresql+psycopg"),
    "broker": ("redis", "rediss", "redis+socket"),
    "elasticsearch": ("http", "https"),
    "webhook": ("http", "https"),
}


class BadSetting(FramegrepError):
    pass


@dataclass(frozen=True, slots=True)
class Settings:
    folder: Path  # FRAMEGREP_LIBRARY
    database: str = field(default="", repr=False)
    broker: str = field(default="", repr=False)
    elasticsearch: str = field(default="", repr=False)
    elasticsearch_index: str = ""
    elasticsearch_api_key: str = field(default="", repr=False)
    elasticsearch_ca_file: str = ""
    webhook: str = field(default="", repr=False)
    webhook_secret: str = field(default="", repr=False)
    lease_seconds: float = 30.0
    stall_seconds: float = 300.0
    attempts: int = 3
    span_seconds: float = 0.0  # 0: the indexer's own length
    max_upload_bytes: int = 100 * 10**9

    def __post_init__(self) -> None:
        for name, schemes in SCHEMES.items():
            if (url := getattr(self, name)) and url.partition("://")[0] not in schemes:
                raise BadSetting(f"{variable(name)} must start with {schemes[0]}://")
        if self.webhook and not self.webhook_secret:
            raise BadSetting(f"a webhook is always signed: set {variable('webhook_secret')} too")

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None, **given: Any) -> Self:
        """What is given comes first, then the environment, where an empty variable counts as unset."""
        for setting in fields(cls)[1:]:
            if setting.name not in given and (text := os.environ.get(variable(setting.name), "").strip()):
                given[setting.name] = (
                    text if setting.type is str else _number(setting.name, text, setting.type)
                )
        folder = folder or os.environ.get("FRAMEGREP_LIBRARY") or _data_folder()
        return cls(Path(locate(folder)), **given)


def variable(name: str) -> str:
    return f"FRAMEGREP_{name.upper()}"


def _number(name: str, text: str, kind: Any) -> float:
    try:
        number = kind(float(text))
    except (ValueError, OverflowError):
        number = 0
    if not 0 < number < math.inf:
        raise BadSetting(f"{variable(name)} must be a number above 0, not {text!r}")
    return number


def _data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("framegrep", appauthor=False)
