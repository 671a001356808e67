"""A mark in a process's environment is inherited by its children, so those that leave its process group are found."""

import contextlib
import os
import secrets
import signal
import sys

import psutil

from arena.system.usage import PROCESS_GONE

MARK = "ARENA_PROCESS"
_KILL_ROUNDS = 5


def new_mark() -> str:
    return secrets.token_hex(8)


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
    if sys.platform == "linux":  # psutil takes ten times as long, to parse every variable
        with open(f"/proc/{pid}/environ", "rb", buffering=0) as variables:
            return f"\0{MARK}={mark}".encode() in b"\0" + variables.read()
    return psutil.Process(pid).environ().get(MARK, "").startswith(mark)
