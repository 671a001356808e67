"""Today's code beside the released code: the same commands in turn, which must play the same matches from one seed.

`make bench` installs the release, with the same versions of the libraries, and passes its Python to this.
"""

import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

from benchmarks.ceiling import ceiling
from benchmarks.measure import RULE_BASED, decisions_in, use_two_cores

_WEIGH_EVERY_S = 0.5


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    decisions: int  # those that were sent to a bot
    printed: bytes
    export: list[bytes]


def same_export(released: Run, present: Run) -> bool:
    return released.export == present.export


def same_verdict(released: Run, present: Run) -> bool:
    """How far a comparison plays past its verdict is chance, so only the matches that both played must be equal."""
    verdicts = [json.loads(run.printed) for run in (released, present)]
    grounds = [(verdict["verdict"], verdict["matches"], verdict["effect"]) for verdict in verdicts]
    in_both = set(released.export) & set(present.export)
    return grounds[0] == grounds[1] and len(in_both) >= verdicts[0]["matches"]


@dataclass(frozen=True)
class Case:
    label: str
    words: list[str]
    repeats: int = 1  # a short run needs several, since the speed of a shared machine wanders
    agree: Callable[[Run, Run], bool] = same_export


LONG_RUN = Case("3,000 matches", ["tournament", "run", *RULE_BASED, "--rounds", "750"])
CASES = [
    Case("arena tournament run", ["tournament", "run"], repeats=7),
    Case("one round of four bots", ["tournament", "run", *RULE_BASED, "--rounds", "1"], repeats=5),
    Case("compare counter greedy", ["compare", "counter", "greedy", "--format", "json"], repeats=5, agree=same_verdict),
    LONG_RUN,
    Case(
        "1,000 matches, sandboxed", ["tournament", "run", *RULE_BASED, "--rounds", "250", "--sandbox", "--deals=fresh"]
    ),
]


def weigh_until(ended: threading.Event, command: psutil.Process, sizes_mb: list[float]) -> None:
    """Of all the command's processes. A page that several of them share counts once."""
    while not ended.wait(_WEIGH_EVERY_S):
        with contextlib.suppress(psutil.Error):
            processes = [command, *command.children(recursive=True)]
            sizes_mb.append(sum(process.memory_full_info().pss for process in processes) / 2**20)


def run(python: str, case: Case, seed: str) -> Run:
    arena = [python, "-P", "-m", "arena"]
    sizes_mb: list[float] = []
    ended = threading.Event()
    with tempfile.TemporaryDirectory() as out:
        words = [*arena, *case.words, "--seed", seed, "--out", out]
        began = time.perf_counter()
        command = psutil.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        threading.Thread(target=weigh_until, args=(ended, command, sizes_mb), daemon=True).start()
        printed, errors = command.communicate()
        seconds = time.perf_counter() - began
        ended.set()
        if command.returncode:
            raise SystemExit(f"{case.label} failed with {python}:\n{errors.decode()}")
        export = subprocess.check_output([*arena, "export", out]).splitlines()
        decisions = decisions_in(Path(out))
    return Run(seconds, peak_mb=max(sizes_mb, default=0), decisions=decisions, printed=printed, export=export)


def measure(case: Case, released_python: str) -> None:
    released_runs, present_runs = [], []
    for seed in map(str, range(case.repeats)):
        released_runs.append(run(released_python, case, seed))
        present_runs.append(run(sys.executable, case, seed))
    if not all(map(case.agree, released_runs, present_runs)):
        raise SystemExit(f"{case.label}: the matches differ")

    both = (released_runs, present_runs)
    released_s, present_s = (median(each.seconds for each in runs) for runs in both)
    released_mb, present_mb = (max(each.peak_mb for each in runs) for runs in both)
    speed = f"{released_s:5.1f} s released,{present_s:5.1f} s now: {released_s / present_s:.2f} times as fast"
    print(f"{case.label:26}{speed}; peak memory {released_mb:.0f} MB, now {present_mb:.0f} MB", flush=True)
    if case is LONG_RUN:
        most = ceiling()
        released_rate, present_rate = (median(each.decisions / each.seconds for each in runs) for runs in both)
        shares = f"{released_rate / most:.2f} released, {present_rate / most:.2f} now"
        print(f"{'  share of the ceiling':26} {shares}, of {most:,.0f} decisions/s", flush=True)


def main(released_python: str) -> None:
    use_two_cores()
    for case in CASES:
        if "--sandbox" in case.words and not shutil.which("bwrap"):
            print(f"{case.label:26} not measured: there is no bubblewrap")
        else:
            measure(case, released_python)


if __name__ == "__main__":
    main(*sys.argv[1:])
