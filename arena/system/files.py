"""Writing and removing files, where more is needed than the plain call."""

import atexit
import os
import secrets
import shutil
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from arena.system.current import SYSTEM


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    """A reader sees the old file or the new one, never a part."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        SYSTEM.replace_file(path, by=draft)
    finally:
        draft.unlink(missing_ok=True)


def copy_file(file: str | Path, copy: str | Path) -> str:
    """With its mode and times, and a link as a link. On Windows `shutil.copy2` would also copy hidden streams."""
    shutil.copyfile(file, copy, follow_symlinks=False)
    shutil.copystat(file, copy, follow_symlinks=False)
    return str(copy)


def flush_to_disk(folder: Path) -> None:
    """After this, the folder and all that is in it would survive a power cut."""
    for path in (*folder.rglob("*"), folder, folder.parent):
        if not path.is_symlink():
            SYSTEM.flush(path)


def remove(path: Path) -> None:
    """A file or a folder, if it is there. Also one in which a build made folders read-only, as Go does."""
    if not path.is_dir():
        path.unlink(missing_ok=True)
    for folder, _subfolders, _files in os.walk(path):
        with suppress(OSError):
            os.chmod(folder, stat.S_IRWXU)
    shutil.rmtree(path, ignore_errors=True)
    for file in path.rglob("*"):  # Windows does not remove a read-only file
        with suppress(OSError):
            if file.is_file() and not file.is_symlink():
                file.chmod(stat.S_IRWXU)
    shutil.rmtree(path, ignore_errors=True)


def touch_private(path: Path, *, owned_like: Path) -> None:
    """Makes the file if it is new. It gets the other file's owner, so that root does not lock that user out."""
    with suppress(FileExistsError, PermissionError):
        path.touch(mode=0o600, exist_ok=False)
        SYSTEM.give_owner(path, like=owned_like)


def folder_until_exit() -> Path:
    folder = tempfile.mkdtemp(prefix="arena-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "arena"
