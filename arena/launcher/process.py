"""A launched process that cannot outlive its launcher, and the end of its output."""

import contextlib
import os
import resource
import secrets
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence

import psutil

from arena.launcher.program import Program
from arena.launcher.sandbox import resident_mb
from arena.text import printable

OUTPUT_KEPT = 64 * 1024  # bytes between two reads of the output
_LAST_LINES, _LAST_BYTES, _LINE_WIDTH = 15, 8192, 300
_MEMORY_POLL_S = 0.5
MARK = "ARENA_PROCESS"  # inherited by children, so that those which leave the process group are found

# The wrapper leaves a watcher in the new process group, reading a pipe that only the launcher holds. However the
# launcher dies, the pipe closes and the watcher kills the group. It works on macOS too, unlike PR_SET_PDEATHSIG.
_GUARD = 'exec 3<&0 </dev/null; ( (trap "" TERM INT HUP; read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-'


def new_mark() -> str:
    return secrets.token_hex(8)


def kill_marked(mark: str) -> None:
    """Kill what was started under `mark`, wherever it has moved to."""
    for _ in range(5):  # again, for a child that was forked during the search
        found = False
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error, OSError):
                if process.environ().get(MARK, "").startswith(mark):
                    process.kill()
                    found = True
        if not found:
            return


def allow_many_files() -> None:
    """Each bot takes three descriptors, and macOS starts a process with 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096 if hard < 0 else min(hard, 4096)), hard))


def usable_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else list(range(os.cpu_count() or 1))


def cores() -> int:
    return len(usable_cores())


def pin_to_cores(chosen: Sequence[int]) -> None:
    """Keep this process and its future children on these cores, where the system allows that."""
    if chosen and hasattr(os, "sched_setaffinity"):
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, chosen)
            # gRPC's threads wake each other for every frame. If waking does not pre-empt, they switch half as often.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


class Process:
    """Runs a program in its own process group, with both output streams drained into one capped buffer."""

    def __init__(
        self, program: Program, variables: Mapping[str, str], *, group_mark: str = "", readable: Sequence[str] = ()
    ) -> None:
        """`kill_marked(group_mark)` finds it and all its children. In a sandbox it can also read `readable`."""
        self._mark = group_mark + new_mark()
        self._popen = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, "sh", *program.words(readable)],
            cwd=program.directory,
            env={**program.environment(), **variables, MARK: self._mark},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )
        self._lock = threading.Lock()
        self._unread, self._last = b"", b""
        self._cpu_s = 0.0
        self._killed = False
        self._reader = threading.Thread(target=self._drain, daemon=True)
        self._reader.start()
        if program.sandbox:
            threading.Thread(target=self._cap_memory, args=[program.sandbox.cap_mb], daemon=True).start()

    def _cap_memory(self, cap_mb: int) -> None:
        while not self._killed and self.status is None:
            if resident_mb(self._popen.pid) > cap_mb:
                self._keep(f"\n[arena] killed for using over {cap_mb} MB of memory\n".encode())
                self._popen.kill()  # the whole sandbox dies with its parent
            time.sleep(_MEMORY_POLL_S)

    def _drain(self) -> None:
        assert self._popen.stdout is not None
        with self._popen.stdout as pipe:
            while chunk := pipe.read(OUTPUT_KEPT):
                self._keep(chunk)

    def _keep(self, chunk: bytes) -> None:
        with self._lock:
            self._unread = (self._unread + chunk)[-OUTPUT_KEPT:]
            self._last = (self._last + chunk[-_LAST_BYTES:])[-_LAST_BYTES:]

    def read_output(self) -> str:
        """The end of what was written since the last call."""
        with self._lock:
            unread, self._unread = self._unread, b""
        return printable(unread.decode(errors="replace"))

    def last_lines(self) -> str:
        lines = printable(self._last.decode(errors="replace")).rstrip().splitlines()[-_LAST_LINES:]
        return "\n".join(line if len(line) <= _LINE_WIDTH else f"{line[:_LINE_WIDTH]}…" for line in lines)

    @property
    def pid(self) -> int:
        return self._popen.pid

    @property
    def status(self) -> int | None:
        return self._popen.poll()

    def wait(self, seconds: float | None = None) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._popen.wait(seconds)
        return self.status

    def ending(self) -> str | None:
        """How the process ended, or None while it runs."""
        if (status := self.status) is None:
            return None
        if status >= 0:
            return f"exited with status {status}"
        with contextlib.suppress(ValueError):
            return f"was killed by {signal.Signals(-status).name}"
        return f"was killed by signal {-status}"

    def used_cpu(self) -> bool:
        """Whether it or its children have computed since the last call."""
        before, self._cpu_s = self._cpu_s, 0.0
        for process in self._tree():
            with contextlib.suppress(psutil.Error):
                self._cpu_s += sum(process.cpu_times()[:4])
        return abs(self._cpu_s - before) > 0.015

    def _tree(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            if self.status is None:
                root = psutil.Process(self._popen.pid)
                return [root, *root.children(recursive=True)]
        return []

    def kill(self, *, find_strays: bool = True) -> None:
        """Kill it and its children.

        Finding children that left the process group means a search of every process on the machine. Without
        `find_strays`, the caller must call `kill_marked` for the whole group later.
        """
        if self._killed:
            return
        self._killed = True
        for process in self._tree():
            with contextlib.suppress(psutil.Error):
                process.kill()
        with contextlib.suppress(OSError):
            os.killpg(self._popen.pid, signal.SIGKILL)
        assert self._popen.stdin is not None
        self._popen.stdin.close()
        self._popen.wait()
        if find_strays:
            kill_marked(self._mark)
        self._reader.join(0.1)
