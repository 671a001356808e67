"""A bot's files: their content hash, and the copy that a tournament runs."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from arena.errors import InputError
from arena.launcher.manifest import read_manifest
from arena.launcher.source import Source

MAX_FILES, MAX_BYTES = 20_000, 2 * 2**30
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
    files, size, root = {}, 0, path.resolve()
    for file in _walk(root, _NEVER_SOURCE + read_manifest(path).ignore):
        if file.is_symlink() and (
            file.readlink().is_absolute() or not Path(os.path.realpath(file)).is_relative_to(root)
        ):
            raise InputError(f"{file} links to outside the bot's folder; put the file itself there")
        files[file.relative_to(root).as_posix()] = file
        size += file.lstat().st_size
        if len(files) > MAX_FILES or size > MAX_BYTES:
            raise InputError(
                f"{path} is over the limit of {MAX_FILES:,} files or 2 GiB; list spare ones under `ignore`"
            )
    return files


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def content_hash(path: Path) -> str:
    """Of a file's bytes, or of a folder's names, run bits and bytes."""
    if not path.is_dir():
        return _digest(path)
    listing = hashlib.sha256()
    for name, file in _files(path).items():
        content = f"link {file.readlink()}" if file.is_symlink() else f"{file.stat().st_mode & 0o100} {_digest(file)}"
        listing.update(os.fsencode(f"{name}\0{content}\0"))
    return listing.hexdigest()


def copy_bot(path: Path, folder: Path) -> Path:
    """Copy a file or folder into the new `folder`, and return what now stands for it."""
    files = _files(path)
    folder.mkdir(parents=True)
    for name, file in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, folder / name, follow_symlinks=False)
    return folder if path.is_dir() else folder / path.name


def named_files(source: Source) -> dict[str, str]:
    """The hash of each file that a bare command names."""
    paths = (Path(source.location, part) for word in source.command for part in {word, word.partition("=")[2]})
    return {str(path): _digest(path) for path in paths if os.path.isfile(path) and os.access(path, os.R_OK)}


Packed = dict[str, tuple[int, bytes] | str]  # by name: a file's mode and bytes, or a link's target


def pack_bot(path: Path) -> Packed:
    """For another machine. Run bits are kept."""
    return {
        name: os.readlink(file) if file.is_symlink() else (file.stat().st_mode & 0o777, file.read_bytes())
        for name, file in _files(path).items()
    }


def unpack_bot(packed: Packed, folder: Path) -> None:
    for name, content in packed.items():
        (file := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            file.symlink_to(content)
        else:
            file.write_bytes(content[1])
            file.chmod(content[0])
