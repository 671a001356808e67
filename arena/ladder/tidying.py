"""Clears what a ladder no longer needs. The versions' own files and the matches stay for good."""

import time
from collections.abc import Iterable, Set
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from arena.build.steps import marker_of
from arena.competition.ladder import Ladder
from arena.intake.sharing import drop_unused
from arena.store.states import PENDING, UploadState
from arena.store.uploads import upload_lines
from arena.store.versions import Version, all_versions
from arena.system.files import remove

REJECTED_KEPT = timedelta(days=3)  # so that the organiser can look into a complaint
LOGS_KEPT = 3  # for each name: that of its current version, and those of its newest
_ARRIVAL_S = 3600.0  # an upload that nothing has been written to for this long was cut off


def tidy(ladder: Ladder, seated: Set[str]) -> None:
    """`seated` are the versions that have matches to play. Only the runner may call this."""
    folder = ladder.folder
    # What lies there is listed before the database is read, so that what arrives in between is left alone.
    uploads, copies, builds, logs = (_contents(folder.path / name) for name in ("uploads", "bots", "builds", "logs"))
    lines = upload_lines(ladder.store)
    versions = all_versions(ladder.store)

    known = {upload.key for upload in lines}
    pending = {upload.key for upload in lines if upload.state in PENDING}
    recent = [upload for upload in lines if upload.arrived.replace(tzinfo=UTC) > datetime.now(UTC) - REJECTED_KEPT]
    rejected = {upload.key for upload in recent if upload.state == UploadState.REJECTED}
    in_play = {version.key for version in versions if version.is_current or version.label in seated}

    ended = [path for path in uploads if path.name in known or _was_cut_off(path)]
    _remove_except(ended, kept=(folder.uploads / key for key in pending | rejected))
    _remove_except(copies, kept=map(folder.bot, pending | {version.key for version in versions}))
    drop_unused(folder.shared_files)
    kept_builds = [folder.build(key) for key in pending | in_play]
    _remove_except(builds, kept=[*kept_builds, *map(marker_of, kept_builds)])
    _remove_except(logs, kept=map(folder.log, _with_logs(versions) | seated))


def _contents(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if not path.name.startswith(".")]


def _was_cut_off(place: Path) -> bool:
    with suppress(FileNotFoundError):
        last_written = max(path.stat().st_mtime for path in (place, *place.glob("*")))
        return time.time() - last_written > _ARRIVAL_S
    return False


def _with_logs(versions: list[Version]) -> set[str]:
    by_name: dict[str, list[Version]] = {}
    for version in sorted(versions, key=lambda version: (version.is_current, version.number), reverse=True):
        by_name.setdefault(version.name, []).append(version)
    return {version.label for own in by_name.values() for version in own[:LOGS_KEPT]}


def _remove_except(paths: Iterable[Path], kept: Iterable[Path]) -> None:
    for path in set(paths) - set(kept):
        remove(path)
