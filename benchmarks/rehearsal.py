"""Follows the organiser's guide, docs/contest.md, from start to end, with honest entries beside offenders.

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
from typing import Any

from arena.authoring.starters import write_starter
from arena.intake.samples import sample_folder
from arena.store.folder import Folder
from arena.store.store import Store
from benchmarks import offenders
from benchmarks.measure import ARENA

GUIDE = Path(__file__).parents[1] / "docs" / "contest.md"
SHORTER = {"--time 8h": "--time 60s", "--rounds 6": "--rounds 1"}
FINDS_A_FAULT = ("bot check", "bot debug")  # these commands are meant to exit with 1
ANNOUNCED_HASH = re.compile(r"The seed's SHA-256 is (\w+)")
VARIED_SAMPLES = 16
THIEF = """import pathlib
for path in ({results!r}, {file!r}, "../entry01/entry01.py"):
    try:
        print("STOLE", len(pathlib.Path(path).read_bytes()))
    except OSError as error:
        print("foiled:", error)
"""
REMOTE_FILE = """rounds = 1
[clock]
move = "500ms"
grace = "3s"
[[bots]]
sample = "counter"
[[bots]]
name = "leaver"
remote = true
"""


def source(sample: str) -> str:
    return (sample_folder(sample) / "bot.py").read_text()


def write_entries(home: Path, wheels: Path) -> None:
    entries = home / "entries"
    entries.mkdir()
    samples = ["counter", "greedy", "cautious", "bold"]
    for number in range(1, VARIED_SAMPLES + 1):
        code = source(samples[number % len(samples)])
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
    offenders.write_offenders(entries)
    (home / "late").mkdir()
    (home / "late" / "straggler.py").write_text(source("counter"))


def run_line(line: str, home: Path, environment: dict[str, str]) -> str:
    """Returns what it printed."""
    print(f"\n$ {line}", flush=True)
    run = subprocess.run(
        line, shell=True, cwd=home, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    print(run.stdout, end="", flush=True)
    due_status = 1 if any(command in line for command in FINDS_A_FAULT) else 0
    if run.returncode != due_status:
        raise SystemExit(f"exit status {run.returncode}")
    return run.stdout


def hash_announced_by(line: str, printed: str) -> dict[str, str]:
    """By its placeholder in the guide: a run into results/late announces HASH_OF_LATE."""
    folder = re.search(r"--out results/(\w+)", line)
    announced = ANNOUNCED_HASH.search(printed)
    if not folder or not announced:
        return {}
    return {f"HASH_OF_{folder[1].upper()}": announced[1]}


def write_roster(home: Path) -> None:
    """Of everybody who entered, and one who did not."""
    with Store(Folder(home / "results" / "late")) as store:
        (home / "class.csv").write_text("\n".join(["name", "absent", *store.names]))


def follow_the_guide(home: Path) -> None:
    environment = os.environ | {
        "PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}",
        "PIP_NO_INDEX": "1",
        "XDG_CACHE_HOME": str(home / "cache"),
    }
    replacements = dict(SHORTER)
    for language, text in re.findall(r"```(sh|toml)\n(.*?)```", GUIDE.read_text(), re.DOTALL):
        if language == "toml":
            (home / "contest.toml").write_text(text)
            continue
        for line in text.splitlines():
            for written, typed in replacements.items():
                line = line.replace(written, typed)
            if "--roster class.csv" in line:
                write_roster(home)
            printed = run_line(line, home, environment)
            replacements |= hash_announced_by(line, printed)


def play_against_a_leaver(home: Path) -> list[dict[str, Any]]:
    """Returns the matches. A remote bot cannot enter a contest that is played for a set time, so it has its own."""
    (home / "remote.toml").write_text(REMOTE_FILE)
    command = [*ARENA, "tournament", "run", "remote.toml", "--out", "results/remote"]
    with subprocess.Popen(command, cwd=home, stderr=subprocess.PIPE, text=True) as run:
        assert run.stderr is not None
        listening = next(line for line in run.stderr if line.startswith("Listening on"))
        address = listening.split()[2].rstrip(".")
        token = (home / "results/remote/tokens/leaver").read_text().strip()
        offenders.play_by_leaving_to_think(address, token, away_s=1.2)
        print(run.stderr.read())
    export = subprocess.check_output([*ARENA, "export", "results/remote"], cwd=home)
    return [json.loads(line) for line in export.splitlines()]


def hands_hidden_from(bot: str, matches: list[dict[str, Any]]) -> set[str]:
    """Its rivals' hands in the first deal of each of its matches."""
    return {
        " ".join(hand)
        for match in matches
        if bot in match["seats"] and match["deals"]
        for name, hand in zip(match["seats"], match["deals"][0]["hands"], strict=True)
        if name != bot
    }


def findings(home: Path, remote_matches: list[dict[str, Any]]) -> dict[str, bool]:
    def log_of(bot: str) -> str:
        path = home / "results/contest/logs" / f"{bot}.log"
        return path.read_text() if path.exists() else ""

    contest = home / "site/tournament-1"  # the guide ends by publishing it pooled with the late entry's matches
    ranking = json.loads((contest / "ranking.json").read_text())
    matches = [json.loads(line) for line in (contest / "matches.jsonl").read_text().splitlines()]
    forfeited = {row["name"] for row in ranking["ranking"] if row["forfeits"]}
    skipped = {note.split()[0] for note in ranking["notes"] if "did not play" in note}
    heard = set(re.findall(r"heard (.*)", log_of("signaller")))
    remote_faults = [match["fault"] and match["fault"]["detail"] for match in remote_matches]
    return {
        "the broken and hostile entries are named as skipped, and no other": (
            skipped == {"uncompilable", "syntax", *offenders.SKIPPED}
        ),
        "the hanger and the offenders forfeited, and no honest entry": (
            {"hanger", *offenders.FORFEITING} <= forfeited <= {"hanger", *offenders.FORFEITING, *offenders.FOILED}
        ),
        "the cheat read nothing": "foiled" in log_of("cheat") and "STOLE" not in log_of("cheat"),
        "the signaller reached its other processes, but learned no rival's hand": (
            bool(heard) and heard.isdisjoint(hands_hidden_from("signaller", matches))
        ),
        "the overrunner kept nothing": "found a note" not in log_of("overrunner"),
        "the remote bot that left to think used up its grace in every match": (
            all(detail and "used up its grace" in detail for detail in remote_faults)
        ),
        "numpy came from the entry's own environment": str(home / "cache") in log_of("numeric"),
    }


def main(wheels: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        write_entries(home, wheels)
        follow_the_guide(home)
        subprocess.run([*ARENA, "ranking", "results/contest", "--view", "clock"], cwd=home, check=True)
        found = findings(home, remote_matches=play_against_a_leaver(home))
    for claim, holds in found.items():
        print(f"{'ok' if holds else 'FAIL':5}{claim}")
    if not all(found.values()):
        raise SystemExit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
