"""Copies what a release made into its folder of fixtures, small and with nothing of this machine in it."""

import io
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

KEPT_FOLDERS = ("bots", "uploads", "figures")
PUBLISHED = ("tournament.json", "matches.jsonl", "ranking.json", "pool.json")
STAND_IN = "/contest"  # replaces the folder in which the fixtures were made


def keep_tournament(folder, fixture):
    """The database becomes a dump, which `restore` reads. Builds and logs are left out."""
    fixture.mkdir(parents=True)
    for name in KEPT_FOLDERS:
        if (folder / name).exists():
            shutil.copytree(folder / name, fixture / name, ignore=shutil.ignore_patterns("__pycache__"))
    with closing(sqlite3.connect(folder / "tournament.db")) as database:
        (fixture / "tournament.sql").write_text("\n".join(database.iterdump()) + "\n", encoding="utf-8")


def keep_published(site, fixture):
    for file in site.rglob("*"):
        if file.name in PUBLISHED:
            copy = fixture / file.relative_to(site)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)


def remove_local_paths(fixtures, work, others):
    """Puts the stand-in in the place of `work`, and fails if a file names any of the `others`."""
    for file in filter(Path.is_file, fixtures.rglob("*")):
        data = file.read_bytes().replace(bytes(work), STAND_IN.encode())
        readable = unpacked(data) if file.suffix == ".zip" else data
        for local in others:
            assert bytes(local) not in readable, f"{file} names {local}"
        file.write_bytes(data)


def unpacked(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist()))
