"""Writes a new bot's folder from a starter."""

import shutil
from pathlib import Path

from arena.errors import InputError
from arena.launcher.samples import shipped

# Each language, and the file that holds its function to edit.
LANGUAGES = {"python": "bot.py", "javascript": "bot.js", "go": "bot.go", "cpp": "bot.cc"}


def write_starter(folder: Path, language: str) -> Path:
    """Returns the file to edit."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder; choose a new name")
    _copy_files(shipped("sample_bots") / "starters" / language, folder)
    _copy_files(shipped("protos"), folder / "protos")
    return folder / LANGUAGES[language]


def _copy_files(source: Path, target: Path) -> None:
    for file in source.rglob("*"):
        if file.is_file() and "__pycache__" not in file.parts:
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)  # without its permissions: an installed file may be read-only
