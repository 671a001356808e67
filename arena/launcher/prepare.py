"""From a bot's source to a program, building it if need be."""

from dataclasses import replace
from pathlib import Path

from arena.errors import InputError
from arena.launcher.build import once, run_step
from arena.launcher.environment import needs_environment, with_environment
from arena.launcher.manifest import read_manifest
from arena.launcher.program import Program
from arena.launcher.samples import sample_folder
from arena.launcher.sandbox import Sandbox
from arena.launcher.snapshot import check_files, copy_bot
from arena.launcher.source import Source


def needs_build(source: Source) -> bool:
    if source.kind != "folder":
        return False
    folder = Path(source.location)
    return bool(read_manifest(folder).build) or needs_environment(folder)


def prepare(source: Source, workshop: Path | None = None, sandbox: Sandbox | None = None) -> Program:
    """With a `workshop`, a build is made there, once, and the source stays as it is; without, it is made in place."""
    if source.kind == "command":
        if sandbox:
            raise InputError("a bare command has no folder of its own to be confined to; enter it as a file or folder")
        return Program(source.command, directory=source.location)
    if source.kind == "file" or (source.kind == "folder" and (workshop or sandbox)):
        check_files(Path(source.location))
    if source.kind == "file":
        return _prepare_file(Path(source.location), workshop, sandbox)
    folder = sample_folder(source.location) if source.kind == "sample" else Path(source.location)
    return _prepare_folder(folder, workshop, sandbox)


def _prepare_file(file: Path, workshop: Path | None, sandbox: Sandbox | None) -> Program:
    directory = file.parent
    if sandbox and workshop:  # a sandbox shows the file's whole folder, where others may lie
        _fill_workshop(workshop, file)
        directory = workshop.absolute()
    # -P keeps the file's folder off the import path, where a bot named random.py would hide the library's.
    return Program(("python", "-P", f"./{file.name}"), directory=str(directory), sandbox=sandbox)


def _prepare_folder(folder: Path, workshop: Path | None, sandbox: Sandbox | None) -> Program:
    manifest = read_manifest(folder)
    program = Program(manifest.run, directory=str(folder), sandbox=sandbox, dials_tcp=manifest.dials_tcp)
    program = with_environment(program)
    if not manifest.build:
        return program
    assert workshop or not sandbox, "a sandboxed build replaces its folder, so it needs a copy"
    if workshop:
        program = replace(program, directory=str(workshop.absolute()))
    build = program.build_step(manifest.build, writes_to=program.directory)
    if workshop:
        _fill_workshop(workshop, folder, build)
    else:
        _run_build(build)
    return program


def _fill_workshop(workshop: Path, bot_path: Path, build: Program | None = None) -> None:
    """Copy the bot there and build it, unless that has been done."""
    with once(workshop) as needed:
        if needed:
            copy_bot(bot_path, workshop)
            if build:
                _run_build(build)


def _run_build(build: Program) -> None:
    run_step(build, "its build command")
