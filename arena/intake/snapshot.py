"""A bot's files: their content hash, and the copy that a tournament runs."""

import hashlib
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from arena.errors import InputError
from arena.intake.archive import unpack
from arena.intake.find_bot import (
    MANIFEST,
    bot_root,
    is_archive,
    is_foreign,
    is_never_source,
    known_file,
    why_it_cannot_play,
)
from arena.intake.manifest import MAX_BYTES, read_manifest
from arena.intake.tree import Walk, check_plain_file, refusing_unreadable
from arena.system.files import copy_file

MAX_FILES = 20_000
LISTING_CPU_S = 5.0  # several times what the largest folder needs
_BLOCK_BYTES = 4096  # that even the smallest file takes on a disk
_MAX_ARCHIVES = 3  # within each other
_LINKS_OUTSIDE = "links to outside the bot's folder; put the file itself there"


@dataclass(frozen=True)
class _Contents:
    files: dict[str, Path]  # and links, by their names within the bot
    folders: list[str]
    allowances: list[str]  # what had to be looked through to find them


def check_files(path: Path) -> None:
    """Refuses a file, folder or archive that could not be copied."""
    with _opened(path):
        pass


def packing_allowances(path: Path) -> list[str]:
    """In words for its author, how the bot was found."""
    with _opened(path) as contents:
        return contents.allowances


@contextmanager
def _opened(path: Path, max_bytes: int = MAX_BYTES) -> Iterator[_Contents]:
    """An archive's files exist only within the block. It may unpack to `max_bytes`."""
    with refusing_unreadable(path):
        if os.path.isdir(path) or is_archive(path):
            with _unwrapped(path, max_bytes) as contents:
                yield contents
            return
        if reason := why_it_cannot_play(path):
            raise InputError(f"{path} {reason}")
        check_plain_file(path, MAX_BYTES)
        yield _Contents(files={path.name: path.resolve()}, folders=[], allowances=[])


@contextmanager
def _unwrapped(path: Path, max_bytes: int) -> Iterator[_Contents]:
    allowances = []
    place = path if is_archive(path) else path.resolve()
    with ExitStack() as unpacked:
        for _ in range(_MAX_ARCHIVES + 1):
            if is_archive(place):
                allowances.append(f"unpacked {place.name}")
                place = unpacked.enter_context(_unpacked(place, max_bytes))
            root = bot_root(place)
            if is_archive(root):
                place = root
                continue
            if root != place:
                allowances.append(f"found the bot in {root.relative_to(place)}/")
            yield _contents_of(root, allowances)
            return
    raise InputError(f"{path}: archives are nested more than {_MAX_ARCHIVES} deep in it")


@contextmanager
def _unpacked(archive: Path, max_bytes: int) -> Iterator[Path]:
    """A temporary folder. Errors that name it are made to name the archive instead."""
    with tempfile.TemporaryDirectory(prefix="arena-") as home:
        folder = Path(home).resolve() / "unpacked"
        try:
            with refusing_unreadable(archive):
                unpack(archive, folder, max_files=min(MAX_FILES, max_bytes // _BLOCK_BYTES), max_bytes=max_bytes)
                yield folder
        except InputError as error:
            raise InputError(str(error).replace(str(folder), str(archive))) from None


def _contents_of(root: Path, allowances: list[str]) -> _Contents:
    if _leads_outside(known_file(root, MANIFEST), root):  # before it is read, since an error would quote it
        raise InputError(f"{root}: {MANIFEST} {_LINKS_OUTSIDE}")
    manifest = read_manifest(root)
    patterns = [pattern.rstrip("/") for pattern in manifest.ignore]

    def is_not_source(path: Path) -> bool:
        is_ignored = any(fnmatch(path.name, pattern) for pattern in patterns)
        return is_ignored or is_never_source(path.name) or is_foreign(path)

    contents = _Contents(files={}, folders=[], allowances=allowances)
    if manifest.found_main_file not in (None, "bot.py"):
        contents.allowances.append(f"took {manifest.found_main_file} for the main file")
    walk = Walk(max_files=MAX_FILES, max_bytes=MAX_BYTES, max_cpu_s=LISTING_CPU_S, passes_over=is_not_source)
    try:
        for item in walk.items(root):
            if item.is_link and _leads_outside(item.path, root):
                raise InputError(f"{item.name} {_LINKS_OUTSIDE}")
            if item.is_folder:
                contents.folders.append(item.name)
            else:
                contents.files[item.name] = item.path
    except InputError as error:
        raise InputError(f"{root}: {error}\nSpare files and folders can be listed under `ignore`.") from None
    return contents


def _leads_outside(path: Path, root: Path) -> bool:
    """An absolute link always does, once the folder is copied."""
    if not path.is_symlink():
        return False
    written = path.readlink()
    # The kernel gives up on a long chain of links. Python does not, so it follows only those that lead somewhere.
    target = os.path.realpath(path) if os.path.exists(path) else os.path.normpath(path.parent / written)
    return written.is_absolute() or not Path(target).is_relative_to(root)


def digest_of(file: Path) -> str:
    with refusing_unreadable(file), file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _is_single_file(path: Path) -> bool:
    return not os.path.isdir(path) and not is_archive(path)


def _digest_or_target(file: Path) -> str:
    return f"link {file.readlink()}" if file.is_symlink() else digest_of(file)


def file_digests(path: Path) -> dict[str, str]:
    """By name. Run bits are left out, since many programs lose them when they unpack an archive."""
    with _opened(path) as contents:
        return {name: _digest_or_target(file) for name, file in contents.files.items()}


def content_hash(path: Path) -> str:
    """Of a file's bytes, or of the names, run bits and bytes in a folder or archive."""
    if _is_single_file(path):
        return digest_of(path)
    listing = hashlib.sha256()
    with _opened(path) as contents:
        for name, file in contents.files.items():
            run_bit = "" if file.is_symlink() else f"{file.stat().st_mode & stat.S_IXUSR} "
            listing.update(os.fsencode(f"{name}\0{run_bit}{_digest_or_target(file)}\0"))
    return listing.hexdigest()


def copy_bot(path: Path, folder: Path, *, max_bytes: int = MAX_BYTES) -> Path:
    """Copy a bot into the new `folder`, without its wrappers, and return what now stands for it."""
    with _opened(path, max_bytes) as contents:
        folder.mkdir(parents=True)
        for name in contents.folders:
            (folder / name).mkdir()
        for name, file in contents.files.items():
            copy_file(file, folder / name)
    return folder / path.name if _is_single_file(path) else folder
