"""Runs the `arena` command as a user would, and measures it."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from arena.store.folder import Folder
from arena.store.store import Store

ARENA = [sys.executable, "-P", "-m", "arena"]
RULE_BASED = [word for name in ("greedy", "cautious", "bold", "counter") for word in ("--bot", name)]


class Run(NamedTuple):
    seconds: float
    runner_mb: float  # peak resident memory of the command's own process
    total_mb: float  # and of it with all its referees and bots


def use_two_cores() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def measured(*words: object) -> Run:
    arguments = [str(word) for word in words]
    began = time.perf_counter()
    runner_bytes = total_bytes = 0
    with psutil.Popen([*ARENA, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        status = None
        while status is None:
            with contextlib.suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in (process, *process.children(recursive=True))]
                runner_bytes = max(runner_bytes, sizes[0])
                total_bytes = max(total_bytes, sum(sizes))
            with contextlib.suppress(psutil.TimeoutExpired):
                status = process.wait(0.5)
    if status:
        raise SystemExit(f"failed: arena {' '.join(arguments)}")
    return Run(seconds=time.perf_counter() - began, runner_mb=runner_bytes / 2**20, total_mb=total_bytes / 2**20)


def decisions_in(folder: Path) -> int:
    """Those that bots answered: the automatic opening bid is not one."""
    with Store(Folder(folder)) as store:
        return sum(time.decisions for played in store.matches() for time in played.times)


def timed(action: Callable[[], object], times: int) -> float:
    """The median, in seconds."""

    def once() -> float:
        began = time.perf_counter()
        action()
        return time.perf_counter() - began

    return median(once() for _ in range(times))
