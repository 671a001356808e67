"""A launched process that cannot outlive its launcher, and what the system lets processes use."""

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

from arena.launcher.output import Output
from arena.launcher.program import Program
from arena.launcher.sandbox import resident_mb

_OPEN_FILES_WANTED = 4096
_KILL_ROUNDS = 5
_CPU_NOISE_S = 0.015  # the system counts processor time in ticks of 0.01 s
_LAST_OUTPUT_S = 0.1  # to read what a killed process left in its pipe
_MEMORY_POLL_S = 0.5
MARK = "ARENA_PROCESS"  # inherited by children, so that those which leave the process group are found

# The wrapper leaves a watcher in the new process group, reading a pipe that only the launcher holds. However the
# launcher dies, the pipe closes and the watcher kills the group. It works on macOS too, unlike PR_SET_PDEATHSIG.
_GUARD = 'exec 3<&0 </dev/null; ( (trap "" TERM INT HUP; read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-'


def new_mark() -> str:
    return secrets.token_hex(8)


def kill_marked(mark: str) -> None:
    """Kill what was started under `mark`, wherever it has moved to."""
    for _ in range(_KILL_ROUNDS):  # again, for a child that was forked during the search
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
    allowed = _OPEN_FILES_WANTED if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES_WANTED)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))


def usable_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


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
            ["/bin/sh", "-c", _GUARD, "sh", *program.full_command(readable)],
            cwd=program.directory,
            env={**program.environment(), **variables, MARK: self._mark},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )
        assert self._popen.stdout is not None
        self._output = Output(self._popen.stdout)
        self._cpu_s = 0.0
        self._killed = False
        if program.sandbox:
            threading.Thread(target=self._cap_memory, args=[program.sandbox.cap_mb], daemon=True).start()

    def _cap_memory(self, cap_mb: int) -> None:
        while not self._killed and self.status is None:
            if resident_mb(self._popen.pid) > cap_mb:
                self._output.append(f"\n[arena] killed for using over {cap_mb} MB of memory\n".encode())
                self._popen.kill()  # the whole sandbox dies with its parent
            time.sleep(_MEMORY_POLL_S)

    def read_output(self) -> str:
        """The end of what was written since the last call."""
        return self._output.read()

    def last_lines(self) -> str:
        return self._output.last_lines()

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
        status = self.status
        if status is None:
            return None
        if status >= 0:
            return f"exited with status {status}"
        with contextlib.suppress(ValueError):
            return f"was killed by {signal.Signals(-status).name}"
        return f"was killed by signal {-status}"

    def used_cpu(self) -> bool:
        """Whether it or its children have computed since the last call."""
        before_s = self._cpu_s
        self._cpu_s = 0.0
        for process in self._tree():
            with contextlib.suppress(psutil.Error):
                times = process.cpu_times()
                self._cpu_s += times.user + times.system + times.children_user + times.children_system
        return abs(self._cpu_s - before_s) > _CPU_NOISE_S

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
        self._output.wait_for_end(_LAST_OUTPUT_S)
