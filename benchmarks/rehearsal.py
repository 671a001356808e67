"""Follows the organiser's guide, docs/contest.md, from start to end with thirty generated entries.

Its argument is a folder with numpy's wheel, so that it needs no network; `make rehearsal` fetches that.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from arena.authoring.starters import write_starter
from arena.launcher.samples import sample_folder

GUIDE = Path(__file__).parents[1] / "docs" / "contest.md"
SHORTER = {"--time 8h": "--time 60s", "--rounds 6": "--rounds 1"}
THIEF = """import pathlib
for path in ({results!r}, {file!r}, "../entry01/entry01.py"):
    try:
        print("STOLE", len(pathlib.Path(path).read_bytes()))
    except OSError as error:
        print("foiled:", error)
"""


def source(sample: str) -> str:
    return (sample_folder(sample) / "bot.py").read_text()


def write_entries(home: Path, wheels: Path) -> None:
    entries = home / "entries"
    entries.mkdir()
    for number in range(1, 24):
        code = source(["counter", "greedy", "cautious", "bold"][number % 4])
        (entries / f"entry{number:02}.py").write_text(re.sub(r"(TALON|HOPE) = \d+", rf"\1 = {3 * number}", code))
    write_starter(entries / "native", "cpp")
    write_starter(entries / "uncompilable", "cpp").write_text("int choose( {")
    numeric = write_starter(entries / "numeric", "python")
    numeric.write_text(f"import numpy\nprint(numpy.__file__)\n{numeric.read_text()}")
    wheel = Path(shutil.copy(next(wheels.glob("numpy-*.whl")), numeric.parent))
    (numeric.parent / "requirements.txt").write_text(f"./{wheel.name}\n")
    hang = "while view.deal == 2 and view.seed % 8 == 0:\n            pass\n        return"
    (entries / "hanger.py").write_text(source("random").replace("return", hang))
    thief = THIEF.format(results=str(home / "results/contest/tournament.db"), file=str(home / "contest.toml"))
    (entries / "cheat.py").write_text(thief + source("greedy"))
    (entries / "syntax.py").write_text("def choose(:")
    (home / "late").mkdir()
    (home / "late" / "straggler.py").write_text(source("counter"))


def main(wheels: Path) -> None:
    environment = os.environ | {"PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}", "PIP_NO_INDEX": "1"}
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        write_entries(home, wheels)
        environment["XDG_CACHE_HOME"] = str(home / "cache")
        for language, text in re.findall(r"```(sh|toml)\n(.*?)```", GUIDE.read_text(), re.DOTALL):
            if language == "toml":
                (home / "contest.toml").write_text(text)
                continue
            for line in text.splitlines():
                for long, short in SHORTER.items():
                    line = line.replace(long, short)
                print(f"\n$ {line}", flush=True)
                status = subprocess.call(line, shell=True, cwd=home, env=environment)
                if status != ("bot check" in line or "bot debug" in line):  # these two are to find a fault
                    raise SystemExit(f"exit status {status}")
        logs, ranking = home / "results/contest/logs", json.loads((home / "site/ranking.json").read_text())
        checks = {
            "27 entries are ranked, and 2 listed as broken": (len(ranking["ranking"]), len(ranking["notes"]))
            == (27, 2),
            "only the hanger forfeited": [row["name"] for row in ranking["ranking"] if row["forfeits"]] == ["hanger"],
            "the cheat read nothing": "foiled" in (log := (logs / "cheat.log").read_text()) and "STOLE" not in log,
            "numpy came from the entry's own environment": str(home / "cache") in (logs / "numeric.log").read_text(),
        }
    for claim, holds in checks.items():
        print(f"{'ok' if holds else 'FAIL':5}{claim}")
    raise SystemExit(not all(checks.values()))


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
