"""Today's code beside the released code: the same commands in turn, with the same seed, which must give one export.

It needs the repository's history. Both use this environment's libraries.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.measure import ARENA, RULE_BASED, use_two_cores

RELEASE = "6826486"
CHECKOUT = Path(__file__).parents[1]
COMMANDS = {
    "3,000 matches": ["tournament", "run", *RULE_BASED, "--rounds", "750"],
}


@dataclass(frozen=True)
class Timing:
    seconds: float
    export: bytes


def unpack_release(folder: Path) -> None:
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=CHECKOUT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    compileall.compile_dir(folder / "arena", quiet=1)


def run(code: Path, words: list[str], seed: str) -> Timing:
    """`code` is the folder whose `arena` package runs, in the command and in all its children."""
    environment = os.environ | {"PYTHONPATH": str(code)}
    with tempfile.TemporaryDirectory() as out:
        command = [*ARENA, *words, "--seed", seed, "--out", out]
        began = time.perf_counter()
        subprocess.run(command, env=environment, check=True, capture_output=True)
        seconds = time.perf_counter() - began
        return Timing(seconds, export=subprocess.check_output([*ARENA, "export", out], env=environment))


def main(repeats: int) -> None:
    use_two_cores()
    with tempfile.TemporaryDirectory() as home:
        release = Path(home, "release")
        unpack_release(release)
        for label, words in COMMANDS.items():
            pairs = [(run(release, words, str(seed)), run(CHECKOUT, words, str(seed))) for seed in range(repeats)]
            if any(released.export != present.export for released, present in pairs):
                raise SystemExit(f"{label}: the exports differ")
            released_s = median(released.seconds for released, _ in pairs)
            present_s = median(present.seconds for _, present in pairs)
            print(f"{label:30}{released_s:6.1f} s released,{present_s:6.1f} s now: {released_s / present_s:.2f} times")


if __name__ == "__main__":
    main(repeats=int(sys.argv[1]) if sys.argv[1:] else 3)
