"""Makes Python hash alike in every run, since the order of a set follows from its items' hashes.

The hash of a text is salted by PYTHONHASHSEED. Before Python 3.12, the hash of None is its address.
"""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

VARIABLES = {"PYTHONHASHSEED": "0"}  # whatever the user's own is, or results would differ between machines
_RESTARTED = "ARENA_RESTARTED"  # holds the pid, which a restart keeps and a child does not

# For personality(2).
_ONLY_ASK = 0xFFFFFFFF
_REFUSED = -1
_ADDR_NO_RANDOMIZE = 0x0040000


@contextmanager
def steady_addresses() -> Iterator[None]:
    """What this thread launches meanwhile has None at the same address each time, unless a container forbids that."""
    if sys.version_info >= (3, 12) or sys.platform != "linux":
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


def to_keep_addresses_steady() -> list[str]:
    """Words to put before a command. The kernel forgets `steady_addresses` when a program gains capabilities."""
    flags = ctypes.CDLL(None).personality(ctypes.c_ulong(_ONLY_ASK))
    is_steady = flags != _REFUSED and flags & _ADDR_NO_RANDOMIZE
    setarch = shutil.which("setarch", path=os.defpath)
    return [setarch, "--addr-no-randomize"] if is_steady and setarch else []


def restart_to_hash_like_a_bot() -> None:
    """Python fixes its hashes as it starts. So this runs the whole command again, and returns only the second time."""
    pid = str(os.getpid())
    if os.environ.pop(_RESTARTED, None) == pid:
        return
    with steady_addresses():
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | VARIABLES | {_RESTARTED: pid})
