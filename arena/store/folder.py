"""What lies where in a tournament's folder, and the lock that lets only one run write there."""

import fcntl
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError
from arena.text import file_name

RESULTS = Path("results")
_LONGEST_STEM = 60  # characters
_LOCK_TRIES = 25  # a reader holds the lock for an instant, in `running`
_LOCK_PAUSE_S = 0.02


class Locked(InputError):
    """Another run is writing the tournament."""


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
    def private_folders(self) -> list[Path]:
        """They hold the entrants' code and output, which other users of the machine must not read."""
        return [self.path / name for name in ("bots", "builds", "logs")]

    def make_private(self) -> None:
        for folder in self.private_folders:
            folder.mkdir(mode=0o700, exist_ok=True)
            folder.chmod(0o700)

    def token(self, name: str) -> Path:
        return self.tokens / file_name(name)

    def bot(self, name: str) -> Path:
        return self.path / "bots" / file_name(name)

    def build(self, name: str) -> Path:
        return self.path / "builds" / file_name(name)

    def log(self, name: str) -> Path:
        return self.path / "logs" / f"{file_name(name)}.log"

    @property
    def _lock(self) -> Path:
        return self.path / "tournament.lock"

    @property
    def _commit_lock(self) -> Path:
        return self.path / ".commit.lock"

    def _contents(self) -> list[Path]:
        """All that Arena may put here, except the lock."""
        databases = [
            database.with_name(database.name + ending)
            for database in (self.database, self.draft_database)
            for ending in ("", "-wal", "-shm")
        ]
        others = [self._commit_lock, self.ranking, self.tokens, self.figures, self.withdrawals]
        return [*databases, *others, *self.private_folders]

    def check_unused(self) -> None:
        if self.database.exists():
            advice = f"choose another --out, or continue it with: arena tournament resume '{self}'"
            raise InputError(f"{self} already holds a tournament; {advice}")
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self} is a file; --out needs a folder")
        if self._lock.exists():
            return  # what lies here was left by a run that was killed before it had a database
        for path in self._contents():
            if path.exists():
                raise InputError(f"a tournament would overwrite {path}; choose another --out")

    def clear(self) -> None:
        """Remove what Arena put here, and nothing else. The lock stays."""
        for path in self._contents():
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)

    def remove_lock(self) -> None:
        self._lock.unlink(missing_ok=True)

    def created_ns(self) -> int:
        """A tournament's lock file is made with it and never written, so it carries the time."""
        oldest_file = self._lock if self._lock.exists() else self.database
        return oldest_file.stat().st_mtime_ns

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The system drops the lock when the process ends, however it ends."""
        with self._lock.open("a") as file:
            for _ in range(_LOCK_TRIES):
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    time.sleep(_LOCK_PAUSE_S)
            else:
                raise Locked(
                    f"another run is writing the tournament in {self}; wait for it, or stop it first "
                    "(`arena tournament withdraw` and `backup` work during a run)"
                )
            yield

    @contextmanager
    def turn_to_commit(self) -> Iterator[None]:
        """A ladder has several writers. SQLite up to 3.51.2 can lose pages if one checkpoints as another commits."""
        with open(os.open(self._commit_lock, os.O_CREAT | os.O_WRONLY, 0o600)) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def running(self) -> bool:
        try:
            with self._lock.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    """A reader sees the old file or the new one, never a part."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def flush_to_disk(folder: Path) -> None:
    """After this, the folder and all that is in it would survive a power cut."""
    for path in (*folder.rglob("*"), folder, folder.parent):
        if not path.is_symlink():
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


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
