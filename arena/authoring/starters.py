"""Writes a new bot's folder from a starter."""

import shutil
from pathlib import Path

from arena.errors import InputError
from arena.intake.manifest import read_manifest
from arena.shipped import shipped

# Each language, and the file that holds its function to edit.
LANGUAGES = {
    "python": "bot.py",
    "javascript": "bot.js",
    "go": "bot.go",
    "cpp": "bot.cc",
    "rust": "src/bot.rs",
    "java": "src/Bot.java",
}


def write_starter(folder: Path, language: str) -> Path:
    """Returns the file to edit."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder; choose a new name")
    starter = shipped("sample_bots") / "starters" / language
    build_output = {"__pycache__", *read_manifest(starter).ignore}  # an editor may have built it in a checkout
    _copy_files(starter, folder, build_output)
    _copy_files(shipped("protos"), folder / "protos", build_output)
    return folder / LANGUAGES[language]


def _copy_files(source: Path, target: Path, build_output: set[str]) -> None:
    for file in source.rglob("*"):
        name = file.relative_to(source)
        if file.is_file() and build_output.isdisjoint(name.parts):
            copy = target / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)  # without its permissions: an installed file may be read-only
