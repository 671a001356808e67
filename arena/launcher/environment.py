"""A Python bot's own environment: its requirements and the SDK, cached between runs."""

import hashlib
import os
import re
import sys
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from arena import __version__
from arena.errors import InputError
from arena.launcher.build import once, run_step
from arena.launcher.manifest import PYPROJECT, REQUIREMENTS, words_of
from arena.launcher.program import Program
from arena.launcher.snapshot import content_hash
from arena.launcher.tree import refusing_unreadable
from arena.toml import read_toml

_SDK_MODULES = ("arena", "grpc", "google.protobuf", "google._upb", "typing_extensions")
_NAMES_A_FILE = re.compile(rb"^[ \t]*[-.]|/|\.(whl|zip|gz)\b", re.MULTILINE)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "arena"


def _private_cache() -> Path:
    """Environments can hold entries' own code."""
    cache = cache_folder()
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    cache.chmod(0o700)  # it may have been there already
    return cache


@dataclass(frozen=True)
class _Requirements:
    pip_arguments: list[str]  # empty if there is nothing to install
    text: bytes  # as the author wrote them


def _requirements(folder: Path) -> _Requirements | None:
    """None if the bot asks for no environment of its own. `read_manifest` has checked the files' kind and size."""
    listing = folder / REQUIREMENTS
    if listing.is_file():
        with refusing_unreadable(folder):
            return _Requirements(pip_arguments=["-r", listing.name], text=listing.read_bytes())
    pyproject = folder / PYPROJECT
    if not pyproject.is_file():
        return None
    project = read_toml(pyproject).get("project", {})
    try:
        dependencies = words_of(project.get("dependencies", []))
    except (InputError, AttributeError) as error:
        raise InputError(f"{pyproject}: cannot read its [project] dependencies: {error}") from None
    pip_arguments = ["--", *dependencies] if dependencies else []
    return _Requirements(pip_arguments, text="\n".join(dependencies).encode())


def needs_environment(folder: Path) -> bool:
    return _requirements(folder) is not None


def with_environment(program: Program) -> Program:
    """The program, set to use its folder's own environment if it asks for one."""
    requirements = _requirements(Path(program.directory))
    if requirements is None:
        return program
    home = _private_cache() / "environments" / _cache_key(program, requirements)
    program = replace(program, python_bin=str(home / "bin"))
    with once(home) as needed:
        if needed:
            _make_environment(home, program, requirements)
    return program


def _cache_key(program: Program, requirements: _Requirements) -> str:
    """Bots with the same key share an environment."""
    sandboxed = program.sandbox is not None
    # An untrusted bot shares its environment with no other, since installing runs its code.
    depends_on_own_files = sandboxed or _NAMES_A_FILE.search(requirements.text)
    own_files = content_hash(Path(program.directory)) if depends_on_own_files else ""
    identity = repr((requirements.text, own_files, sandboxed, sys.version, __version__, _sdk_parts()))
    return hashlib.sha256(identity.encode()).hexdigest()[:24]


def _make_environment(home: Path, program: Program, requirements: _Requirements) -> None:
    venv = (sys.executable, "-I", "-m", "venv", str(home))
    run_step(Program(venv, directory=str(home.parent)), "venv")
    _link_sdk(home)
    if requirements.pip_arguments:
        pip = ("python", "-I", "-m", "pip", "install", "--no-input", *requirements.pip_arguments)
        run_step(program.build_step(pip, writes_to=str(home)), "pip")


def site_packages(program: Program) -> Path:
    return _site_packages_in(Path(program.python_bin).parent)


def _site_packages_in(home: Path) -> Path:
    return next(home.glob("lib/python*/site-packages"))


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
        link.symlink_to(path)
    packages = _site_packages_in(home)
    (packages / "arena-sdk.pth").write_text(f"{os.path.relpath(sdk, packages)}\n")
    # So that pip takes a requirement of Arena itself as met, and fetches no stranger's package of that name.
    record = packages / f"thousand_arena-{__version__}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: thousand-arena\nVersion: {__version__}\n")
