"""A mark in a process's environment is inherited by its children, so those that leave its process group are found.

A mark is made of parts, each of which narrows the one before: a referee's, its heat's, a bot's.
"""

import contextlib
import os
import secrets
import signal
import sys

import psutil

from arena.system.usage import PROCESS_GONE

MARK = "ARENA_PROCESS"
FORKED = "~"  # begins the name of a forked process
_PART_LENGTH = 7  # so that two parts fit a process's name, which has 15 characters
_KILL_ROUNDS = 5


def new_mark() -> str:
    return secrets.token_hex(_PART_LENGTH)[:_PART_LENGTH]


def name_with(mark: str) -> str:
    """For a forked process. Others see only the environment of its template, but they do see its name."""
    return FORKED + mark[-2 * _PART_LENGTH :]


def kill_marked(mark: str) -> None:
    """Kill what was started under `mark`, wherever it has moved to."""
    for _ in range(_KILL_ROUNDS):  # again, for a child that was forked during the search
        found = False
        for pid in psutil.pids():
            with contextlib.suppress(*PROCESS_GONE):
                if _has_mark(pid, mark):
                    os.kill(pid, signal.SIGKILL)
                    found = True
        if not found:
            return


def _has_mark(pid: int, mark: str) -> bool:
    if sys.platform != "linux":
        return psutil.Process(pid).environ().get(MARK, "").startswith(mark)
    with open(f"/proc/{pid}/environ", "rb", buffering=0) as file:  # psutil takes ten times as long, to parse them all
        variables = b"\0" + file.read()
    if f"\0{MARK}=".encode() not in variables:
        return False
    return f"\0{MARK}={mark}".encode() in variables or _is_named_with(pid, mark)


def _is_named_with(pid: int, mark: str) -> bool:
    name = psutil.Process(pid).name()
    return name.startswith(FORKED) and mark[-_PART_LENGTH:] in name
