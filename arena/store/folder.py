"""What lies where in a tournament's folder, and the lock that lets only one run write there."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.system.current import SYSTEM
from arena.system.files import remove, touch_private
from arena.system.locks import lock
from arena.text import file_name, is_device_name

RESULTS = Path("results")
_LONGEST_STEM = 60  # characters
BUSY_S = 30  # how long to wait for another writer
_FOR_A_READER_S = 0.5  # it holds the lock for an instant, in `running`


class Locked(InputError):
    """Another run is writing the tournament."""


def _place_for(name: str, parent: Path, ending: str = "") -> Path:
    """A folder that version 0.1 made has a bot such as `con` under that very name."""
    if is_device_name(name) and parent.is_dir() and name + ending in os.listdir(parent):
        return parent / (name + ending)
    return parent / (file_name(name) + ending)


@dataclass(frozen=True)
class Folder:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def database(self) -> Path:
        return self.path / "tournament.db"

    @property
    def draft_database(self) -> Path:
        return self.path / ".draft.db"

    @property
    def ranking(self) -> Path:
        return self.path / "ranking.md"

    @property
    def tokens(self) -> Path:
        return self.path / "tokens"

    @property
    def figures(self) -> Path:
        """All that is derived from the records. It can be deleted at any time."""
        return self.path / "figures"

    @property
    def withdrawals(self) -> Path:
        """Holds a file for each bot that the organiser has asked the run to withdraw."""
        return self.path / "withdrawals"

    @property
    def uploads(self) -> Path:
        """On a ladder, what authors have handed in, as it arrived."""
        return self.path / "uploads"

    @property
    def pulse(self) -> Path:
        """A ladder's run touches it every few seconds."""
        return self.path / ".pulse"

    @property
    def deadline(self) -> Path:
        """During a run with `--time`, it holds the time at which that is up, in seconds since the epoch."""
        return self.path / ".deadline"

    @property
    def backup_mark(self) -> Path:
        """It was touched by the last backup."""
        return self.path / ".backed-up"

    @property
    def shared_files(self) -> Path:
        """On a ladder, a link to each large file that its versions have, by the file's hash."""
        return self.path / "bots" / ".shared"

    @property
    def private_folders(self) -> list[Path]:
        """They hold the entrants' code and output, which other users of the machine must not read."""
        return [self.path / name for name in ("bots", "builds", "logs")]

    def make_private(self) -> None:
        for folder in self.private_folders:
            folder.mkdir(mode=0o700, exist_ok=True)
            folder.chmod(0o700)

    def token(self, name: str) -> Path:
        return _place_for(name, self.tokens)

    def bot(self, name: str) -> Path:
        return _place_for(name, self.path / "bots")

    def build(self, name: str) -> Path:
        return self.path / "builds" / file_name(name)

    def log(self, name: str) -> Path:
        return _place_for(name, self.path / "logs", ending=".log")

    @property
    def _lock(self) -> Path:
        return self.path / "tournament.lock"

    @property
    def _commit_lock(self) -> Path:
        return self.path / ".commit.lock"

    def contents(self) -> list[Path]:
        """All that Arena may put here, except the lock and a ladder's uploads."""
        databases = [
            database.with_name(database.name + ending)
            for database in (self.database, self.draft_database)
            for ending in ("", "-wal", "-shm")
        ]
        others = [self._commit_lock, self.ranking, self.tokens, self.figures, self.withdrawals]
        return [*self.private_folders, *others, self.pulse, self.deadline, self.backup_mark, *databases]

    def check_unused(self) -> None:
        if self.database.exists():
            advice = (
                f"choose another --out, or continue it with: arena tournament resume {SYSTEM.join_command([str(self)])}"
            )
            raise InputError(f"{self} already holds a tournament; {advice}")
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self} is a file; --out needs a folder")
        if self._lock.exists():
            return  # what lies here was left by a run that was killed before it had a database
        for path in self.contents():
            if path.exists():
                raise InputError(f"a tournament would overwrite {path}; choose another --out")

    def clear(self) -> None:
        """Remove what Arena put here, and nothing else. The lock stays."""
        for path in self.contents():
            remove(path)

    def move_contents(self, *, to: Path) -> bool:
        """All that is Arena's own, with the database last. Returns whether there was anything."""
        contents = [path for path in (self.uploads, *self.contents()) if path.exists()]
        if contents:
            to.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in contents:
            shutil.move(path, to / path.name)
        return bool(contents)

    def remove_lock(self) -> None:
        self._lock.unlink(missing_ok=True)

    def created_ns(self) -> int:
        """A tournament's lock file is made with it and never written, so it carries the time."""
        oldest_file = self._lock if self._lock.exists() else self.database
        return oldest_file.stat().st_mtime_ns

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._lock.open("a") as file:
            if not lock(file, patience_s=_FOR_A_READER_S):
                raise Locked(
                    f"another run is writing the tournament in {self}; wait for it, or stop it first "
                    "(`arena tournament withdraw` and `backup` work during a run)"
                )
            yield

    @contextmanager
    def turn_to_commit(self) -> Iterator[None]:
        """A ladder has several writers. SQLite up to 3.51.2 can lose pages if one checkpoints as another commits."""
        touch_private(self._commit_lock, owned_like=self.database)
        with self._commit_lock.open() as file:
            if not lock(file, patience_s=BUSY_S):
                raise ArenaError(f"cannot use {self.database}: another process has been writing it for {BUSY_S} s")
            yield

    def running(self) -> bool:
        with suppress(OSError), self._lock.open() as file:
            return not lock(file, shared=True, patience_s=0)
        return False


def new_folder(name: str) -> Folder:
    """Makes a folder under results/ that no other run has."""
    words = re.findall(r"[^\W_]+", name.lower())
    stem = "-".join([time.strftime("%Y%m%d-%H%M%S"), *words])[:_LONGEST_STEM]
    number = 1
    while True:
        path = RESULTS / (stem if number == 1 else f"{stem}-{number}")
        try:
            path.mkdir(parents=True)
            return Folder(path)
        except FileExistsError:
            number += 1


def tournaments_in(parent: Path = RESULTS) -> list[Folder]:
    """Oldest first."""
    folders = [Folder(path.parent) for path in parent.glob("*/tournament.db")]
    return sorted(folders, key=lambda folder: (folder.created_ns(), folder.path))


def find_folders(paths: list[Path] | None) -> list[Folder]:
    """With none, the newest."""
    return [find_folder(path) for path in paths] if paths else [find_folder(None)]


def find_folder(path: Path | None) -> Folder:
    """The named tournament, or else the newest."""
    if path is None:
        if found := tournaments_in():
            return found[-1]
        raise InputError(f"there is no tournament in {RESULTS}/; name its folder, or play one: arena tournament run")
    if not Folder(path).database.is_file():
        raise InputError(
            f"{path} holds no tournament (no tournament.db); `arena tournament list` shows those there are"
        )
    return Folder(path)
