"""A Python bot's own environment: its requirements and the SDK, cached between runs."""

import os
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from arena import __version__
from arena.build.cache import Caching, cached, keep_connections, place_for
from arena.build.steps import BuildError, run_step
from arena.intake.find_bot import known_file, wheels_in
from arena.intake.manifest import PYPROJECT, REQUIREMENTS, read_manifest
from arena.intake.snapshot import content_hash, copy_bot
from arena.process.program import Program
from arena.sandbox import identity
from arena.sandbox.sandbox import Sandbox
from arena.system.current import SYSTEM

if TYPE_CHECKING:
    from arena.build.requirements import Requirements

_SDK_MODULES = ("arena", "grpc", "google.protobuf", "google._upb", "typing_extensions")
_PIPS_FOLDER = "bot"  # within the environment
_CONSTRAINTS = "constraints.txt"


def requirements_of(folder: Path) -> "Requirements | None":
    has_a_list = known_file(folder, REQUIREMENTS).is_file() or (folder / PYPROJECT).is_file()
    if not has_a_list and not wheels_in(folder):
        return None
    from arena.build.requirements import read_requirements  # slow to import, and most bots have no such file

    return read_requirements(folder)


def _to_install(folder: Path) -> "Requirements | None":
    """None if Arena's own Python will do."""
    requirements = requirements_of(folder)
    if requirements is None:
        return None
    if read_manifest(folder).build:  # it may install more, which must not land among Arena's own packages
        asks_for_any = requirements.lines or requirements.brought_by_sdk or requirements.allowances
        return requirements if asks_for_any else None
    return None if requirements.are_installed else requirements


def needs_environment(folder: Path) -> bool:
    return _to_install(folder) is not None


def build_conditions(sandbox: Sandbox | None) -> Sandbox | None:
    """The sandbox without what differs between tournaments that can share a build."""
    return replace(sandbox, hidden=(), memory_mb=0) if sandbox else None


def with_environment(program: Program, caching: Caching) -> Program:
    """The program, set to use its folder's own environment if it needs one."""
    requirements = _to_install(Path(program.directory))
    if requirements is None:
        return program
    home = place_for("environments", _identity(program, requirements))
    program = replace(program, python_bin=str(SYSTEM.programs_of(home)))
    with cached(home, caching.holds) as needed:
        if needed:
            caching.on_build()
            _make_environment(home, program, requirements)
    if program.sandbox:
        identity.let_read(home)
    return program


def _identity(program: Program, requirements: "Requirements") -> object:
    """Bots with the same identity share an environment."""
    # An untrusted bot shares its environment with no other, since installing runs its code.
    depends_on_own_files = program.sandbox is not None or requirements.names_files
    own_files = content_hash(Path(program.directory)) if depends_on_own_files else ""
    wanted = (requirements.lists, requirements.brought_by_sdk, _for_the_engine(program))
    return (wanted, own_files, build_conditions(program.sandbox), sys.version, __version__, _sdk_parts())


def _for_the_engine(program: Program) -> list[str]:
    """Compiled code fits only the numba that made it."""
    from importlib import metadata  # slow to import

    return [f"numba=={metadata.version('numba')}"] if program.engine else []


def _make_environment(home: Path, program: Program, requirements: "Requirements") -> None:
    venv = (sys.executable, "-I", "-m", "venv", str(home))
    run_step(Program(venv, directory=str(home.parent)), "venv")
    _link_sdk(home)
    if requirements.lines or program.engine:
        connections = _install(home, program, requirements) + _check_sdk(home, program)
        keep_connections(home, connections)


def _install(home: Path, program: Program, requirements: "Requirements") -> list[str]:
    """pip works in a copy that stays with the environment: it writes beside a local package, and `-e` points there."""
    copy = home / _PIPS_FOLDER
    if requirements.names_files:
        copy_bot(Path(program.directory), copy)
    copy.mkdir(exist_ok=True)
    requirements.anchored_at(Path(program.directory).absolute()).write_to(copy)
    (home / _CONSTRAINTS).write_text("\n".join(requirements.brought_by_sdk))
    pip = f"cd {_PIPS_FOLDER} && python -I -m pip install --no-input -r {REQUIREMENTS} -c ../{_CONSTRAINTS}"
    pip = " ".join([pip, *_for_the_engine(program)])
    try:
        return run_step(_step_in(home, program, ("sh", "-c", pip)), "pip")
    except BuildError as error:
        lacking = ", ".join(requirements.lacking)
        if not lacking:
            raise
        # The bot's environment starts empty, so pip may stumble over a package that this machine has.
        cause = f"This machine lacks {lacking:.500}, so pip had to fetch every requirement, whichever it names below."
        details = f"{cause}\n{error.details}"
        raise BuildError(error.reason, details, network_was_down=error.network_was_down) from None


def _check_sdk(home: Path, program: Program) -> list[str]:
    """A package may have brought its own version of one of the SDK's libraries."""
    from arena.build.requirements import SDK_LIBRARIES

    records = [f"{library.replace('-', '_')}-*.dist-info" for library in SDK_LIBRARIES]
    replaced = [path.stem.replace("-", "==") for record in records for path in SYSTEM.packages_of(home).glob(record)]
    if not replaced:
        return []
    try:
        return run_step(_step_in(home, program, ("python", "-I", "-c", "import arena.sdk, grpc")), "importing the SDK")
    except BuildError as error:
        advice = f"Arena's SDK cannot run with {', '.join(replaced)}, which the bot's requirements installed."
        raise BuildError(error.reason, details=f"{advice}\n{error.details}") from None


def _step_in(home: Path, program: Program, command: tuple[str, ...]) -> Program:
    return replace(program, directory=str(home)).build_step(command, writes_to=str(home))


def site_packages(program: Program) -> Path:
    return SYSTEM.packages_of(Path(program.python_bin).parent)


def _sdk_parts() -> dict[str, Path]:
    """Where the SDK and each of its libraries are installed, by the path that Python imports them from."""
    parts = {}
    for name in _SDK_MODULES:
        if spec := find_spec(name):
            package_folders = list(spec.submodule_search_locations or [])
            path = Path(package_folders[0] if package_folders else str(spec.origin))
            parts[name.replace(".", "/") + path.suffix] = path
    return parts


def _link_sdk(home: Path) -> None:
    """Link the SDK and its libraries in behind the bot's own packages, which may bring other versions of them."""
    sdk = home / "sdk"
    for name, path in _sdk_parts().items():
        link = sdk / name
        link.parent.mkdir(parents=True, exist_ok=True)
        SYSTEM.link_to(path, link)
    packages = SYSTEM.packages_of(home)
    (packages / "arena-sdk.pth").write_text(f"{os.path.relpath(sdk, packages)}\n")
    # So that pip takes a requirement of Arena itself as met, and fetches no stranger's package of that name.
    record = packages / f"thousand_arena-{__version__}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: thousand-arena\nVersion: {__version__}\n")
