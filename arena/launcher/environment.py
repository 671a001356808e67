"""A Python bot's own environment: its requirements and the SDK, cached between runs."""

import hashlib
import os
import re
import shutil
import sys
import tomllib
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from arena import __version__
from arena.errors import InputError
from arena.launcher.build import once, run_step
from arena.launcher.program import Program
from arena.launcher.snapshot import content_hash

_SDK_MODULES = ("arena", "grpc", "google.protobuf", "google._upb", "typing_extensions")
_NAMES_A_FILE = re.compile(rb"^\s*[-.]|/|\.(whl|zip|gz)\b", re.MULTILINE)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "arena"


def _wanted(folder: Path) -> tuple[list[str], bytes] | None:
    """pip's arguments, and the text that they stand for."""
    if (folder / "requirements.txt").is_file():
        return ["-r", "requirements.txt"], (folder / "requirements.txt").read_bytes()
    if not (path := folder / "pyproject.toml").is_file():
        return None
    try:
        listed = list(map(str, tomllib.loads(path.read_text("utf-8-sig")).get("project", {}).get("dependencies", [])))
    except (ValueError, AttributeError, TypeError) as error:
        raise InputError(f"{path}: cannot read its [project] dependencies: {error}") from None
    return ["--", *listed] if listed else [], "\n".join(listed).encode()


def needs_environment(folder: Path) -> bool:
    return _wanted(folder) is not None


def with_environment(program: Program) -> Program:
    """The program, set to use its folder's own environment if it asks for one."""
    folder = Path(program.directory)
    if not (wanted := _wanted(folder)):
        return program
    arguments, text = wanted
    # An untrusted bot shares its environment with no other, since installing runs its code.
    own_files = content_hash(folder) if program.sandbox or _NAMES_A_FILE.search(text) else ""
    identity = repr((text, own_files, bool(program.sandbox), sys.version, __version__, _sdk_parts()))
    home = cache_folder() / "environments" / hashlib.sha256(identity.encode()).hexdigest()[:24]
    program = replace(program, python_bin=str(home / "bin"))
    with once(home) as needed:
        if needed:
            shutil.rmtree(home, ignore_errors=True)
            run_step(Program((sys.executable, "-I", "-m", "venv", str(home)), str(home.parent)), "venv")
            _lend_sdk(home)
            if arguments:
                pip = ("python", "-I", "-m", "pip", "install", "--no-input", *arguments)
                run_step(program.build_step(pip, str(home)), "pip")
    return program


def site_packages(program: Program) -> Path:
    return next(Path(program.python_bin).parent.glob("lib/python*/site-packages"))


def _sdk_parts() -> dict[str, Path]:
    parts = {}
    for name in _SDK_MODULES:
        if spec := find_spec(name):
            path = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])))
            parts[name.replace(".", "/") + path.suffix] = path
    return parts


def _lend_sdk(home: Path) -> None:
    """Link the SDK and its libraries in behind the bot's own packages, which may bring other versions of them."""
    for name, path in _sdk_parts().items():
        (home / "sdk" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "sdk" / name).symlink_to(path)
    packages = next(home.glob("lib/python*/site-packages"))
    (packages / "arena-sdk.pth").write_text(f"{os.path.relpath(home / 'sdk', packages)}\n")
    # So that pip takes a requirement of Arena itself as met, and fetches no stranger's package of that name.
    record = packages / f"thousand_arena-{__version__}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: thousand-arena\nVersion: {__version__}\n")
