"""The packages that a Python bot asks for, without the lines that only make sense on its author's machine."""

import codecs
import os
import re
import shlex
import sys
from dataclasses import dataclass, field, replace
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.requirements import InvalidRequirement, Requirement
from packaging.tags import sys_tags
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename
from packaging.version import InvalidVersion, Version

from arena.errors import InputError
from arena.intake.find_bot import known_file, wheels_in
from arena.intake.manifest import PYPROJECT, REQUIREMENTS, words_of
from arena.intake.tree import check_plain_file, refusing_unreadable
from arena.system.current import SYSTEM
from arena.toml import MAX_FILE_BYTES, read_toml

SDK_LIBRARIES = ("grpcio", "protobuf", "typing-extensions")
OLDEST_PROTOBUF = Version("5.29")  # that the SDK's generated code loads with
_MAX_LISTS = 20  # files that include one another
_ARENA = ("thousand-arena", "arena")
# A `pip freeze` on Windows, on macOS or on an old Ubuntu lists these, and they can be installed nowhere else.
_OF_ONE_SYSTEM = re.compile(r"pywin32|pypiwin32|pywinpty|windows-curses|pkg-resources|pyobjc.*")
_ARENAS_LOCATION = re.compile(
    r"egg=thousand[-_.]arena\b|[/\\](thousand[-_.])?arena(-[^/\\]*)?(\.git)?/?(@[^/]*)?(\[[\w,]*\])?$", re.IGNORECASE
)
_EDITABLE_ARENA = re.compile(r"# Editable .*\(thousand[-_.]arena==", re.IGNORECASE)  # pip's comment above a path
_INCLUDE = re.compile(r"(-r|-c|--requirement|--constraint)[\s=]*(?P<name>\S+)")
_LEADS_OUT = re.compile(r"(?P<option>-[erc])? *(?P<path>\.\./.*)")
_FINDS_LINKS = re.compile(r"-f\b|--find-links")  # then the list chooses among the wheels itself
_NAMES_A_FILE = re.compile(r"^[-.]|[/\\]|\.(whl|zip|gz)\b")


@dataclass
class Requirements:
    lists: dict[str, list[str]] = field(default_factory=dict)  # the lines for pip, by file; it starts at REQUIREMENTS
    brought_by_sdk: list[str] = field(default_factory=list)  # lines that the SDK's own libraries meet
    allowances: list[str] = field(default_factory=list)

    @property
    def lines(self) -> list[str]:
        return [line for lines in self.lists.values() for line in lines]

    @property
    def names_files(self) -> bool:
        return any(_NAMES_A_FILE.search(line) for line in self.lines)

    @property
    def are_installed(self) -> bool:
        """Whether Arena's own Python meets them all."""
        return all(_is_installed(_parsed(line)) for line in self.lines)

    @property
    def lacking(self) -> list[str]:
        """The packages that it names, and that Arena's own Python does not meet."""
        return [line for line in self.lines if (requirement := _parsed(line)) and not _is_installed(requirement)]

    def anchored_at(self, folder: Path) -> "Requirements":
        """For pip in a copy of `folder`: a path that leads out of it must still lead to the same place."""

        def anchored(line: str) -> str:
            found = _LEADS_OUT.fullmatch(line)
            if not found:
                return line
            path = os.path.normpath(folder / found["path"])
            return f"{found['option']} {shlex.quote(path)}" if found["option"] else path

        return replace(self, lists=self.lists | {REQUIREMENTS: [anchored(line) for line in self.lists[REQUIREMENTS]]})

    def write_to(self, copy: Path) -> None:
        for name, lines in self.lists.items():
            file = copy / name
            if file.parent.is_dir():
                file.unlink(missing_ok=True)  # it may be a link, or read-only
                file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def read_requirements(folder: Path) -> Requirements:
    """`read_manifest` has checked the kind and size of the two files that this starts from."""
    requirements = Requirements()
    with refusing_unreadable(folder):
        file = known_file(folder, REQUIREMENTS)
        if file.is_file():
            _add_list(requirements, folder, REQUIREMENTS, _lines_of(file))
        if not requirements.lines and (dependencies := _dependencies_in(folder / PYPROJECT)):
            _add_list(requirements, folder, REQUIREMENTS, dependencies)
        for wheel in wheels_in(folder):
            _add_wheel(requirements, wheel.relative_to(folder))
    return requirements


def _add_wheel(requirements: Requirements, wheel: Path) -> None:
    try:
        name, _version, _build, tags = parse_wheel_filename(wheel.name)
    except (InvalidWheelFilename, InvalidVersion):
        return
    is_provided = name in (*_ARENA, *SDK_LIBRARIES)
    if is_provided or any(wheel.name in line or _FINDS_LINKS.match(line) for line in requirements.lines):
        return
    if tags.isdisjoint(sys_tags()):
        requirements.allowances.append(f"left out {wheel}, which is for another system or Python")
        return
    requirements.lists.setdefault(REQUIREMENTS, []).append(f"./{wheel.as_posix()}")
    requirements.allowances.append(f"installed {wheel}")


def _lines_of(file: Path) -> list[str]:
    data = file.read_bytes()
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell's > saves it
    text = data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    return re.sub(r"\\\r?\n", " ", text).splitlines()


def _dependencies_in(pyproject: Path) -> list[str]:
    if not pyproject.is_file() or not any("dependencies" in line for line in _lines_of(pyproject)):
        return []  # it only configures tools, so it need not even be valid
    project = read_toml(pyproject).get("project", {})
    try:
        return list(words_of(project.get("dependencies", [])))
    except (InputError, AttributeError) as error:
        raise InputError(f"{pyproject}: cannot read its [project] dependencies: {error}") from None


def _add_list(requirements: Requirements, folder: Path, name: str, written: list[str]) -> None:
    kept = requirements.lists[name] = []
    for above, whole_line in zip(["", *written], written, strict=False):
        line = re.sub(r"(^| )#.*", "", " ".join(whole_line.split()))
        if not line:
            continue
        if include := _INCLUDE.fullmatch(line):
            _add_included(requirements, folder, os.path.join(os.path.dirname(name), include["name"]))
            kept.append(line)
        elif _is_arena(line, above, folder):
            requirements.allowances.append(f"left out the requirement {line:.200}, since every bot gets Arena's SDK")
        elif usable := _usable_line(line, requirements):
            kept.append(usable)


def _add_included(requirements: Requirements, folder: Path, path: str) -> None:
    name = os.path.normpath(path)
    file = folder / name
    is_inside = not name.startswith(("/", "..")) and Path(os.path.realpath(file)) == folder.resolve() / name
    if name in requirements.lists or not is_inside or not os.path.exists(file):
        return  # pip will say what is wrong with it
    if len(requirements.lists) >= _MAX_LISTS:
        raise InputError(f"{REQUIREMENTS} includes over {_MAX_LISTS} other files")
    check_plain_file(file, MAX_FILE_BYTES)
    _add_list(requirements, folder, name, _lines_of(file))


def _parsed(line: str) -> Requirement | None:
    """None for one of pip's options, a path or a URL."""
    try:
        return Requirement(line.partition(" --hash")[0])
    except (InvalidRequirement, RecursionError):
        return None


def _is_arena(line: str, above: str, folder: Path) -> bool:
    location = re.sub(r"^(-e|--editable)[ =]*", "", line)
    if location.startswith("-"):
        return False
    if re.match(r"thousand[-_.]arena\b(?![-_.][a-z])", location, re.IGNORECASE):
        return True
    if location == line and (requirement := _parsed(line)):
        return canonicalize_name(requirement.name) in _ARENA
    if _EDITABLE_ARENA.match(above):
        return True
    is_own_folder = not location.startswith(("/", "..")) and os.path.isdir(folder / location)
    return _ARENAS_LOCATION.search(location) is not None and not is_own_folder


def _usable_line(line: str, requirements: Requirements) -> str | None:
    """What pip gets in its place, if anything."""
    requirement = _parsed(line)
    if requirement is None or requirement.marker:
        return line
    name = canonicalize_name(requirement.name)
    if _OF_ONE_SYSTEM.fullmatch(name) and not SYSTEM.own_packages.fullmatch(name):
        requirements.allowances.append(f"left out the requirement {line:.200}, which is for another system")
        return None
    if requirement.url and _is_missing_file(requirement.url):  # as in each line that conda's `pip freeze` writes
        requirements.allowances.append(f"asked for {name} by name, since this machine has no {requirement.url:.200}")
        requirement.url = None
        line = str(requirement)
    if name == "protobuf" and _is_too_old(requirement):
        raise InputError(
            f"Arena's SDK cannot run with the requirement {line:.200}, "
            f"since it needs protobuf {OLDEST_PROTOBUF} or later; remove that line, or allow a later version"
        )
    if name in SDK_LIBRARIES and "--hash" not in line and _is_installed(requirement):
        requirements.brought_by_sdk.append(line)
        return None
    return line


def _is_missing_file(url: str) -> bool:
    if not url.startswith("file:///"):
        return False
    return not os.path.exists(url2pathname(urlsplit(url).path))


def _is_too_old(protobuf: Requirement) -> bool:
    """Whether it rules out every version from the SDK's oldest on."""
    for clause in protobuf.specifier:
        try:
            version = Version(clause.version.removesuffix(".*"))
        except InvalidVersion:
            continue
        is_ceiling = clause.operator in ("==", "===", "<=", "<", "~=")
        if is_ceiling and version <= OLDEST_PROTOBUF and not clause.contains(OLDEST_PROTOBUF):
            return True
    return False


def _is_installed(requirement: Requirement | None) -> bool:
    if requirement is None or requirement.url or requirement.extras:
        return False
    try:
        installed = metadata.distribution(requirement.name)
    except metadata.PackageNotFoundError:
        return False
    sandbox_shows_it = Path(str(installed.locate_file(""))).is_relative_to(sys.prefix)
    return sandbox_shows_it and requirement.specifier.contains(installed.version, prereleases=True)
