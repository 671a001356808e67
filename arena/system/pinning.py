"""Single cores, for the sandbox and the template, which are Linux's alone."""

import contextlib
import errno
import itertools
import os
import socket
from collections.abc import Iterator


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
            for core in sorted(os.sched_getaffinity(0)):
                try:
                    claim.bind(f"\0arena-core-{core}-{earlier_claims}")
                except OSError as error:
                    if error.errno != errno.EADDRINUSE:
                        raise
                else:
                    yield core
                    return


def waited_for_core_s() -> float:
    """How long this thread has been ready to run while its core was taken, or 0 if the kernel does not say."""
    try:
        with open("/proc/thread-self/schedstat", "rb", buffering=0) as file:
            return int(file.read().split()[1]) / 1e9
    except OSError:
        return 0.0
