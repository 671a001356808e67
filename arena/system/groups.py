"""Starts a process in a group of its own, and ends the whole group."""

import os
import resource
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from arena.system.usage import members

_OPEN_FILES_WANTED = 4096

# The wrapper leaves a watcher in the new process group, reading a pipe that only Arena holds. However Arena
# dies, the pipe closes and the watcher kills the group. It works on macOS too, unlike PR_SET_PDEATHSIG.
_GUARD = 'exec 3<&0 </dev/null; ( (trap "" TERM INT HUP; read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-'
GUARDED = ("/bin/sh", "-c", _GUARD, "sh")  # the command follows


def start_apart(command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """With pipes to its input and from its output. A terminal's Ctrl-C, which would look like a crash, misses it."""
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True, **options)


def kill_process(pid: int) -> None:
    with suppress(OSError):
        os.kill(pid, signal.SIGKILL)


def kill_group(leader: int, *, is_alive: bool) -> None:
    """A leader that is alive still leads to its descendants in other groups."""
    for member in list(members(leader)) if is_alive else []:
        kill_process(member.pid)
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)


def allow_many_files() -> None:
    """Each bot takes three descriptors, and macOS starts a process with 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = _OPEN_FILES_WANTED if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES_WANTED)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))
