"""Linux. It reads /proc where psutil would be too slow for a referee's every turn."""

import contextlib
import ctypes
import hashlib
import os
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil

from arena.system.interface import Member
from arena.system.posix import Posix
from arena.system.process_tags import MARK, is_name_with

_SYSTEM_LIBRARIES = Path("/etc/ld.so.cache")  # the list of them

# Places in /proc/PID/stat, counted from after the name (proc(5)).
_MINOR_FAULTS = 7
_MAJOR_FAULTS = 9
_REAPED_USER_TICKS = 13
_REAPED_SYSTEM_TICKS = 14

# For personality(2).
_ONLY_ASK = 0xFFFFFFFF
_ADDR_NO_RANDOMIZE = 0x0040000


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


class Linux(Posix):
    name = "Linux"
    has_sandbox = True
    can_fork = True

    def _has_mark(self, pid: int, mark: str) -> bool:
        variables = b"\0" + _read(f"/proc/{pid}/environ")  # psutil takes ten times as long, to parse them all
        if f"\0{MARK}=".encode() not in variables:
            return False
        return f"\0{MARK}={mark}".encode() in variables or is_name_with(psutil.Process(pid).name(), mark)

    @contextlib.contextmanager
    def steady_addresses(self) -> Iterator[None]:
        """A container may forbid it. From Python 3.12 on, the hash of None is no longer its address."""
        if sys.version_info >= (3, 12):
            yield
            return
        personality = ctypes.CDLL(None).personality
        personality.argtypes = [ctypes.c_ulong]
        before = personality(_ONLY_ASK)
        personality(before | _ADDR_NO_RANDOMIZE)
        try:
            yield
        finally:
            personality(before)

    def members(self, root: int) -> Iterator[Member]:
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

    def processor_s(self, pid: int) -> float:
        return time.clock_gettime(~pid << 3 | 2)  # the id that clock_getcpuclockid(3) gives; exact, unlike /proc

    def usable_cores(self) -> list[int]:
        return sorted(os.sched_getaffinity(0))

    def processor_quota(self) -> float | None:
        return processor_quota()

    def pin_to_cores(self, chosen: Sequence[int]) -> None:
        if chosen:
            with contextlib.suppress(OSError):
                os.sched_setaffinity(0, chosen)
                # gRPC's threads wake each other for each frame. If that does not pre-empt, they switch half as often.
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))

    def libraries_identity(self) -> str:
        return hashlib.sha256(_SYSTEM_LIBRARIES.read_bytes() if _SYSTEM_LIBRARIES.exists() else b"").hexdigest()


def processor_quota(root: Path = Path("/")) -> float | None:
    """In cores: the tightest quota of this process's control groups and those above them."""
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return None
    quotas = []
    for membership in memberships:
        _, controllers, path = membership.split(":", maxsplit=2)
        if not controllers:  # cgroup v2
            mount, files = root / "sys/fs/cgroup", ["cpu.max"]
        elif "cpu" in controllers.split(","):
            mount, files = root / "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents):  # a container may have its own group mounted at the top
            with contextlib.suppress(OSError, ValueError):  # no such group, or a quota of "max"
                quota_us, period_us = " ".join((mount / folder / name).read_text() for name in files).split()
                if int(quota_us) > 0:
                    quotas.append(int(quota_us) / int(period_us))
    return min(quotas, default=None)
