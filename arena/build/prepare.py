"""From a bot's source to a program, repairing and building it if need be. The source itself is never repaired."""

from dataclasses import replace
from pathlib import Path

from arena.build.cache import (
    Caching,
    Origin,
    origin_of,
)
from arena.build.engine import with_engine
from arena.build.environment import needs_environment, requirements_of, with_environment
from arena.build.repairs import describe, find_repairs, named_by, run_command
from arena.build.steps import once
from arena.build.working_copy import cached_build, in_working_copy, run_build
from arena.errors import InputError
from arena.intake.find_bot import MANIFEST, bot_root, is_archive
from arena.intake.manifest import read_manifest
from arena.intake.samples import sample_folder
from arena.intake.snapshot import check_files, copy_bot
from arena.intake.source import Source
from arena.intake.tree import refusing_unreadable
from arena.process.program import Program
from arena.sandbox import identity
from arena.sandbox.sandbox import Sandbox
from arena.shipped import shipped
from arena.system.current import SYSTEM
from arena.system.files import cache_folder, folder_until_exit

_DEFAULT_CACHING = Caching()


def copy_as_entered(source: Source, folder: Path) -> Source:
    """The bot as a tournament would hold it, in the new `folder`. Samples and commands are not copied."""
    if source.kind not in ("file", "folder"):
        return source
    return replace(source, location=str(copy_bot(Path(source.location), folder.absolute())))


def needs_build(source: Source) -> bool:
    """Of a bot as it was entered."""
    if source.kind != "folder":
        return False
    folder = Path(source.location)
    return bool(read_manifest(folder).build) or needs_environment(folder)


def allowances(source: Source, *, sandboxed: bool) -> list[str]:
    """What `prepare` makes allowance for in a bot as it was entered, in words."""
    if source.kind != "folder":
        return []
    folder = Path(source.location)
    manifest = read_manifest(folder)
    made = describe(find_repairs(folder, manifest, sandboxed=sandboxed))
    if manifest.had_odd_spaces:
        made.append(f"replaced the no-break spaces in {MANIFEST}")
    command = run_command(folder, manifest)
    if command != manifest.run:
        made.append(f"ran {SYSTEM.join_command(command)} in place of {SYSTEM.join_command(manifest.run)}")
    if requirements := requirements_of(folder):
        made += requirements.allowances
    return made


def prepare(
    source: Source, workshop: Path | None = None, sandbox: Sandbox | None = None, caching: Caching = _DEFAULT_CACHING
) -> Program:
    """With a `workshop` the source stays as it is, and a working copy is made there once, if one is needed.

    Without, the bot is built and run in place, unless it is an archive or could not start without repairs.
    """
    program = _prepare(source, workshop, sandbox, caching)
    if sandbox and not Path(program.directory).is_relative_to(shipped("sample_bots")):
        identity.let_read(Path(program.directory))
    return program


def origins(program: Program) -> list[Origin]:
    """Of a sandboxed program's environment and its build, where it has those."""
    folders = (Path(program.python_bin).parent, Path(program.directory))
    return [origin for folder in folders if program.sandbox and (origin := origin_of(folder))]


def _prepare(source: Source, workshop: Path | None, sandbox: Sandbox | None, caching: Caching) -> Program:
    if source.kind == "command":
        if sandbox:
            raise InputError(
                "a bare command has no folder of its own to be confined to; enter it as a file or folder, "
                "or use --no-sandbox if you trust every bot here"
            )
        program = Program(source.command, directory=source.location)
        scripts = [Path(source.location, word) for word in source.command if word.endswith(".py")]
        return with_engine(program, scripts[0]) if scripts else program
    if sandbox:  # other entries' builds lie there
        sandbox = replace(sandbox, hidden=(*sandbox.hidden, str(cache_folder())))
    if source.kind == "sample":
        return _prepare_sample(source.location, sandbox, caching)
    path = Path(source.location)
    if source.kind == "file":
        return _prepare_file(path, workshop, sandbox)
    return _prepare_folder(path, workshop, sandbox, caching)


def _prepare_folder(path: Path, workshop: Path | None, sandbox: Sandbox | None, caching: Caching) -> Program:
    """Each step hands the program on: from its files, to its environment, to its build."""
    with refusing_unreadable(path):
        folder = path if is_archive(path) else bot_root(path)
    if is_archive(folder) or (not workshop and _cannot_start_in_place(folder)):
        scratch = folder_until_exit()
        caching = caching if workshop else replace(caching, draft_of=str(path))
        folder = copy_bot(path, scratch / "bot")
        workshop = workshop or scratch / "build"
    if workshop or sandbox:
        check_files(folder)
    program = _as_it_stands(folder, sandbox)
    program = with_environment(program, caching)
    if workshop:
        return in_working_copy(program, workshop.absolute(), caching)
    if read_manifest(folder).build:
        assert not sandbox, "a sandboxed build replaces its folder, so it needs a copy"
        run_build(program, folder, caching)
    return program


def _prepare_sample(name: str, sandbox: Sandbox | None, caching: Caching) -> Program:
    """A sample's build only compiles it, and never into the installed package."""
    folder = sample_folder(name)
    program = _as_it_stands(folder, sandbox)
    if read_manifest(folder).build:
        return replace(program, directory=str(cached_build(program, caching)))
    return program


def _prepare_file(file: Path, workshop: Path | None, sandbox: Sandbox | None) -> Program:
    check_files(file)
    directory = file.parent
    if sandbox and workshop:  # a sandbox shows the file's whole folder, where others may lie
        directory = workshop.absolute()
        with once(directory) as needed:
            if needed:
                copy_bot(file, directory)
    # -P keeps the file's folder off the import path, where a bot named random.py would hide the library's.
    return with_engine(Program(("python", "-P", f"./{file.name}"), directory=str(directory), sandbox=sandbox), file)


def _as_it_stands(folder: Path, sandbox: Sandbox | None) -> Program:
    manifest = read_manifest(folder)
    program = Program(run_command(folder, manifest), str(folder), sandbox=sandbox, dials_tcp=manifest.dials_tcp)
    return with_engine(program, folder)


def _cannot_start_in_place(folder: Path) -> bool:
    manifest = read_manifest(folder)
    named = named_by(manifest.run) | named_by(manifest.build)
    is_plain_python = manifest.run[0] == "python" and not manifest.build
    return not is_plain_python and any(each.name in named for each in find_repairs(folder, manifest, sandboxed=False))
