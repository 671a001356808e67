"""Where this machine keeps the programs that bots are built and run with."""

import glob
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from arena.errors import InputError
from arena.shipped import PACKAGE

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib*", "/etc/ld.so*", "/etc/alternatives", "/etc/ssl/openssl.cnf"),
    *("/etc/localtime", "/etc/timezone", "/etc/os-release", "/etc/protocols", "/etc/services"),
    *("/etc/java*", "/etc/maven/m2.conf", "/etc/maven/logging", "/etc/m2.conf"),
    *(f"/sys/devices/system/cpu/{name}" for name in ("online", "possible", "present", "kernel_max")),
)
_WITH_THEIR_FOLDERS = ("node", "go", "java", "javac", "mvn")  # these are often installed outside /usr
_RUSTUP_PROGRAMS = ("rustup", "cargo", "rustc", "rustdoc")  # their folder also holds the user's credentials
_RUSTUP_PARTS = ("toolchains", "settings.toml", "update-hashes", "downloads", "tmp")  # it will not start without them
_NEVER_SHOWN = ("/etc", "/tmp", "/proc", "/dev", "/run")


def installed() -> Iterator[str]:
    """The files and folders that every sandbox shows. They may be links, and need not exist."""
    for pattern in _SYSTEM:
        yield from sorted(glob.glob(pattern))
    yield from _python()
    for name in _WITH_THEIR_FOLDERS:
        if program := shutil.which(name):
            yield program
            yield from _unless_private(installation_of(program))
    if java_home := os.environ.get("JAVA_HOME"):
        yield from _unless_private(Path(java_home))
    if shutil.which("rustup"):
        yield from filter(None, map(shutil.which, _RUSTUP_PROGRAMS))
        yield from (str(_rustup_home() / name) for name in _RUSTUP_PARTS)


def variables() -> dict[str, str]:
    """Those that choose a toolchain."""
    chosen = {name: os.environ[name] for name in ("JAVA_HOME", "RUSTUP_TOOLCHAIN") if name in os.environ}
    if shutil.which("rustup"):
        chosen["RUSTUP_HOME"] = str(_rustup_home())  # rustup would look in the sandbox's home
    return chosen


def installation_of(program: str) -> Path:
    """The folder that holds its bin/."""
    return Path(program).resolve().parent.parent


def check_toolchain(folder: str) -> None:
    """For a folder that the organiser asks to have shown."""
    if not os.path.isdir(folder):
        raise InputError(f"there is no folder {folder}")
    if _holds_private_files(Path(folder)):
        raise InputError(f"{folder} would show your own files to every bot; name only the toolchain's folder")


def _python() -> Iterator[str]:
    yield from (sys.base_prefix, sys.prefix, sys.executable, str(PACKAGE))
    yield getattr(sys, "_base_executable", sys.executable)  # what a bot's own environment links to


def _rustup_home() -> Path:
    return Path(os.environ.get("RUSTUP_HOME") or Path.home() / ".rustup").absolute()


def _unless_private(folder: Path) -> Iterator[str]:
    if not _holds_private_files(folder):
        yield str(folder)


def _holds_private_files(folder: Path) -> bool:
    real = folder.resolve()
    private = [Path.home(), *map(Path, _NEVER_SHOWN)]
    return real.name == ".local" or any(path.resolve().is_relative_to(real) for path in private)
