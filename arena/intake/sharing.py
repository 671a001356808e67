"""Stores a large file once, however many bots have it, by hard links. A bot that may write must run in a copy."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arena.intake.snapshot import digest_of

_LARGE_BYTES = 100_000


def _large_files_in(folder: Path) -> Iterator[Path]:
    for place, _subfolders, names in os.walk(folder):
        for file in (Path(place, name) for name in names):
            if not file.is_symlink() and file.stat().st_size >= _LARGE_BYTES:
                yield file


def share_large_files(bot: Path, *, among: Path) -> None:
    """`among` is a folder with a link to each such file."""
    among.mkdir(exist_ok=True)
    for file in _large_files_in(bot):
        run_bit = file.stat().st_mode & stat.S_IXUSR  # links cannot differ in it, and the content hash covers it
        shared = among / f"{digest_of(file)}-{run_bit}"
        with suppress(OSError):  # on a disk without links, the file stays as it is
            if not shared.exists():
                shared.hardlink_to(file)
            elif not shared.samefile(file):
                draft = among / f"draft-{os.getpid()}"
                draft.hardlink_to(shared)
                draft.replace(file)


def has_shared_files(bot: Path) -> bool:
    return any(file.stat().st_nlink > 1 for file in _large_files_in(bot))


def drop_unused(among: Path) -> None:
    for shared in among.glob("*"):
        with suppress(FileNotFoundError):
            if shared.stat().st_nlink == 1:
                shared.unlink()
