"""From a bot's source to a program, repairing and building it if need be. The source itself is never repaired."""

import atexit
import hashlib
import os
import platform
import shlex
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from arena import __version__
from arena.build.cache import (
    UNTIL_EXIT,
    Holds,
    Origin,
    account_for,
    cache_folder,
    cached,
    keep_connections,
    origin_of,
    place_for,
)
from arena.build.draft import build_draft, copy_built
from arena.build.environment import build_conditions, needs_environment, requirements_of, with_environment
from arena.build.repairs import describe, find_repairs, is_machine_code, make_repairs, named_by, run_command
from arena.build.steps import once, run_step
from arena.errors import InputError
from arena.intake.find_bot import MANIFEST, bot_root, is_archive
from arena.intake.manifest import read_manifest
from arena.intake.samples import sample_folder
from arena.intake.snapshot import check_files, content_hash, copy_bot
from arena.intake.source import Source
from arena.intake.tree import refusing_unreadable
from arena.process.program import Program
from arena.sandbox import identity
from arena.sandbox.sandbox import Sandbox
from arena.shipped import shipped

_SYSTEM_LIBRARIES = Path("/etc/ld.so.cache")  # Linux's list of them
_SAFELY_OLDER_S = 10  # some file systems round times to 2 s


@dataclass(frozen=True, kw_only=True)
class Caching:
    """How a caller uses the cache."""

    holds: Holds = UNTIL_EXIT  # must stay open for as long as the program is in use
    draft_of: str | None = None  # the author's folder, whose last build may be built upon, though never in a sandbox
    on_build: Callable[[], None] = lambda: None  # called before each slow step that the cache does not spare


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
        made.append(f"ran {shlex.join(command)} in place of {shlex.join(manifest.run)}")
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
        return Program(source.command, directory=source.location)
    if sandbox:  # other entries' builds lie there
        sandbox = replace(sandbox, hidden=(*sandbox.hidden, str(cache_folder())))
    if source.kind == "sample":
        return _prepare_sample(source.location, sandbox, caching, is_entered=workshop is not None)
    path = Path(source.location)
    if source.kind == "file":
        return _prepare_file(path, workshop, sandbox)
    with refusing_unreadable(path):
        folder = path if is_archive(path) else bot_root(path)
    if is_archive(folder) or (not workshop and _cannot_start_in_place(folder)):
        scratch = _folder_until_exit()
        caching = caching if workshop else replace(caching, draft_of=source.location)
        folder = copy_bot(path, scratch / "bot")
        workshop = workshop or scratch / "build"
    if workshop or sandbox:
        check_files(folder)
    program = with_environment(_as_it_stands(folder, sandbox), caching.holds, caching.on_build)
    if workshop:
        return _in_working_copy(program, workshop.absolute(), caching)
    if read_manifest(folder).build:
        assert not sandbox, "a sandboxed build replaces its folder, so it needs a copy"
        _build(program, folder, caching)
    return program


def _prepare_sample(name: str, sandbox: Sandbox | None, caching: Caching, *, is_entered: bool) -> Program:
    """A sample's build only fills a cache. It could do that as it starts, but not within a tournament's limit."""
    folder = sample_folder(name)
    program = _as_it_stands(folder, sandbox)
    if (sandbox or is_entered) and read_manifest(folder).build:
        return replace(program, directory=str(_cached_build(program, caching)))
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
    return Program(("python", "-P", f"./{file.name}"), directory=str(directory), sandbox=sandbox)


def _as_it_stands(folder: Path, sandbox: Sandbox | None) -> Program:
    manifest = read_manifest(folder)
    return Program(run_command(folder, manifest), directory=str(folder), sandbox=sandbox, dials_tcp=manifest.dials_tcp)


def _cannot_start_in_place(folder: Path) -> bool:
    manifest = read_manifest(folder)
    named = named_by(manifest.run) | named_by(manifest.build)
    is_plain_python = manifest.run[0] == "python" and not manifest.build
    return not is_plain_python and any(each.name in named for each in find_repairs(folder, manifest, sandboxed=False))


def _folder_until_exit() -> Path:
    folder = tempfile.mkdtemp(prefix="arena-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _in_working_copy(program: Program, workshop: Path, caching: Caching) -> Program:
    """`program` still has the source as its directory."""
    folder = Path(program.directory)
    manifest = read_manifest(folder)
    if not manifest.build:
        if not find_repairs(folder, manifest, sandboxed=program.sandbox is not None):
            return program
        with once(workshop) as needed:
            if needed:
                _copy_and_repair(program, workshop)
    elif program.sandbox:  # there the bot cannot write to its folder, so it can run in the cache
        return replace(program, directory=str(_cached_build(program, caching)))
    elif caching.draft_of:
        _build_on_draft(program, workshop, caching)
    else:
        built = _cached_build(program, caching)
        with once(workshop) as needed:
            if needed:  # what the bot writes as it plays must not reach the next tournament
                copy_built(built, workshop)
    return replace(program, directory=str(workshop))


def _cached_build(program: Program, caching: Caching) -> Path:
    """Only a clean build of the very same files is ever reused."""
    folder = Path(program.directory)
    subfolders = sorted(os.path.relpath(path, folder) for path, _, _ in os.walk(folder))  # the hash omits empty ones
    built = place_for("builds", (content_hash(folder), subfolders, _surroundings(program)))
    with cached(built, caching.holds) as needed:
        if needed:
            _copy_and_repair(program, built)
            keep_connections(built, _build(program, built, caching))
    return built


def _build_on_draft(program: Program, workshop: Path, caching: Caching) -> None:
    draft = place_for("drafts", (caching.draft_of, _surroundings(program)))
    caching.holds.take(draft)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "bot")
        _copy_and_repair(program, source)
        try:
            build_draft(
                draft, source, run=program.command, build=lambda: _build(program, draft, caching), copy_to=workshop
            )
        finally:
            account_for(draft)


def _surroundings(program: Program) -> object:
    """What a build depends on beside the bot's files, as far as Arena can tell."""
    libraries = _SYSTEM_LIBRARIES.read_bytes() if _SYSTEM_LIBRARIES.exists() else b""
    machine = (sys.platform, platform.machine(), hashlib.sha256(libraries).hexdigest())
    python = (sys.version, program.python_bin, __version__)
    # A build may install into the bot's environment, and so must run again if that has been made anew.
    environment_made = Path(program.python_bin).with_name("pyvenv.cfg")
    made_at = environment_made.stat().st_mtime if program.has_own_environment else None
    return (machine, python, made_at, build_conditions(program.sandbox))


def _copy_and_repair(program: Program, copy: Path) -> None:
    folder = Path(program.directory)
    manifest = read_manifest(folder)
    copy_bot(folder, copy)
    make_repairs(find_repairs(copy, manifest, sandboxed=program.sandbox is not None), copy)
    if manifest.build:
        requirements = requirements_of(folder)
        if requirements and requirements.allowances:  # the build may call pip itself
            requirements.write_to(copy)
        _settle_times(copy)


def _settle_times(copy: Path) -> None:
    """`make` goes by times. No file may lie in the future, and code that came compiled must count as stale."""
    latest_s = time.time()
    times_s = {path: path.stat().st_mtime for path in copy.rglob("*") if path.is_file() and not path.is_symlink()}
    stale_s = max(min(latest_s, *times_s.values()) - _SAFELY_OLDER_S, 1)
    for path, modified_s in times_s.items():
        settled_s = stale_s if is_machine_code(path) else min(modified_s, latest_s)
        os.utime(path, (settled_s, settled_s))


def _build(program: Program, folder: Path, caching: Caching) -> list[str]:
    """Returns the log of its connections."""
    caching.on_build()
    command = read_manifest(Path(program.directory)).build
    step = replace(program, directory=str(folder)).build_step(command, writes_to=str(folder))
    return run_step(step, "its build command")
