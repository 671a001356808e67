"""Lists a folder that a stranger filled, within limits, and without following its links."""

import errno
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from arena.errors import InputError

MAX_DEPTH = 64  # folders within folders
MAX_NAMES = 200_000  # of files and folders, also those that are passed over
_OF_THE_MACHINE = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EROFS, errno.EMFILE, errno.ENFILE, errno.ENOMEM)


@dataclass(frozen=True)
class Item:
    path: Path
    name: str  # within the folder that is listed
    status: os.stat_result

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.status.st_mode)

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.status.st_mode)


@dataclass
class Walk:
    """One listing. The time that its caller spends on each item counts as part of it."""

    max_files: int  # and as many folders
    max_bytes: int
    max_cpu_s: float = float("inf")
    passes_over: Callable[[Path], bool] = lambda path: False

    def __post_init__(self) -> None:
        self._names = self._files = self._folders = self._bytes = 0
        self._began_s = time.thread_time()

    def items(self, folder: Path, within: tuple[str, ...] = ()) -> Iterator[Item]:
        """Files, links and folders by name, each folder before its contents. Pipes and the like are left out."""
        if len(within) > MAX_DEPTH:
            raise InputError(f"its folders are nested more than {MAX_DEPTH} deep")
        for name in self._names_in(folder):
            self._check_time()
            path = folder / name
            if self.passes_over(path):
                continue
            item = Item(path, name="/".join((*within, name)), status=path.lstat())
            if item.is_folder or item.is_link or stat.S_ISREG(item.status.st_mode):
                self._count(item)
                yield item
            if item.is_folder:
                yield from self.items(path, (*within, name))

    def _names_in(self, folder: Path) -> list[str]:
        with os.scandir(folder) as found:
            names = [each.name for each in islice(found, MAX_NAMES + 1)]
        self._names += len(names)
        if self._names > MAX_NAMES:
            raise InputError(f"it is over the limit of {MAX_NAMES:,} files and folders, ignored ones included")
        return sorted(names)

    def _check_time(self) -> None:
        if time.thread_time() - self._began_s > self.max_cpu_s:
            raise InputError(f"listing it takes over {self.max_cpu_s:g} s; simplify its `ignore` patterns and links")

    def _count(self, item: Item) -> None:
        if item.is_folder:
            self._folders += 1
        else:
            self._files += 1
            self._bytes += item.status.st_size  # a sparse file's holes count, since a copy fills them
        if max(self._files, self._folders) > self.max_files:
            raise InputError(f"it is over the limit of {self.max_files:,} files or folders")
        if self._bytes > self.max_bytes:
            raise InputError(f"it is over the limit of {self.max_bytes // 2**20:,} MiB")


def check_plain_file(path: Path, max_bytes: int) -> None:
    """Opening a pipe would wait for ever, and a device may never end."""
    if not os.path.isfile(path):
        raise InputError(f"{path} is not an ordinary file, but a folder, pipe, socket, device or broken link")
    if path.stat().st_size > max_bytes:
        raise InputError(f"{path} is over the limit of {max_bytes // 2**20:,} MiB")


@contextmanager
def refusing_unreadable(bot: Path) -> Iterator[None]:
    """Charges the system's errors to the bot, except those that lie with this machine."""
    try:
        yield
    except OSError as error:
        if error.errno in _OF_THE_MACHINE:
            raise
        raise InputError(f"{error.filename or bot}: cannot use this file: {error.strerror}") from None
