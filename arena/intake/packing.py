"""A bot's files as one archive, without what a tournament would not copy. Links and run bits are kept."""

import io
import os
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.intake.snapshot import copy_bot


@contextmanager
def _clean_copy(path: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="arena-") as home:
        copy_bot(path, Path(home, "bot"))
        yield Path(home, "bot")


def as_zip(path: Path) -> bytes:
    """For a ladder."""
    data = io.BytesIO()
    with _clean_copy(path) as copy, zipfile.ZipFile(data, "w") as archive:
        for file in sorted(copy.rglob("*")):
            name = file.relative_to(copy).as_posix()
            if file.is_dir() and not file.is_symlink():
                archive.mkdir(name)
                continue
            member = zipfile.ZipInfo(name)
            member.external_attr = file.lstat().st_mode << 16
            content = os.fsencode(file.readlink()) if file.is_symlink() else file.read_bytes()
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def as_tar(path: Path) -> bytes:
    """For a cluster's workers. Unlike a zip, it carries any file's name unchanged."""
    data = io.BytesIO()
    with _clean_copy(path) as copy, tarfile.open(fileobj=data, mode="w") as archive:
        archive.add(copy, arcname=".")
    return data.getvalue()


def unpack_tar(data: bytes, folder: Path) -> None:
    """Only for what `as_tar` made, which has checked the files."""
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        archive.extraction_filter = lambda member, _folder: member
        archive.extractall(folder)
