"""Finds the releases' fixtures, and compares today's output with theirs."""

import csv
import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support import arena

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/expected.json"))


def read_json(path):
    return json.loads(path.read_bytes())


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def csv_header(text):
    return next(csv.reader(text.splitlines()))


def restore(fixture, folder):
    """A tournament's folder, from a copy in which the database is a dump."""
    shutil.copytree(fixture, folder)
    with closing(sqlite3.connect(folder / "tournament.db")) as database:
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
