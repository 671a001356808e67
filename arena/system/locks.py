"""Locks on files. The system drops them when their process ends, however it ends.

On Windows, a locked file can be read and written only through the holder's own handle.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import IO

import portalocker

_POLL_S = 0.005


def lock(file: IO[str], *, shared: bool = False, patience_s: float = inf) -> bool:
    """Whether the file is now locked, until it is closed."""
    kind = portalocker.LockFlags.SHARED if shared else portalocker.LockFlags.EXCLUSIVE
    give_up_at = time.monotonic() + patience_s
    while True:
        try:
            portalocker.lock(file, kind | portalocker.LockFlags.NON_BLOCKING)
            return True
        except portalocker.AlreadyLocked:
            if time.monotonic() >= give_up_at:
                return False
            time.sleep(_POLL_S)


@contextmanager
def locked(path: Path) -> Iterator[IO[str]]:
    """The file, open for reading and appending. Others wait meanwhile."""
    with path.open("a+", encoding="utf-8") as file:
        lock(file)
        yield file
