"""Writing and removing files, where more is needed than the plain call."""

import atexit
import os
import secrets
import shutil
import stat
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    """A reader sees the old file or the new one, never a part."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def flush_to_disk(folder: Path) -> None:
    """After this, the folder and all that is in it would survive a power cut."""
    for path in (*folder.rglob("*"), folder, folder.parent):
        if not path.is_symlink():
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def remove(path: Path) -> None:
    """A file or a folder, if it is there. Also one in which a build made folders read-only, as Go does."""
    if not path.is_dir():
        path.unlink(missing_ok=True)
    for folder, _subfolders, _files in os.walk(path):
        with suppress(OSError):
            os.chmod(folder, stat.S_IRWXU)
    shutil.rmtree(path, ignore_errors=True)


def touch_private(path: Path, *, owned_like: Path) -> None:
    """Makes the file if it is new. It gets the other file's owner, so that root does not lock that user out."""
    with suppress(FileExistsError, PermissionError):
        path.touch(mode=0o600, exist_ok=False)
        os.chown(path, owned_like.stat().st_uid, -1)


def keep_private(stream: IO[str]) -> None:
    """The shell makes the file after a >, and usually lets every user of the machine read it."""
    with suppress(OSError):  # no descriptor, or a disk without modes
        if stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
            os.fchmod(stream.fileno(), 0o600)


def folder_until_exit() -> Path:
    folder = tempfile.mkdtemp(prefix="arena-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
