"""What a process and its descendants use: threads, page faults and processor time."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass

import psutil

# psutil 7.2 can raise SystemError on macOS, for a process that it may not look into.
PROCESS_GONE = (psutil.Error, OSError, SystemError)

# Places in /proc/PID/stat, counted from after the name (proc(5)).
_MINOR_FAULTS = 7
_MAJOR_FAULTS = 9
_REAPED_USER_TICKS = 13
_REAPED_SYSTEM_TICKS = 14


@dataclass(frozen=True, kw_only=True)
class Member:
    """One process of a tree."""

    pid: int
    threads: list[int]
    page_faults: int
    reaped_s: float  # the processor time of the children that it has waited for


def members(root: int) -> Iterator[Member]:
    """The process and its descendants, parents first."""
    if sys.platform == "linux":
        return _members_from_proc(root)
    return _members_from_psutil(root)


def _members_from_proc(root: int) -> Iterator[Member]:
    """psutil would read about every process on the machine to find the children."""
    pids = [root]
    while pids:
        pid = pids.pop()
        try:
            fields = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()
            threads = [int(name) for name in os.listdir(f"/proc/{pid}/task")]
        except OSError:  # it has just ended
            continue
        reaped_ticks = int(fields[_REAPED_USER_TICKS]) + int(fields[_REAPED_SYSTEM_TICKS])
        yield Member(
            pid=pid,
            threads=threads,
            page_faults=int(fields[_MINOR_FAULTS]) + int(fields[_MAJOR_FAULTS]),
            reaped_s=reaped_ticks / os.sysconf("SC_CLK_TCK"),
        )
        for thread in threads:
            with contextlib.suppress(OSError):
                pids += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())


def _members_from_psutil(root: int) -> Iterator[Member]:
    with contextlib.suppress(*PROCESS_GONE):
        parent = psutil.Process(root)
        for process in [parent, *parent.children(recursive=True)]:
            yield Member(pid=process.pid, threads=[], page_faults=0, reaped_s=0.0)


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


def _processor_s(pid: int) -> float:
    """Of all the process's threads, also those that have ended."""
    if sys.platform == "linux":
        return time.clock_gettime(~pid << 3 | 2)  # the id that clock_getcpuclockid(3) gives; exact, unlike /proc
    times = psutil.Process(pid).cpu_times()
    return float(times.user + times.system)


def waited_for_core_s() -> float:
    """How long this thread has been ready to run while its core was taken, or 0 if the system does not say."""
    try:
        return int(_read("/proc/thread-self/schedstat").split()[1]) / 1e9
    except OSError:
        return 0.0


class ProcessorMeter:
    """The processor time of a tree of processes. Reading is cheap; finding the processes is not, so it is apart."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last_s: dict[int, float] = {}  # by pid
        self._watched_s = 0.0
        self._before_found_s = 0.0
        self._unseen_s = 0.0  # of children that came and went between two looks

    def follow(self, tree: list[Member]) -> None:
        """From now on, these are the processes."""
        with self._lock:
            self._advance()
            for member in tree:
                if member.pid not in self._last_s:
                    with contextlib.suppress(*PROCESS_GONE):
                        self._last_s[member.pid] = _processor_s(member.pid)
                        self._before_found_s += self._last_s[member.pid]
            # The system's sum misses children that nobody waited for, and ours those that we never saw.
            by_system_s = sum(self._last_s.values()) + sum(member.reaped_s for member in tree)
            self._unseen_s = max(self._unseen_s, by_system_s - self._watched_s - self._before_found_s)

    def watched_s(self) -> float:
        """What each process has used since it was found. A rise was used between the two readings."""
        with self._lock:
            self._advance()
            return self._watched_s

    def total_s(self) -> float:
        return self.watched_s() + self._before_found_s + self._unseen_s

    def _advance(self) -> None:
        for pid, last_s in list(self._last_s.items()):
            try:
                self._last_s[pid] = _processor_s(pid)
            except PROCESS_GONE:
                del self._last_s[pid]
            else:
                self._watched_s += max(0.0, self._last_s[pid] - last_s)
