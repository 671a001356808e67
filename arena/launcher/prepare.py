"""From a bot's source to a program, building it if need be."""

import shutil
from dataclasses import replace
from pathlib import Path

from arena.launcher.build import once, run_step
from arena.launcher.environment import needs_environment, with_environment
from arena.launcher.manifest import read_manifest
from arena.launcher.program import Program
from arena.launcher.samples import sample_folder
from arena.launcher.snapshot import copy_bot
from arena.launcher.source import Source


def needs_build(source: Source) -> bool:
    folder = Path(source.location)
    return source.kind == "folder" and (bool(read_manifest(folder).build) or needs_environment(folder))


def prepare(source: Source, workshop: Path | None = None) -> Program:
    """With a `workshop`, a build is made there, once, and the source stays as it is; without, it is made in place."""
    if source.kind == "command":
        return Program(source.command, source.location)
    path = sample_folder(source.location) if source.kind == "sample" else Path(source.location)
    if source.kind == "file":
        # -P keeps the file's folder off the import path, where a bot named random.py would hide the library's.
        return Program(("python", "-P", f"./{path.name}"), str(path.parent))
    manifest = read_manifest(path)
    program = with_environment(Program(manifest.run, str(path)))
    if not manifest.build:
        return program
    if workshop is None:
        run_step(replace(program, command=manifest.build), "its build command")
        return program
    program = replace(program, directory=str(workshop.absolute()))
    with once(workshop) as needed:
        if needed:
            shutil.rmtree(workshop, ignore_errors=True)
            copy_bot(path, workshop)
            run_step(replace(program, command=manifest.build), "its build command")
    return program
