"""From a bot's source to a program, building it if need be."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from arena.errors import InputError
from arena.launcher.build import once, run_step
from arena.launcher.environment import needs_environment, with_environment
from arena.launcher.manifest import read_manifest
from arena.launcher.program import Program
from arena.launcher.samples import sample_folder
from arena.launcher.sandbox import Sandbox
from arena.launcher.snapshot import copy_bot
from arena.launcher.source import Source


def needs_build(source: Source) -> bool:
    folder = Path(source.location)
    return source.kind == "folder" and (bool(read_manifest(folder).build) or needs_environment(folder))


def prepare(source: Source, workshop: Path | None = None, sandbox: Sandbox | None = None) -> Program:
    """With a `workshop`, a build is made there, once, and the source stays as it is; without, it is made in place."""
    if source.kind == "command":
        if sandbox:
            raise InputError("a bare command has no folder of its own to be confined to; enter it as a file or folder")
        return Program(source.command, source.location)
    path = sample_folder(source.location) if source.kind == "sample" else Path(source.location)
    if source.kind == "file":
        if sandbox and workshop:  # a sandbox shows the file's whole folder, where others may lie
            path = _copied(path, workshop, lambda: None) / path.name
        # -P keeps the file's folder off the import path, where a bot named random.py would hide the library's.
        return Program(("python", "-P", f"./{path.name}"), str(path.parent), sandbox=sandbox)
    manifest = read_manifest(path)
    program = with_environment(Program(manifest.run, str(path), sandbox=sandbox))
    if not manifest.build:
        return program
    program = replace(program, directory=str(workshop.absolute() if workshop else path))
    build = partial(run_step, program.build_step(manifest.build, program.directory), "its build command")
    if workshop:
        _copied(path, workshop, build)
    else:
        build()
    return program


def _copied(path: Path, workshop: Path, then: Callable[[], None]) -> Path:
    with once(workshop) as needed:
        if needed:
            shutil.rmtree(workshop, ignore_errors=True)
            copy_bot(path, workshop)
            then()
    return workshop.absolute()
