"""What reviews have found, for replays to show. It lies in the user's cache, and takes the review's key to find."""

import hashlib
import json
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.game.record import MatchRecord
from arena.system.files import cache_folder, remove, write_whole

_MOST_KEPT = 100  # reviews, of at most some megabytes each
_LONGEST_KEY = 64


def _home() -> Path:
    return cache_folder() / "reviews"


def _file_name(record: MatchRecord) -> str:
    """By its id and moves, so that it is found from an export or a download too, and never for another match."""
    identity = json.dumps([record.id, record.to_json()["deals"]])  # two matches of a series can have the same moves
    return f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.json"


def new_review() -> str:
    """Returns its key. The oldest reviews make room."""
    _home().mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileNotFoundError):  # another process is at it
        for old in sorted(_home().iterdir(), key=lambda folder: folder.stat().st_mtime)[:-_MOST_KEPT]:
            remove(old)
    return secrets.token_hex(8)


def keep_review(key: str, record: MatchRecord, review: dict[str, Any]) -> None:
    write_whole(_home() / key / _file_name(record), json.dumps(review).encode())


def kept_review(key: str, record: MatchRecord) -> dict[str, Any] | None:
    is_a_key = key.isascii() and key.isalnum() and len(key) <= _LONGEST_KEY
    return _read(_home() / key / _file_name(record)) if is_a_key else None


def newest_review(record: MatchRecord) -> dict[str, Any] | None:
    files = list(_home().glob(f"*/{_file_name(record)}"))
    return _read(max(files, key=lambda file: file.stat().st_mtime)) if files else None


def _read(file: Path) -> dict[str, Any] | None:
    with suppress(FileNotFoundError):
        review: dict[str, Any] = json.loads(file.read_bytes())
        return review
    return None
