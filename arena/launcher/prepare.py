"""From a bot's source to a program."""

from pathlib import Path

from arena.launcher.manifest import read_manifest
from arena.launcher.program import Program
from arena.launcher.samples import sample_folder
from arena.launcher.source import Source


def prepare(source: Source) -> Program:
    if source.kind == "command":
        return Program(source.command, source.location)
    path = sample_folder(source.location) if source.kind == "sample" else Path(source.location)
    if source.kind == "file":
        # -P keeps the file's folder off the import path, where a bot named random.py would hide the library's.
        return Program(("python", "-P", f"./{path.name}"), str(path.parent))
    return Program(read_manifest(path).run, str(path))
