"""The matches in whatever a user may have of a competition."""

import json
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from arena.audit.authors_export import MATCHES, Json
from arena.audit.download import is_download, matches_in
from arena.errors import InputError
from arena.game.record import MatchRecord
from arena.store.folder import Folder
from arena.store.store import Store
from arena.store.versions import label_of


def records_in(place: str | os.PathLike[str]) -> Iterator[MatchRecord]:
    """On a ladder, a seat is named with its version, as in mine@2."""
    path = Path(place)
    if not path.exists():
        raise FileNotFoundError(f"there is no file or folder {path}")
    if Folder(path).database.is_file():
        return _stored(Folder(path))
    if is_download(path):
        return map(_record_from, matches_in(path))
    file = path / MATCHES if path.is_dir() else path  # a published report has one
    if not file.is_file():
        raise InputError(f"{path} holds no tournament, no export and no download")
    return _exported(file)


def _stored(folder: Folder) -> Iterator[MatchRecord]:
    with Store(folder) as store:
        yield from (played.record for played in store.matches())
        store.check_none_damaged()


def _exported(file: Path) -> Iterator[MatchRecord]:
    with file.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield _record_from(json.loads(line))
            except (ValueError, LookupError, TypeError, RecursionError) as error:
                raise InputError(
                    f"{file}, line {number}, is not a match as `arena export` writes it in UTF-8: {error!r:.200}"
                ) from None


def _record_from(match: Json) -> MatchRecord:
    record = MatchRecord.from_json(match)
    return (
        replace(record, seats=tuple(map(label_of, record.seats, match["versions"]))) if "versions" in match else record
    )
