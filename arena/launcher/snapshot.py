"""A bot's files: their content hash, and the copy that a tournament runs."""

import hashlib
import os
import shutil
import stat
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from arena.errors import InputError
from arena.launcher.manifest import MANIFEST, MAX_BYTES, read_manifest
from arena.launcher.source import Source
from arena.launcher.tree import Walk, check_plain_file, refusing_unreadable

MAX_FILES = 20_000
LISTING_CPU_S = 5.0  # several times what the largest folder needs
_NEVER_SOURCE = (".git", ".DS_Store", "__pycache__", ".venv", ".*_cache")
# A folder that holds one of these is a tournament or a Python environment, not part of the bot.
_FOREIGN = ("tournament.lock", "pyvenv.cfg")
_LINKS_OUTSIDE = "links to outside the bot's folder; put the file itself there"


def check_files(path: Path) -> None:
    """Refuses a file or folder that could not be copied."""
    _files(path)


def _files(path: Path) -> dict[str, Path]:
    """By their names within the bot."""
    with refusing_unreadable(path):
        if os.path.isdir(path):
            return _files_in(path.resolve())
        if path.suffix.lower() != ".py":
            raise InputError(f"{path} is neither a .py file nor a folder; unpack it, or move it away")
        check_plain_file(path, MAX_BYTES)
        return {path.name: path.resolve()}


def _files_in(root: Path) -> dict[str, Path]:
    if _leads_outside(root / MANIFEST, root):  # before it is read, since an error would quote it
        raise InputError(f"{root}: {MANIFEST} {_LINKS_OUTSIDE}")
    patterns = [pattern.rstrip("/") for pattern in _NEVER_SOURCE + read_manifest(root).ignore]

    def is_not_source(path: Path) -> bool:
        is_ignored = any(fnmatch(path.name, pattern) for pattern in patterns)
        return is_ignored or _is_foreign(path)

    walk = Walk(max_files=MAX_FILES, max_bytes=MAX_BYTES, max_cpu_s=LISTING_CPU_S, passes_over=is_not_source)
    files = {}
    try:
        for item in walk.items(root):
            if item.is_link and _leads_outside(item.path, root):
                raise InputError(f"{item.name} {_LINKS_OUTSIDE}")
            if not item.is_folder:
                files[item.name] = item.path
    except InputError as error:
        raise InputError(f"{root}: {error}\nSpare files and folders can be listed under `ignore`.") from None
    return files


def _is_foreign(path: Path) -> bool:
    is_folder = stat.S_ISDIR(path.lstat().st_mode)
    return is_folder and any(os.path.exists(path / marker) for marker in _FOREIGN)


def _leads_outside(path: Path, root: Path) -> bool:
    """An absolute link always does, once the folder is copied."""
    if not path.is_symlink():
        return False
    written = path.readlink()
    # The kernel gives up on a long chain of links. Python does not, so it follows only those that lead somewhere.
    target = os.path.realpath(path) if os.path.exists(path) else os.path.normpath(path.parent / written)
    return written.is_absolute() or not Path(target).is_relative_to(root)


def _digest(file: Path) -> str:
    with refusing_unreadable(file), file.open("rb") as content:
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
    with refusing_unreadable(path):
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
