"""The folder that a sandboxed build writes to. It is in memory, so that the kernel enforces its size.

The build never touches the disk. Arena copies the folder in before the build starts, and copies the result out when the
last of its processes has ended.
"""

import os
import secrets
import shutil
import stat
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from arena.errors import InputError
from arena.intake.tree import MAX_NAMES, Walk
from arena.sandbox import identity
from arena.sandbox.sandbox import Sandbox

MAX_FILES = MAX_NAMES
_POLL_S = 0.01
# Makes the file $0, and starts the build when Arena has removed it. The bot's own programs may be first on the PATH.
_GATE = ': > "$0"; while [ -e "$0" ]; do /bin/sleep 0.02; done; exec "$@"'


class BuildSpace:
    def __init__(self, sandbox: Sandbox) -> None:
        assert sandbox.building_in is not None
        self._on_disk = Path(sandbox.building_in)
        self._size_mb = sandbox.build_space_mb
        self._gate = self._on_disk / f".arena-{secrets.token_hex(8)}"
        self._handle: int | None = None  # keeps the folder in being after the sandbox has gone
        self._first_processes: list[psutil.Process] = []

    def gated(self, command: Sequence[str]) -> tuple[str, ...]:
        return ("/bin/sh", "-c", _GATE, str(self._gate), *command)

    @property
    def _in_memory(self) -> Path:
        return Path(f"/proc/self/fd/{self._handle}")

    def fill(self, pid: int, is_running: Callable[[], bool]) -> None:
        """That process runs a `gated` command. It goes on to the build when this returns."""
        while is_running():
            with suppress(psutil.NoSuchProcess):
                self._first_processes = psutil.Process(pid).children(recursive=True)
            for member in self._first_processes:
                gate = Path(f"/proc/{member.pid}/root{self._gate}")
                if os.path.exists(gate):
                    self._handle = os.open(gate.parent, os.O_RDONLY | os.O_DIRECTORY)
                    self._first_processes = psutil.Process(pid).children(recursive=True)
                    self._let_start()
                    return
            time.sleep(_POLL_S)

    def _let_start(self) -> None:
        try:
            self._copy(self._on_disk, self._in_memory)
            identity.hand_over(self._in_memory)
        finally:
            self.check()  # if the copy ran out of room, the fault is the bot's and not the disk's
        (self._in_memory / self._gate.name).unlink()

    def check(self) -> None:
        if self._handle is None:  # the sandbox did not start
            return
        usage = os.fstatvfs(self._handle)
        if usage.f_bavail == 0:
            raise InputError(f"it is over the limit of {self._size_mb:,} MiB, which the key build_space sets")
        if usage.f_files - usage.f_ffree > MAX_FILES:
            raise InputError(f"it is over the limit of {MAX_FILES:,} files or folders")

    def keep(self) -> None:
        """Replace the folder on disk with what the build made. Its process must have been killed."""
        # A survivor could swap a file for a link during the copy. The sandbox's first process is the last to end.
        while any(_is_alive(process) for process in self._first_processes):
            time.sleep(_POLL_S)
        assert self._handle is not None
        os.fchmod(self._handle, stat.S_IRWXU)
        shutil.rmtree(self._on_disk)
        self._on_disk.mkdir(mode=stat.S_IRWXU)
        self._copy(self._in_memory, self._on_disk)

    def _copy(self, source: Path, target: Path) -> None:
        """Links are not followed, and all becomes readable and removable."""
        items = []
        for item in Walk(max_files=MAX_FILES, max_bytes=self._size_mb * 2**20).items(source):
            if not item.is_link:
                owners_rights = stat.S_IRWXU if item.is_folder else stat.S_IRUSR
                item.path.chmod(item.status.st_mode & 0o755 | owners_rights)
            items.append(item)
        for item in items:
            copy = target / item.name
            if item.is_folder:
                copy.mkdir()
            else:
                shutil.copy(item.path, copy, follow_symlinks=False)
                times_ns = (item.status.st_atime_ns, item.status.st_mtime_ns)  # make and Python's caches go by them
                os.utime(copy, ns=times_ns, follow_symlinks=False)

    def close(self) -> None:
        if self._handle is not None:
            os.close(self._handle)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
