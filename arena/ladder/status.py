"""What a ladder's organiser needs to know at a glance, and whether any of it needs them."""

import shutil
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from arena.competition.ladder import Ladder
from arena.ladder.forecast import seconds_to_settle
from arena.ladder.pulse import is_alive
from arena.store.folder import Folder
from arena.store.names import all_authors
from arena.store.states import Unchecked
from arena.store.uploads import upload_lines
from arena.store.versions import set_aside_versions
from arena.system.files import cache_folder
from arena.text import count, duration

ROOM_MB = 500  # on each disk; checks stop at a fifth of this
_LONG_WAIT = timedelta(minutes=30)  # twice what one step of a build may take
_BACKUP_DUE = timedelta(days=7)


class Waiting(NamedTuple):
    name: str
    state: str
    seconds: float  # since it arrived
    is_postponed: bool


class Provisional(NamedTuple):
    name: str
    matches: int
    settles_in_s: float | None


@dataclass(frozen=True)
class Status:
    is_alive: bool
    waiting: list[Waiting]  # uploads, oldest first
    provisional: list[Provisional]
    nothing_works: list[str]  # names that have sent something
    nothing_sent: list[str]
    set_aside: list[str]  # labels
    disk_free_mb: int
    last_backup: datetime | None
    is_backup_due: bool

    @property
    def failures(self) -> list[str]:
        """Why the ladder cannot do its work. They name nobody, and no path."""
        failures = [] if self.is_alive else ["the ladder's run is down"]
        if self.disk_free_mb < ROOM_MB:
            failures.append(f"the disk has only {self.disk_free_mb:,} MB free")
        return failures

    @property
    def problems(self) -> list[str]:
        """All that needs the organiser."""
        problems = self.failures
        for upload in self.waiting:
            if upload.is_postponed:
                problems.append(f"an upload by {upload.name} could not be checked; the run's output says why")
            elif upload.seconds > _LONG_WAIT.total_seconds():
                problems.append(f"an upload by {upload.name} has waited for {duration(upload.seconds)}")
        problems += [f"{label} passed its check, but can no longer be started" for label in self.set_aside]
        if self.is_backup_due:
            problems.append(f"no backup was made in the last {count(_BACKUP_DUE.days, 'day')}")
        return problems

    def public_json(self) -> dict[str, object]:
        return {
            "alive": self.is_alive,
            "uploads_waiting": len(self.waiting),
            "longest_wait_s": round(max((upload.seconds for upload in self.waiting), default=0)),
            "versions_provisional": len(self.provisional),
            "names_without_a_bot": len(self.nothing_works) + len(self.nothing_sent),
            "disk_free_mb": self.disk_free_mb,
            "last_backup": self.last_backup.isoformat(timespec="seconds") if self.last_backup else None,
        }

    def to_json(self) -> dict[str, object]:
        return self.public_json() | {
            "waiting": [upload._asdict() for upload in self.waiting],
            "provisional": [version._asdict() for version in self.provisional],
            "nothing_works": self.nothing_works,
            "nothing_sent": self.nothing_sent,
            "problems": self.problems,
        }


def disks_of(folder: Folder) -> list[Path]:
    """A place on each disk that a check writes to."""
    return [place for place in (folder.path, cache_folder(), Path(tempfile.gettempdir())) if place.exists()]


def status_of(ladder: Ladder) -> Status:
    now = datetime.now(UTC)
    folder = ladder.folder
    standings = ladder.standings()
    forecast = seconds_to_settle(ladder, standings)
    senders = {upload.name for upload in upload_lines(ladder.store) if not upload.is_trial}
    without_a_bot = [each.name for each in all_authors(ladder.store) if each.playing is None and not each.withdrawn]
    mark = folder.backup_mark
    last_backup = datetime.fromtimestamp(mark.stat().st_mtime, UTC) if mark.exists() else None
    return Status(
        is_alive=is_alive(folder),
        waiting=[
            Waiting(
                upload.name,
                upload.state,
                seconds=round((now - upload.arrived.replace(tzinfo=UTC)).total_seconds(), 1),
                is_postponed=upload.outcome == Unchecked.POSTPONED,
            )
            for upload in upload_lines(ladder.store, only_pending=True)
        ],
        provisional=[
            Provisional(row.name, row.matches, forecast.get(row.name)) for row in standings.ranking if row.provisional
        ],
        nothing_works=sorted(name for name in without_a_bot if name in senders),
        nothing_sent=sorted(name for name in without_a_bot if name not in senders),
        set_aside=[version.label for version in set_aside_versions(ladder.store)],
        disk_free_mb=min(shutil.disk_usage(place).free for place in disks_of(folder)) // 2**20,
        last_backup=last_backup,
        is_backup_due=now - (last_backup or ladder.created.replace(tzinfo=UTC)) > _BACKUP_DUE,
    )
