"""Allowances for scripts and commands that were written on another machine. They are made only in a working copy."""

import codecs
import os
import re
import shutil
import stat
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path, PureWindowsPath

from arena.intake.find_bot import is_foreign, is_never_source
from arena.intake.manifest import Manifest, with_plain_spaces
from arena.intake.tree import refusing_unreadable
from arena.system.current import SYSTEM

_MAX_SCRIPT_BYTES = 2**20
_HEAD_BYTES = 8
_NAMES_SHOWN = 5
_MACHINE_CODE = (b"\x7fELF", b"\xcf\xfa\xed\xfe")  # how it starts on Linux and on macOS
_SHELL_SUFFIXES = (".sh", ".bash")
_LIBRARY_SUFFIXES = (".o", ".so", ".dylib", ".node")
_SYSTEM_FOLDERS = ("/usr/", "/bin/")
_PYTHON = re.compile(r"(py|pythonw?[\d.]*)(\.exe)?", re.IGNORECASE)
_SHEBANG = re.compile(r'#![ \t]*(?P<env>\S*/env[ \t]+)?(?P<program>"[^"\n]+"|[A-Za-z]:\\.*?\.exe|[^\s-]\S*)')
_IMPORTS_SDK = re.compile(r"^\s*(from|import) arena\b", re.MULTILINE)


@dataclass(frozen=True)
class Repair:
    name: str  # of a file within the bot
    content: bytes | None  # None if it only lacks its run bit
    faults: tuple[str, ...]  # each is followed by the file's name


def find_repairs(folder: Path, manifest: Manifest, *, sandboxed: bool) -> list[Repair]:
    """Every script is looked at, since one may call another. Nothing is changed."""
    if not SYSTEM.runs_scripts:
        return []
    with refusing_unreadable(folder):
        repairs = (_repair_of(folder, name, manifest, sandboxed) for name in _files(folder, manifest))
        return [repair for repair in repairs if repair]


def make_repairs(repairs: list[Repair], copy: Path) -> None:
    for repair in repairs:
        file = copy / repair.name
        if not file.is_file():  # it is none of the bot's source, and so was not copied
            continue
        file.chmod(file.stat().st_mode | stat.S_IRWXU)
        if repair.content is not None:
            file.write_bytes(repair.content)


def describe(repairs: list[Repair]) -> list[str]:
    names_by_fault = defaultdict(list)
    for repair in repairs:
        for fault in repair.faults:
            names_by_fault[fault].append(repair.name)
    lines = []
    for fault, names in names_by_fault.items():
        others = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        lines.append(f"{fault} {', '.join(names[:_NAMES_SHOWN])}{others}")
    return lines


def is_machine_code(file: Path) -> bool:
    return _head_of(file).startswith(_MACHINE_CODE)


def named_by(command: tuple[str, ...]) -> set[str]:
    """The words of a command, or of a shell line in it, as paths."""
    words = [*command, *re.split(r"""[\s;&|()"']+""", " ".join(command))]
    return {os.path.normpath(word) for word in words if word}


def run_command(folder: Path, manifest: Manifest) -> tuple[str, ...]:
    """The manifest's, unless this machine could not start that and it is plain what the author meant."""
    program, *arguments = manifest.run
    is_own_file = os.path.isfile(folder / program)
    if (
        is_own_file
        and program.endswith(".py")
        and not (SYSTEM.runs_scripts and _has_shebang(_head_of(folder / program)))
    ):
        return ("python", program, *arguments)
    if program in ("python", "python3") or ("/" not in program and shutil.which(program)):
        return manifest.run
    if is_own_file:
        return manifest.run if "/" in program else (f"./{program}", *arguments)
    may_be_built = bool(manifest.build) and "/" in program and not os.path.isabs(program)
    if _PYTHON.fullmatch(PureWindowsPath(program).name) and not may_be_built:
        return ("python", *arguments)
    return manifest.run


def _files(folder: Path, manifest: Manifest) -> Iterator[str]:
    patterns = [pattern.rstrip("/") for pattern in manifest.ignore]

    def wanted(names: list[str]) -> list[str]:
        kept = [name for name in sorted(names) if not is_never_source(name)]
        return [name for name in kept if not any(fnmatch(name, pattern) for pattern in patterns)]

    for parent, subfolders, files in os.walk(folder):
        subfolders[:] = [name for name in wanted(subfolders) if not is_foreign(Path(parent, name))]
        for name in wanted(files):
            path = Path(parent, name)
            if stat.S_ISREG(path.lstat().st_mode) and os.access(path, os.R_OK):
                yield str(path.relative_to(folder))


def _head_of(file: Path) -> bytes:
    with file.open("rb") as content:
        return content.read(_HEAD_BYTES)


def _has_shebang(head: bytes) -> bool:
    after_mark = head.removeprefix(codecs.BOM_UTF8)
    return after_mark.startswith(b"#!") and not after_mark.startswith(b"#![")  # that is how Rust's attributes start


def _repair_of(folder: Path, name: str, manifest: Manifest, sandboxed: bool) -> Repair | None:
    file = folder / name
    program, *arguments = manifest.run
    is_read_by_interpreter = program in ("python", "python3", "node") and name in map(os.path.normpath, arguments)
    if is_read_by_interpreter:
        return None
    head = _head_of(file)
    is_script = _has_shebang(head) or file.suffix.lower() in _SHELL_SUFFIXES or _is_started(name, manifest)
    is_program = head.startswith(_MACHINE_CODE) and not set(file.suffixes) & set(_LIBRARY_SUFFIXES)
    if not is_script and not is_program:
        return None
    status = file.stat()
    content = None
    faults: list[str] = []
    if not is_program and status.st_size <= _MAX_SCRIPT_BYTES:
        content, faults = _repaired_script(file.read_bytes(), sandboxed)
    if not status.st_mode & stat.S_IXUSR:
        faults.append("set the missing run bit of")
    return Repair(name, content, tuple(faults)) if faults else None


def _is_started(name: str, manifest: Manifest) -> bool:
    """Whether a command runs this file as a shell script, though neither its name nor its first line says so."""
    if Path(name).suffix:
        return False
    commands = " ".join((*manifest.run, ";", *manifest.build))
    return re.search(rf"(^|[;&|]|-c|\b(?:ba)?sh)\s*(\./)?{re.escape(name)}($|[\s;&|])", commands) is not None


def _repaired_script(data: bytes, sandboxed: bool) -> tuple[bytes | None, list[str]]:
    if b"\0" in data:  # such as an archive with a script in front
        return None, []
    text = data.decode(errors="surrogateescape")
    steps: dict[str, Callable[[str], str]] = {
        "removed the byte order mark from": lambda text: text.removeprefix("\ufeff"),
        "changed the Windows line endings (CRLF) of": lambda text: text.replace("\r\n", "\n"),
        "used this machine's interpreter in the #! line of": lambda text: _with_local_interpreter(text, sandboxed),
        "replaced the no-break spaces in": lambda text: with_plain_spaces(text) if _is_for_shell(text) else text,
    }
    faults = []
    for fault, step in steps.items():
        repaired = step(text)
        if repaired != text:
            faults.append(fault)
        text = repaired
    return (text.encode(errors="surrogateescape") if faults else None), faults


def _is_for_shell(script: str) -> bool:
    shebang = _SHEBANG.match(script)
    return not shebang or shebang["program"].endswith("sh")


def _with_local_interpreter(script: str, sandboxed: bool) -> str:
    shebang = _SHEBANG.match(script)
    if not shebang:
        return script
    program = shebang["program"].strip('"')
    name = PureWindowsPath(program).name
    if name == "env" or (shebang["env"] and program in ("python", "python3")):
        return script
    is_python = _PYTHON.fullmatch(name) is not None
    found = shutil.which(program) if shebang["env"] or os.path.isabs(program) else None
    if found and found.startswith(_SYSTEM_FOLDERS):
        is_usable = not (is_python and _IMPORTS_SDK.search(script))  # the system's Python lacks the SDK
    else:
        is_usable = found is not None and not (sandboxed and is_python)
    if is_usable:
        return script
    if is_python:
        name = "python" if shutil.which("python", path=os.path.dirname(sys.executable)) else "python3"
    elif shebang["env"] or not shutil.which(name):
        return script
    rest = script[shebang.end() :]
    has_options = bool(rest.partition("\n")[0].strip())
    return f"#!/usr/bin/env {'-S ' if has_options else ''}{name}{rest}"
