"""Matches played at people's tables. They belong to no tournament, so each is a file holding its line of an export."""

import json
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.game.record import MatchRecord
from arena.system.files import write_whole


def _path(home: Path, match_id: str) -> Path:
    return home / "tables" / f"{match_id}.json"


def keep_match(home: Path, record: MatchRecord) -> None:
    home.mkdir(parents=True, exist_ok=True)
    write_whole(_path(home, record.id), f"{record.to_line()}\n".encode())


def has_match(home: Path, match_id: str) -> bool:
    return match_id.isalnum() and len(match_id) < 64 and _path(home, match_id).is_file()


def kept_match(home: Path, match_id: str) -> MatchRecord:
    if not has_match(home, match_id):
        raise InputError("there is no such match")
    try:
        return MatchRecord.from_json(json.loads(_path(home, match_id).read_bytes()))
    except ValueError as error:
        raise ArenaError(f"cannot read {_path(home, match_id)}: {error}") from None


def kept_times(home: Path) -> dict[str, float]:
    """By id, when each match was saved, in seconds since the epoch. The newest is first."""
    times = {path.stem: path.stat().st_mtime for path in (home / "tables").glob("*.json")}
    return dict(sorted(times.items(), key=lambda item: item[1], reverse=True))
