"""Arena's speed beside the no-game gRPC ceiling and other engines: two cores, one run, medians of three."""

import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.ceiling import ceiling
from benchmarks.measure import ARENA, RULE_BASED, decisions_in, timed, use_two_cores

MATCHES = 3000
SINGLE_MATCHES = 24
SHORT_COMMANDS = (("tournament", "run"), ("compare", "counter", "greedy"))


def tournament(matches: int, frame: int) -> float:
    with tempfile.TemporaryDirectory() as home:
        file, out = Path(home, "cup.toml"), Path(home, "out")
        file.write_text(f"rounds = {matches // 4}\n[clock]\nframe = {frame}")
        command = [*ARENA, "tournament", "run", str(file), *RULE_BASED, "--out", str(out)]
        seconds = timed(partial(subprocess.run, command, check=True, capture_output=True), 1)
        print(f"  {matches:,} matches in {seconds:.1f} s", flush=True)
        return decisions_in(out) / seconds


def short_command(words: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as home:
        subprocess.run([*ARENA, *words], cwd=home, check=True, capture_output=True)


def engine(python: str, name: str) -> float:
    return float(subprocess.check_output([python, "-m", "benchmarks.engines", name]))


def main(rivals_python: str) -> None:
    use_two_cores()
    measures: dict[str, Callable[[], float]] = {
        "a. no-game ceiling": ceiling,
        f"b. tournament, {MATCHES:,} matches": partial(tournament, MATCHES, 1024),
        f"c. frames of one, {SINGLE_MATCHES} matches": partial(tournament, SINGLE_MATCHES, 1),
        "d. in process, Arena": partial(engine, sys.executable, "arena"),
        "   schnapsen": partial(engine, rivals_python, "schnapsen"),
        "   OpenSpiel's Skat": partial(engine, rivals_python, "skat"),
    }
    rates = defaultdict(list)
    for _ in range(3):  # in turn, so that a slow spell of the machine touches all alike
        for label, measure in measures.items():
            rates[label].append(measure())
    for label, runs in rates.items():
        print(f"{label:34}{median(runs):9,.0f} decisions/s   ({min(runs):,.0f} to {max(runs):,.0f})")
    a, b, c, own, schnapsen, skat = map(median, rates.values())
    print(f"b / a = {b / a:.2f}   b / c = {b / c:.1f}")
    print(f"d / schnapsen = {own / schnapsen:.1f}   d / Skat = {own / skat:.2f}")
    for words in SHORT_COMMANDS:
        print(f"arena {' '.join(words)}: {timed(partial(short_command, words), 5):.1f} s")
    commands = ([*ARENA, "--help"], [sys.executable, "-c", "import typer"])
    usage, bare = (timed(partial(subprocess.check_output, command), 15) for command in commands)
    print(f"arena --help {usage * 1000:.0f} ms, import typer {bare * 1000:.0f} ms: {usage / bare:.2f} times")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else sys.executable)
