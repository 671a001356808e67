import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlmodel import SQLModel

from arena.game.replay import Replay
from arena.store.database import MIGRATIONS, SCHEMA, create_tables, migrate, open_to_write
from arena.store.folder import Folder
from arena.store.store import Store
from tests.support import ROOT, arena

SCRIPTS = ScriptDirectory(str(MIGRATIONS))


def test_the_migrations_make_the_schema_that_the_models_describe(tmp_path):
    migrate(tmp_path / "new.db")
    with open_to_write(tmp_path / "new.db").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
    assert SCRIPTS.get_current_head() == str(SCHEMA)


def layout_of(path):
    with closing(sqlite3.connect(path)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        described = {
            (table, pragma): sorted(row[1:] for row in database.execute(f"PRAGMA {pragma}('{table}')"))
            for table in tables
            for pragma in ("table_list", "table_info", "index_list", "foreign_key_list")
        }
        return described, database.execute("SELECT * FROM alembic_version").fetchall()


def test_a_new_database_is_the_same_as_a_migrated_one(tmp_path):
    create_tables(tmp_path / "new.db")
    migrate(tmp_path / "migrated.db")
    assert layout_of(tmp_path / "new.db") == layout_of(tmp_path / "migrated.db")


@pytest.mark.parametrize("version", [script.revision for script in SCRIPTS.walk_revisions()])
def test_a_tournament_of_each_schema_opens_whole_and_resumes(version, tmp_path):
    """Each fixture is a dump of a run that was cut short, and the hashes of its export then and when finished."""
    fixture = ROOT / "tests" / "store" / "fixtures" / f"v{version}"
    folder = shutil.copytree(fixture, tmp_path / "old")
    with closing(sqlite3.connect(folder / "tournament.db")) as database:
        database.executescript((fixture / "tournament.sql").read_text(encoding="utf-8"))
    expected = json.loads((fixture / "exports.json").read_text())
    assert hashlib.sha256(arena("export", folder).stdout.encode()).hexdigest() == expected["stopped"]
    arena("tournament", "resume", folder)
    assert hashlib.sha256(arena("export", folder).stdout.encode()).hexdigest() == expected["finished"]


def test_stored_matches_replay_and_are_small_and_are_never_doubled(demo, tmp_path):
    folder = Folder(shutil.copytree(demo, tmp_path / "copy"))
    with Store(folder, writable=True) as store:
        matches = list(store.matches())
        store.add(matches)
        assert store.count() == len(list(store.matches())) == 20
        for record in (played.record for played in matches):
            replay = Replay(record)
            assert len(list(replay)) > 30
            assert replay.match.record(record.id, record.series, record.seats) == record
        assert all(time.decisions and time.seconds for played in matches for time in played.times)
        sound = [played for played in matches if "random" not in played.record.seats]
        store.add([renumbered(sound[number % 4], number) for number in range(20, 1000)])
    assert folder.database.stat().st_size / 1000 < 4000


def renumbered(played, number):
    return replace(played, number=number, record=replace(played.record, id=f"r{number}t1m1"))


def test_a_newer_schema_and_a_damaged_file_are_refused_clearly(demo, tmp_path):
    folder = Folder(shutil.copytree(demo, tmp_path / "copy"))
    with closing(sqlite3.connect(folder.database)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '999'")
    assert "newer version of Arena" in arena("ranking", folder, status=2).stderr
    folder.database.write_text("not a database" * 100)
    assert "cannot open" in arena("ranking", folder, status=1).stderr
