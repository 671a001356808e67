"""Damage costs only what is damaged, and the message says what happened."""

import json
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from arena.store.folder import Folder
from arena.store.store import Store
from tests.support import ARENA, arena, export, require, running, wait_for


@pytest.fixture
def folder(demo, tmp_path):
    return shutil.copytree(demo, tmp_path / "cup")


def change(folder, *statements):
    with closing(sqlite3.connect(folder / "tournament.db")) as database, database:
        for statement in statements:
            database.execute(statement)


@pytest.mark.long
def test_damaged_matches_are_named_and_all_the_others_can_be_had(folder, tmp_path):
    change(
        folder,
        "UPDATE match SET deals = substr(deals, 1, 100) WHERE id = 'r1t1m2'",
        "UPDATE match SET places = '[1, 2' WHERE id = 'r1t3m1'",
        "UPDATE match SET seats = '[0, 1, 2, 99]' WHERE id = 'r1t5m4'",
    )
    named = "3 matches (r1t1m2, r1t3m1, r1t5m4)"
    exported = arena("export", folder, status=1)
    assert len(exported.stdout.splitlines()) == 17 and named in exported.stderr
    assert "the match r1t1m2 in" in arena("match", "show", "r1t1m2", folder, status=1).stderr
    assert named in arena("report", folder, "--out", tmp_path / "site", status=1).stderr
    assert len(list((tmp_path / "site").glob("match-*"))) == 17
    for flags in (["--rebuild"], []):  # the second reads what the first kept
        ranking = json.loads(arena("ranking", folder, "--format", "json", *flags).stdout)
        assert ranking["matches"] == 17 and named in ranking["notes"][0]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("UPDATE alembic_version SET version_num = 'abc123'", "the number of its schema is 'abc123'"),
        ("DELETE FROM alembic_version", "the number of its schema is None"),
        ("UPDATE tournament SET settings = '{'", "its rules and settings cannot be read"),
    ],
)
def test_a_damaged_heading_is_refused_with_the_cause(folder, statement, message):
    change(folder, statement)
    assert message in arena("ranking", folder, status=1).stderr


def test_a_full_disk_can_be_read_and_a_write_says_that_it_is_full(folder, tmp_path):
    require(shutil.which("bwrap"), "bubblewrap")
    disk = tmp_path / "disk"
    disk.mkdir()
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", str(2**20), "--tmpfs", disk]
    script = f"""
        cp -r {folder} {disk}/cup; cat /dev/zero > {disk}/filler 2>/dev/null
        "$@" ranking {disk}/cup
        "$@" tournament resume {disk}/cup --rounds 2
    """
    done = subprocess.run([*small_disk, "sh", "-c", script, "sh", *ARENA], capture_output=True, text=True)
    assert "20 matches" in done.stdout
    assert "the disk is full" in done.stderr and "Traceback" not in done.stderr


def test_a_killed_report_is_replaced_by_the_next(folder, tmp_path):
    site = tmp_path / "site"
    with running("report", folder, "--out", site):
        wait_for((site / "static").exists)
    arena("report", folder, "--out", site, "--replays", 1)
    assert [page.name for page in site.glob("match-*")] == [f"match-{export(folder)[0]['id']}.html"]


def test_a_damaged_database_gives_no_backup(folder, tmp_path):
    wrong_index = "UPDATE sqlite_master SET sql = 'CREATE INDEX ix_match_end ON match (id, attempt)'"
    change(folder, "PRAGMA writable_schema = ON", f"{wrong_index} WHERE name = 'ix_match_end'")
    assert "is damaged" in arena("tournament", "backup", folder, "--out", tmp_path / "copy", status=1).stderr
    assert not (tmp_path / "copy" / "tournament.db").exists()


def test_writers_take_turns_outside_sqlite_too(folder):
    """Its own lock does not cover the checkpoint after a commit."""
    with Store(Folder(folder), writable=True) as store, ThreadPoolExecutor() as threads:
        with store.folder.turn_to_commit():
            writing = threads.submit(store.update, attempts=7)
            with pytest.raises(TimeoutError):
                writing.result(timeout=0.3)
        writing.result()
        assert store.row.attempts == 7
