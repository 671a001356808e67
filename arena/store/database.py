"""Opens a tournament's SQLite file, and brings it to the current schema."""

import os
import sqlite3
from pathlib import Path

from sqlalchemy import Engine, NullPool, QueuePool, create_engine

from arena.errors import InputError

SCHEMA = "1"  # the newest migration
MIGRATIONS = Path(__file__).with_name("migrations")


def _connect(path: Path, *pragmas: str) -> sqlite3.Connection:
    # In WAL mode even a reader creates files, which it cannot do on a read-only disk.
    frozen = not os.access(path.parent, os.W_OK) and not path.with_name(f"{path.name}-wal").exists()
    uri = path.absolute().as_uri() + ("?immutable=1" if frozen else "")
    connection = sqlite3.connect(uri, uri=True, timeout=30, check_same_thread=False)
    for pragma in pragmas:
        connection.execute(f"PRAGMA {pragma}")
    return connection


def migrate(path: Path) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    # Large pages: a match is about half of a 4 kB page, which would leave the rest of most pages empty.
    # Foreign keys stay off: a batch migration drops and remakes tables, which would cascade.
    pragmas = ("page_size = 32768", "journal_mode = WAL")
    engine = create_engine("sqlite://", creator=lambda: _connect(path, *pragmas), poolclass=NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver would not start a transaction for DDL
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def open_engine(path: Path) -> Engine:
    pragmas = ("foreign_keys = ON", "synchronous = FULL")
    engine = create_engine("sqlite://", creator=lambda: _connect(path, *pragmas), poolclass=QueuePool, max_overflow=-1)
    with engine.connect() as connection:
        version = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one()
    if int(version) > int(SCHEMA):
        raise InputError(f"{path} was written by a newer version of Arena; upgrade to open it")
    if version != SCHEMA:
        migrate(path)
    return engine
