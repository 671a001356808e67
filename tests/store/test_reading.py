"""Reading a tournament never changes it, and what a newer version stored is not misread."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from arena.store import database
from arena.store.folder import Folder
from arena.store.store import Store
from tests.support import ARENA, arena, export, fetch, require, serving

NEXT_MIGRATION = """
from alembic import op

revision = "{new}"
down_revision = "{old}"


def upgrade():
    op.execute("UPDATE tournament SET name = 'Migrated'")
"""


@pytest.fixture
def folder(demo, tmp_path):
    return shutil.copytree(demo, tmp_path / "cup")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def leave_a_change_in_the_log(folder):
    """As a killed run does. The log's index is lost, as in a careless copy."""
    with closing(sqlite3.connect(folder / "tournament.db")) as connection:
        connection.execute("UPDATE entrant SET withdrawn = 'left' WHERE name = 'bold'")
        connection.commit()
        files = {path: path.read_bytes() for path in (folder / "tournament.db", folder / "tournament.db-wal")}
    for path, content in files.items():
        path.write_bytes(content)


@pytest.mark.long
def test_commands_and_pages_that_read_write_nothing(folder, tmp_path):
    shutil.rmtree(folder / "figures")
    before = contents(folder)
    arena("ranking", folder)
    arena("ranking", folder, "--exclude", "bold")
    arena("report", folder, "--out", tmp_path / "site", "--replays", 1)
    with serving(folder) as address:
        pages = ["", "t/cup/", "t/cup/bot-1.html", "t/cup/matches.html", "t/cup/match-r1t1m1.html"]
        assert [fetch(f"{address}/{page}")[0] for page in pages] == [200] * len(pages)
    assert contents(folder) == before


def test_a_killed_runs_folder_is_read_whole_from_a_read_only_disk(folder):
    require(shutil.which("bwrap"), "bubblewrap")
    leave_a_change_in_the_log(folder)
    read_only = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", folder, folder]
    done = subprocess.run([*read_only, *ARENA, "ranking", folder], capture_output=True, text=True)
    assert "20 matches" in done.stdout and "bold was withdrawn" in done.stdout, done.stderr


def test_an_older_schema_is_read_through_a_copy_and_migrated_only_by_a_writer(folder, tmp_path, monkeypatch):
    migrations = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    (migrations / "versions" / "next.py").write_text(
        NEXT_MIGRATION.format(old=database.SCHEMA, new=database.SCHEMA + 1)
    )
    monkeypatch.setattr(database, "MIGRATIONS", migrations)
    monkeypatch.setattr(database, "SCHEMA", database.SCHEMA + 1)
    before = contents(folder)
    with Store(Folder(folder)) as store:
        assert (store.row.name, len(export(folder))) == ("Migrated", 20)
    assert contents(folder) == before
    with Store(Folder(folder), writable=True) as store:
        assert store.row.name == "Migrated"
    assert contents(folder) != before


@pytest.mark.parametrize(
    ("column", "path", "named"),
    [("rules", "$.jokers", "jokers"), ("settings", "$.jury", "jury"), ("settings", "$.limits.nap", "limits.nap")],
)
def test_a_switch_or_setting_from_a_newer_version_is_refused_by_name(demo, folder, column, path, named):
    with closing(sqlite3.connect(folder / "tournament.db")) as connection, connection:
        connection.execute(f"UPDATE tournament SET {column} = json_set({column}, ?, 2)", [path])
    refusal = arena("ranking", demo, folder, status=2).stderr
    assert named in refusal and "newer version" in refusal


def test_a_switch_that_a_stored_tournament_lacks_has_its_default_in_a_pool(demo, folder):
    with closing(sqlite3.connect(folder / "tournament.db")) as connection, connection:
        connection.execute("UPDATE tournament SET created = '2020-01-01'")
        connection.execute("UPDATE tournament SET rules = json_remove(rules, '$.claims', '$.target')")
        connection.execute("UPDATE tournament SET rules = json_set(rules, '$.bombs', json('false'))")
        connection.execute("UPDATE tournament SET settings = json_set(settings, '$.rules', json(rules))")
    for pool in ((demo, folder), (folder, demo)):
        assert arena("ranking", *pool, status=2).stderr.endswith("they differ in bombs\n")


def test_a_report_from_before_a_switch_verifies_and_one_with_an_unknown_switch_does_not(folder, tmp_path):
    site = tmp_path / "site"
    arena("report", folder, "--out", site, "--publish-seed", "--replays", 0)
    public = json.loads((site / "tournament.json").read_text())
    matches = [json.loads(line) for line in (site / "matches.jsonl").read_text().splitlines()]
    for holder in (public, *matches):
        del holder["rules"]["four_nines"]
    (site / "tournament.json").write_text(json.dumps(public))
    (site / "matches.jsonl").write_text("\n".join(map(json.dumps, matches)))
    assert "Verified: all 20 matches" in arena("verify", site).stdout
    public["rules"]["jokers"] = 2
    (site / "tournament.json").write_text(json.dumps(public))
    assert "jokers" in arena("verify", site, status=2).stderr
