"""What Arena keeps between runs: builds and Python environments, within a limit of size.

Each item is a folder. Beside it lie the marker of `once`, a file that its users lock, one with its size, and
the log of the connections that its build made.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from math import ceil
from pathlib import Path
from typing import IO, Literal, NamedTuple, get_args

from arena.build.steps import marker_of, once
from arena.errors import InputError
from arena.system.current import SYSTEM
from arena.system.files import cache_folder, remove
from arena.system.locks import lock

LIMIT_MB = 10_240
_LIMIT_VARIABLE = "ARENA_CACHE_MB"
_BLOCK_BYTES = 4096

Shelf = Literal["builds", "drafts", "environments"]


def place_for(shelf: Shelf, identity: object) -> Path:
    """Equal identities get the same folder. Only the user can read it, since it holds entries' code."""
    cache = cache_folder()
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    cache.chmod(0o700)  # it may have been there already
    (cache / shelf).mkdir(exist_ok=True)
    return cache / shelf / hashlib.sha256(repr(identity).encode()).hexdigest()[:24]


class Holds:
    """Items in use, which no process evicts until these holds are closed or their process ends."""

    def __init__(self) -> None:
        self._locks: dict[Path, IO[str]] = {}

    def take(self, item: Path) -> None:
        if item not in self._locks:
            SYSTEM.prepare_for_many_bots()
            self._locks[item] = _hold(item)
        os.utime(_lock_path(item))  # the item that was used longest ago is evicted first

    def close(self) -> None:
        while self._locks:
            _item, held = self._locks.popitem()
            held.close()


UNTIL_EXIT = Holds()


@dataclass(frozen=True, kw_only=True)
class Caching:
    """How a caller uses the cache."""

    holds: Holds = UNTIL_EXIT  # must stay open for as long as the program is in use
    draft_of: str | None = None  # the author's folder, whose last build may be built upon, though never in a sandbox
    on_build: Callable[[], None] = lambda: None  # called before each slow step that the cache does not spare


@contextmanager
def cached(item: Path, holds: Holds) -> Iterator[bool]:
    """Says whether the item is still to be made, as `once` does, and holds it."""
    holds.take(item)
    with once(item) as needed:
        yield needed
    if needed:
        account_for(item)


class Origin(NamedTuple):
    """How an item came to be."""

    made: datetime
    connections: list[str]


def keep_connections(item: Path, connections: list[str]) -> None:
    _log_path(item).write_text("\n".join(connections), encoding="utf-8")


def origin_of(folder: Path) -> Origin | None:
    """None if it is no item that a build has made."""
    if folder.parent.parent != cache_folder() or not _log_path(folder).exists():
        return None
    made = datetime.fromtimestamp(marker_of(folder).stat().st_mtime, UTC)
    return Origin(made, connections=_log_path(folder).read_text(encoding="utf-8").splitlines())


def _log_path(item: Path) -> Path:
    return item.with_suffix(".log")


def account_for(item: Path) -> None:
    """Record the size of a held item that is new or has changed, and make room for it."""
    _size_path(item).write_text(str(_measure(item)))
    trim()


def trim() -> None:
    """Evict items that nobody holds until the cache is within its limit."""
    sizes = {item: _size_of(item) for item in _items()}
    excess = sum(sizes.values()) - _limit_mb() * 2**20
    for item in sorted(sizes, key=_last_used):
        is_failed_attempt = not item.exists()
        if (excess > 0 or is_failed_attempt) and _evict(item):
            excess -= sizes[item]


def _limit_mb() -> int:
    written = os.environ.get(_LIMIT_VARIABLE, "").strip() or str(LIMIT_MB)
    if not written.isdecimal():
        raise InputError(f"{_LIMIT_VARIABLE} must be a whole number of MiB, such as {LIMIT_MB}, not {written!r:.80}")
    return int(written)


def _items() -> set[Path]:
    return {path.with_suffix("") for shelf in get_args(Shelf) for path in (cache_folder() / shelf).glob("*")}


def _lock_path(item: Path) -> Path:
    return item.with_suffix(".held")


def _size_path(item: Path) -> Path:
    return item.with_suffix(".size")


def _hold(item: Path) -> IO[str]:
    while True:
        held = _lock_path(item).open("a")
        lock(held, shared=True)
        was_evicted_meanwhile = os.fstat(held.fileno()).st_nlink == 0
        if not was_evicted_meanwhile:
            return held
        held.close()


def _last_used(item: Path) -> float:
    with suppress(FileNotFoundError):
        return _lock_path(item).stat().st_mtime
    return 0.0


def _size_of(item: Path) -> int:
    with suppress(FileNotFoundError, ValueError):
        return int(_size_path(item).read_text())
    return _measure(item)


def _measure(item: Path) -> int:
    """About its bytes on disk."""
    blocks = 0
    for folder, subfolders, files in os.walk(item):
        for name in (*subfolders, *files):
            with suppress(OSError):  # a build may be at work there
                blocks += ceil(os.lstat(os.path.join(folder, name)).st_size / _BLOCK_BYTES)
    return blocks * _BLOCK_BYTES


def _evict(item: Path) -> bool:
    """False if somebody holds it, or has just evicted it."""
    with _lock_path(item).open("a") as held:
        if not lock(held, patience_s=0) or os.fstat(held.fileno()).st_nlink == 0:
            return False
        for path in (marker_of(item), _log_path(item), _size_path(item), item):
            remove(path)
        with suppress(PermissionError):  # Windows keeps the empty file, since it is open
            _lock_path(item).unlink()
    return True
