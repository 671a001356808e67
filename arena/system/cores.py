"""Which cores this process may use, and how many of them it can keep busy."""

import contextlib
import errno
import itertools
import os
import socket
from collections.abc import Iterator, Sequence
from pathlib import Path


def usable_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def cores() -> int:
    """A container may see every core of its host, and have the time of only a few."""
    count = len(usable_cores())
    quota = processor_quota()
    if quota is None:
        return count
    return max(1, min(count, int(quota)))  # rounded down, since a throttled bot's clock runs on


def jobs_at_once(wanted: int | None) -> int:
    """One for each core, unless fewer are wanted."""
    return min(wanted or cores(), cores())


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


def pin_to_cores(chosen: Sequence[int]) -> None:
    """Keep this process and its future children on these cores, where the system allows that."""
    if chosen and hasattr(os, "sched_setaffinity"):
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, chosen)
            # gRPC's threads wake each other for every frame. If waking does not pre-empt, they switch half as often.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def share_own_cores_with(pid: int) -> None:
    """That process then runs as a child of this thread would."""
    with contextlib.suppress(OSError):
        os.sched_setaffinity(pid, os.sched_getaffinity(0))
        os.sched_setscheduler(pid, os.sched_getscheduler(0), os.sched_getparam(0))


@contextlib.contextmanager
def launching_on(core: int | None) -> Iterator[None]:
    """What this thread launches meanwhile is on that core from its first instruction. None leaves it free."""
    if core is None:
        yield
        return
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [core])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


@contextlib.contextmanager
def claim_core() -> Iterator[int]:
    """The usable core with the fewest claims, so that referees which know nothing of each other keep apart.

    A claim is a name in Linux's abstract socket namespace, which is no file and goes when its process does.
    """
    with socket.socket(socket.AF_UNIX) as claim:
        for earlier_claims in itertools.count():
            for core in usable_cores():
                try:
                    claim.bind(f"\0arena-core-{core}-{earlier_claims}")
                except OSError as error:
                    if error.errno != errno.EADDRINUSE:
                        raise
                else:
                    yield core
                    return
