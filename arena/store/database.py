"""Opens a tournament's SQLite file. A writer brings it to the current schema; a reader never changes it."""

import json
import os
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Engine, NullPool, QueuePool, create_engine

from arena.errors import ArenaError, FromNewerArena
from arena.store.folder import BUSY_S, Folder
from arena.store.schema import TABLES

SCHEMA = 3  # the newest migration
MIGRATIONS = Path(__file__).with_name("migrations")


UNREADABLE = object()  # stands for a column whose JSON is damaged


class StoreError(ArenaError):
    """The database cannot be read or written."""

    @staticmethod
    def because(cause: BaseException | None, what_failed: str, folder: Path) -> "StoreError":
        # SQLite reports a quota or a limit on a file's size, and a full disk under its index, as an I/O error.
        code = getattr(cause, "sqlite_errorname", "")
        no_room = code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
        if no_room or shutil.disk_usage(folder).free == 0:
            return StoreError(f"{what_failed}: the disk is full ({cause}); free some disk space")
        return StoreError(f"{what_failed}: {cause}")


def _read_json(text: str) -> object:
    """An error here would cost all the rows of a query, and not just the damaged one."""
    try:
        return json.loads(text)
    except ValueError:
        return UNREADABLE


def _log_of(path: Path) -> Path:
    """SQLite's write-ahead log. It is there while a run writes, and after one was killed."""
    return path.with_name(f"{path.name}-wal")


def _log_index_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-shm")


def _connect(path: Path, *, query: str = "", pragmas: tuple[str, ...] = ()) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?{query}"
    connection = sqlite3.connect(uri, uri=True, timeout=BUSY_S, check_same_thread=False)
    for pragma in pragmas:
        connection.execute(f"PRAGMA {pragma}")
    return connection


def _connect_to_read(path: Path) -> sqlite3.Connection:
    # Even a read-only connection would create the log and its index. With no log, nobody is writing a tournament.
    # But on a ladder, an upload can come at any moment.
    takes_uploads = os.access(Folder(path.parent).uploads, os.W_OK)
    return _connect(path, query="mode=ro" if takes_uploads or _log_of(path).exists() else "immutable=1")


def _unpooled(connect: Callable[[], sqlite3.Connection]) -> Engine:
    return create_engine("sqlite://", creator=connect, poolclass=NullPool, json_deserializer=_read_json)


def _is_current(engine: Engine, path: Path) -> bool:
    with engine.connect() as connection:
        stored = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if not re.fullmatch(r"[1-9][0-9]{0,8}", str(stored)):
        raise StoreError(f"{path} is damaged, or is not Arena's: the number of its schema is {stored!r:.80}")
    schema = int(str(stored))
    if schema > SCHEMA:
        raise FromNewerArena(f"{path} was written by a newer version of Arena; upgrade to open it")
    return schema == SCHEMA


@contextmanager
def _changing_schema(path: Path) -> Iterator[Connection]:
    # Large pages: a match is about half of a 4 kB page, which would leave the rest of most pages empty.
    # Foreign keys stay off: a batch migration drops and remakes tables, which would cascade.
    engine = _unpooled(partial(_connect, path, pragmas=("page_size = 32768", "journal_mode = WAL")))
    with engine.begin() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver would not start a transaction for DDL
        yield connection


def create_tables(path: Path) -> None:
    """Gives what `migrate` would, without the fifth of a second that loading Alembic adds to every run."""
    with _changing_schema(path) as connection:
        TABLES.create_all(connection)
        connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
        connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (str(SCHEMA),))


def migrate(path: Path) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _changing_schema(path) as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def open_to_write(path: Path) -> Engine:
    # On macOS, only fullfsync makes the disk itself write what it has been handed.
    connect = partial(_connect, path, pragmas=("foreign_keys = ON", "synchronous = FULL", "fullfsync = ON"))
    engine = create_engine(
        "sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1, json_deserializer=_read_json
    )
    if not _is_current(engine, path):
        migrate(path)
    return engine


def open_to_read(path: Path) -> Engine:
    """Each query gets a new connection, since a run may begin or end between two of them."""
    if not _needs_new_index(path):
        engine = _unpooled(partial(_connect_to_read, path))
        if _is_current(engine, path):
            return engine
    return open_a_copy(path)


def open_a_copy(path: Path) -> Engine:
    changed_at = tuple(file.stat().st_mtime_ns for file in (path, _log_of(path)) if file.exists())
    return _unpooled(_private_copy(path.absolute(), changed_at).connect)


def _needs_new_index(path: Path) -> bool:
    """SQLite cannot read a log without its index, which a copy of the folder may have left out."""
    return _log_of(path).exists() and not _log_index_of(path).exists()


class _PrivateCopy:
    """A database brought up to date in a temporary folder, which lasts as long as this object."""

    def __init__(self, original: Path) -> None:
        self._folder = TemporaryDirectory(prefix="arena-")
        self._path = Path(self._folder.name, original.name)
        if _needs_new_index(original):
            shutil.copyfile(original, self._path)
            shutil.copyfile(_log_of(original), _log_of(self._path))
        else:
            copy_database(original, self._path)
        if not _is_current(_unpooled(partial(_connect, self._path)), original):
            migrate(self._path)

    def connect(self) -> sqlite3.Connection:
        return _connect_to_read(self._path)


@lru_cache(maxsize=16)
def _private_copy(path: Path, _changed_at: tuple[int, ...]) -> _PrivateCopy:
    """Cached, since a server opens a tournament for each page."""
    return _PrivateCopy(path)


def first_damage(path: Path) -> str | None:
    """What SQLite finds wrong with a database, if anything."""
    with closing(_connect(path)) as connection:
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    return None if verdict == "ok" else " ".join(verdict.split())


def copy_database(original: Path, copy: Path) -> None:
    """The copy is consistent, also if a run is writing the original."""
    with closing(_connect_to_read(original)) as source, closing(_connect(copy)) as target:
        source.backup(target)
