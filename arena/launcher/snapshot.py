"""A bot's files: their content hash, and the copy that a tournament runs."""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from arena.errors import InputError
from arena.launcher.manifest import read_manifest
from arena.launcher.source import Source

MAX_FILES = 20_000
MAX_BYTES = 2 * 2**30
_NEVER_SOURCE = (".git", ".DS_Store", "__pycache__", ".venv", ".*_cache")
# A folder that holds one of these is a tournament or a Python environment, not part of the bot.
_FOREIGN = ("tournament.lock", "pyvenv.cfg")


def _walk(folder: Path, ignore: tuple[str, ...]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if any(fnmatch(path.name, pattern.rstrip("/")) for pattern in ignore):
            continue
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir() and not any((path / marker).exists() for marker in _FOREIGN):
            yield from _walk(path, ignore)


def _files(path: Path) -> dict[str, Path]:
    """By their names within the bot."""
    if not path.is_dir():
        if path.suffix.lower() != ".py":
            raise InputError(f"{path} is neither a .py file nor a folder; unpack it, or move it away")
        return {path.name: path.resolve()}
    root = path.resolve()
    files = {}
    size = 0
    for file in _walk(root, _NEVER_SOURCE + read_manifest(path).ignore):
        if file.is_symlink() and _leads_outside(file, root):
            raise InputError(f"{file} links to outside the bot's folder; put the file itself there")
        files[file.relative_to(root).as_posix()] = file
        size += file.lstat().st_size
        if len(files) > MAX_FILES or size > MAX_BYTES:
            raise InputError(
                f"{path} is over the limit of {MAX_FILES:,} files or 2 GiB; list spare ones under `ignore`"
            )
    return files


def _leads_outside(link: Path, root: Path) -> bool:
    """An absolute link always does, once the folder is copied."""
    target = Path(os.path.realpath(link))
    return link.readlink().is_absolute() or not target.is_relative_to(root)


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def content_hash(path: Path) -> str:
    """Of a file's bytes, or of a folder's names, run bits and bytes."""
    if not path.is_dir():
        return _digest(path)
    listing = hashlib.sha256()
    for name, file in _files(path).items():
        if file.is_symlink():
            content = f"link {file.readlink()}"
        else:
            run_bit = file.stat().st_mode & stat.S_IXUSR
            content = f"{run_bit} {_digest(file)}"
        listing.update(os.fsencode(f"{name}\0{content}\0"))
    return listing.hexdigest()


def copy_bot(path: Path, folder: Path) -> Path:
    """Copy a file or folder into the new `folder`, and return what now stands for it."""
    files = _files(path)
    folder.mkdir(parents=True)
    for name, file in files.items():
        copy = folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy, follow_symlinks=False)
    return folder if path.is_dir() else folder / path.name


def named_files(source: Source) -> dict[str, str]:
    """The hash of each file that a bare command names."""
    hashes = {}
    for word in source.command:
        _option, _, value = word.partition("=")  # as in --weights=model.bin
        for name in (word, value):
            path = Path(source.location, name)
            if os.path.isfile(path) and os.access(path, os.R_OK):
                hashes[str(path)] = _digest(path)
    return hashes


@dataclass(frozen=True)
class PackedFile:
    permissions: int
    content: bytes


@dataclass(frozen=True)
class PackedLink:
    target: str


Packed = dict[str, PackedFile | PackedLink]  # by name within the bot


def pack_bot(path: Path) -> Packed:
    """For another machine. Run bits are kept."""
    packed: Packed = {}
    for name, file in _files(path).items():
        if file.is_symlink():
            packed[name] = PackedLink(os.readlink(file))
        else:
            packed[name] = PackedFile(permissions=file.stat().st_mode & 0o777, content=file.read_bytes())
    return packed


def unpack_bot(packed: Packed, folder: Path) -> None:
    for name, item in packed.items():
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(item, PackedLink):
            file.symlink_to(item.target)
        else:
            file.write_bytes(item.content)
            file.chmod(item.permissions)
