"""Finds the releases' fixtures, and compares today's output with theirs."""

import csv
import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

from tests.support import arena

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/expected.json"))
INTERFACE_LIST = "commands.txt"
# The presets and seats at which the samples play from a fixed seed. The old bots add `polish` at three seats.
SEEDED = [*product(("online", "classic"), (2, 3, 4)), ("polish", 2), ("polish", 4), ("russian", 2), ("russian", 3)]


def releases_with(name):
    """A mark that runs a test only on the releases whose folders hold that file or folder."""
    found = [release for release in RELEASES if (release / name).exists()]
    assert found, f"no release has {name}"
    return pytest.mark.parametrize("release", found, ids=lambda folder: folder.name)


def promised_to_programs():
    """A release has lists of its interface for as long as what was written against it must keep working."""
    return releases_with(INTERFACE_LIST)


def read_json(path):
    return json.loads(path.read_bytes())


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def csv_header(text):
    return next(csv.reader(text.splitlines()))


def csv_rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def restore(fixture, folder):
    """A tournament's folder, from a copy in which the database is a dump."""
    shutil.copytree(fixture, folder)
    with closing(sqlite3.connect(folder / "tournament.db")) as database:
        database.execute("PRAGMA journal_mode = WAL")  # as Arena sets it, which a dump does not record
        database.executescript((fixture / "tournament.sql").read_text(encoding="utf-8"))
    return folder


def key_paths(value, path=""):
    """Every key at every depth, such as `.deals.talon`. The items of a list share their keys."""
    found = set()
    if isinstance(value, dict):
        for key, inner in value.items():
            found |= {f"{path}.{key}"} | key_paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            found |= key_paths(item, path)
    return found


def only_keys(value, kept, path=""):
    """The value without the keys that were added since a release, whose `key_paths` are `kept`."""
    if isinstance(value, dict):
        return {key: only_keys(inner, kept, f"{path}.{key}") for key, inner in value.items() if f"{path}.{key}" in kept}
    if isinstance(value, list):
        return [only_keys(item, kept, path) for item in value]
    return value


def export_hash(folder, kept):
    """The SHA-256 of the export. Keys that are not `kept` are left out, so that a record may grow."""
    records = only_keys(json_lines(arena("export", folder).stdout), set(kept))
    text = "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)
    return hashlib.sha256(text.encode()).hexdigest()


def lost(released, today):
    return sorted(set(released) - set(today))
