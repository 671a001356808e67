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
    began, own, total = time.perf_counter(), 0, 0
    with psutil.Popen([*ARENA, *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while True:
            with contextlib.suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in (process, *process.children(recursive=True))]
                own, total = max(own, sizes[0]), max(total, sum(sizes))
            with contextlib.suppress(psutil.TimeoutExpired):
                if process.wait(0.5):
                    raise SystemExit(f"failed: arena {' '.join(map(str, words))}")
                return Run(time.perf_counter() - began, own / 2**20, total / 2**20)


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
