"""The copy of a bot's folder that is repaired and built, so that its source stays as it is."""

import os
import platform
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from arena import __version__
from arena.build.cache import (
    Caching,
    account_for,
    cached,
    keep_connections,
    place_for,
)
from arena.build.draft import build_draft, copy_built
from arena.build.environment import build_conditions, requirements_of
from arena.build.repairs import find_repairs, is_machine_code, make_repairs
from arena.build.steps import once, run_step
from arena.intake.manifest import read_manifest
from arena.intake.sharing import has_shared_files
from arena.intake.snapshot import content_hash, copy_bot
from arena.process.program import Program
from arena.system.current import SYSTEM

_SAFELY_OLDER_S = 10  # some file systems round times to 2 s


def in_working_copy(program: Program, workshop: Path, caching: Caching) -> Program:
    """`program` still has the source as its directory."""
    folder = Path(program.directory)
    manifest = read_manifest(folder)
    if not manifest.build:
        could_spoil_others = not program.sandbox and has_shared_files(folder)
        if not could_spoil_others and not find_repairs(folder, manifest, sandboxed=program.sandbox is not None):
            return program
        with once(workshop) as needed:
            if needed:
                _copy_and_repair(program, workshop)
    elif program.sandbox:  # there the bot cannot write to its folder, so it can run in the cache
        return replace(program, directory=str(cached_build(program, caching)))
    elif caching.draft_of:
        _build_on_draft(program, workshop, caching)
    else:
        built = cached_build(program, caching)
        with once(workshop) as needed:
            if needed:  # what the bot writes as it plays must not reach the next tournament
                copy_built(built, workshop)
    return replace(program, directory=str(workshop))


def cached_build(program: Program, caching: Caching) -> Path:
    """Only a clean build of the very same files is ever reused."""
    folder = Path(program.directory)
    subfolders = sorted(os.path.relpath(path, folder) for path, _, _ in os.walk(folder))  # the hash omits empty ones
    built = place_for("builds", (content_hash(folder), subfolders, _surroundings(program)))
    with cached(built, caching.holds) as needed:
        if needed:
            _copy_and_repair(program, built)
            keep_connections(built, run_build(program, built, caching))
    return built


def _build_on_draft(program: Program, workshop: Path, caching: Caching) -> None:
    draft = place_for("drafts", (caching.draft_of, _surroundings(program)))
    caching.holds.take(draft)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "bot")
        _copy_and_repair(program, source)
        try:
            build_draft(
                draft, source, run=program.command, build=lambda: run_build(program, draft, caching), copy_to=workshop
            )
        finally:
            account_for(draft)


def _surroundings(program: Program) -> object:
    """What a build depends on beside the bot's files, as far as Arena can tell."""
    python = (sys.version, program.python_bin, __version__, program.engine)
    # A build may install into the bot's environment, and so must run again if that has been made anew.
    environment_made = Path(program.python_bin).with_name("pyvenv.cfg")
    made_at = environment_made.stat().st_mtime if program.has_own_environment else None
    return (
        (sys.platform, platform.machine(), SYSTEM.libraries_identity()),
        python,
        made_at,
        build_conditions(program.sandbox),
    )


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


def run_build(program: Program, folder: Path, caching: Caching) -> list[str]:
    """Returns the log of its connections."""
    caching.on_build()
    command = read_manifest(Path(program.directory)).build
    step = replace(program, directory=str(folder)).build_step(command, writes_to=str(folder))
    return run_step(step, "its build command")
