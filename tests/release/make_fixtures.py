"""Has a released commit make its fixtures, in a folder beside this file. See README.md."""

import argparse
import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import product
from pathlib import Path

from tests import support
from tests.release.guest import TABLE, Guest
from tests.release.releases import HERE, csv_header, export_hash, json_lines, key_paths, restore
from tests.support import ROOT, arena, running, serving, wait_for

CLOCK = ["--move-time", "25s"]  # so that a busy machine causes no forfeit
COMPARISON = ["compare", "counter", "random", "--seats", "2", "--seed", "compared", *CLOCK]
AGAINST_A_FIELD = ["compare", "counter", "greedy", "--against", "bold", "--seats", "2", "--max-matches", "12"]
STOPPED = {
    "balanced": ["tournament", "run", "balanced.toml"],
    "sandboxed": ["tournament", "run", "sandboxed.toml"],
    "comparison": [*AGAINST_A_FIELD, "--seed", "stopped", *CLOCK],
}
OLD_BOTS = ["--bot", "veteran.py", "--bot", "frozen", "--bot", "go"]
SDK_SOURCES = ["arena/__init__.py", "arena/game", "arena/protocol", "arena/sdk"]
PUBLISHED = ("tournament.json", "matches.jsonl", "ranking.json")
VIEWS = ("ranking", "head-to-head", "seats", "style", "clock")
STAND_IN = "/contest"  # replaces the folder in which the fixtures were made


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def install(commit, folder):
    """Unpacks the commit, with its locked libraries in .venv."""
    archive = folder.with_suffix(".zip")
    call("git", "archive", "--output", archive, commit, cwd=ROOT)
    shutil.unpack_archive(archive, folder)
    call(sys.executable, "-m", "venv", folder / ".venv")
    pip = [folder / ".venv/bin/python", "-m", "pip", "install", "--constraint", "requirements.lock"]
    call(*pip, "--editable", ".[pettingzoo]", cwd=folder)
    return folder


def count_matches(folder):
    if not (folder / "tournament.db").exists():
        return 0
    with closing(sqlite3.connect(folder / "tournament.db", timeout=30)) as database:
        return database.execute("SELECT count(*) FROM match").fetchone()[0]


class Maker:
    """Runs the release in `work`, and keeps what the tests need in `out`."""

    def __init__(self, commit, installed, work, out):
        self.commit, self.installed, self.work, self.out = commit, installed, work, out
        self.python = installed / ".venv/bin/python"
        self.export_keys = set()

    def make(self):
        support.ARENA[0] = str(self.python)  # from here on, `arena` is the release's
        self.freeze_inputs()
        self.freeze_interface()
        expected = {
            "rankings": self.contest(),
            "comparison": self.comparison(),
            "table_keys": self.table_match(),
            "stopped": {name: self.stopped(name, words) for name, words in STOPPED.items()},
            "old_bots": {preset: self.old_bots(preset) for preset in ("online", "classic")},
            "seeded": {f"{p}-{s}": self.seeded(p, s) for p, s in product(("online", "classic"), (2, 3, 4))},
            "export_keys": sorted(self.export_keys),
        }
        (self.out / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
        self.remove_local_paths()

    def freeze_inputs(self):
        inputs = shutil.copytree(HERE / "inputs", self.out / "inputs", ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(inputs / "veteran.py", inputs / "frozen")
        call("git", "archive", "--output", inputs / "frozen/sdk.zip", self.commit, *SDK_SOURCES, cwd=ROOT)
        arena("bot", "new", inputs / "go", "--language", "go")
        shutil.rmtree(inputs / "go/protos")
        shutil.copytree(inputs, self.work, dirs_exist_ok=True)

    def freeze_interface(self):
        buf = Path(sys.executable).with_name("buf")
        call(buf, "build", "--exclude-source-info", "--output", self.out / "protos.binpb", cwd=self.installed)
        for part in ("commands", "sdk", "pettingzoo"):
            (self.out / f"{part}.txt").write_text(call(self.python, "-P", HERE / "interface.py", part))

    def keep_tournament(self, folder, fixture):
        fixture.mkdir(parents=True)
        if (folder / "bots").exists():
            shutil.copytree(folder / "bots", fixture / "bots", ignore=shutil.ignore_patterns("__pycache__"))
        with closing(sqlite3.connect(folder / "tournament.db")) as database:
            (fixture / "tournament.sql").write_text("\n".join(database.iterdump()) + "\n", encoding="utf-8")

    def keep_report(self, folder):
        """Only the files that `verify` reads."""
        site, fixture = self.work / f"{folder.name}-site", self.out / "reports" / folder.name
        arena("report", folder, "--out", site, "--publish-seed", "--replays", 0)
        fixture.mkdir(parents=True)
        for name in PUBLISHED:
            shutil.copy(site / name, fixture)

    def hash_of(self, folder):
        self.export_keys |= key_paths(json_lines(arena("export", folder).stdout))
        return export_hash(folder, self.export_keys)

    def contest(self):
        """Returns the keys and the CSV header of each view of its ranking."""
        folder = self.work / "contest"
        arena("tournament", "run", "contest.toml", "--out", folder, cwd=self.work)
        arena("export", folder, "--bot", "wrong", "--out", self.out / "author")
        self.keep_tournament(folder, self.out / "contest")
        self.keep_report(folder)
        self.hash_of(folder)  # for the keys of a fault
        rankings = {}
        for view in VIEWS:
            words = ["ranking", folder, "--view", view, "--format"]
            keys = key_paths(json.loads(arena(*words, "json").stdout))
            rankings[view] = {"keys": sorted(keys), "header": csv_header(arena(*words, "csv").stdout)}
        return rankings

    def comparison(self):
        words, folder = [*COMPARISON, "--format", "json"], self.work / "decided"
        result = json.loads(arena(*words, "--jobs", 1, "--out", folder).stdout)
        self.keep_report(folder)
        return {"words": words, "result": result}

    def table_match(self):
        """Returns the keys of the states that the guest was sent."""
        home = self.work / "lobby"
        home.mkdir()
        with serving(home, "--pace", 0) as address:
            guest = Guest(address)
            table = guest.post("tables", TABLE | {"bots": ["counter"]})["id"]
            states = guest.play(table)
            wait_for((home / "tables" / f"{table}.json").exists)
        shutil.copytree(home / "tables", self.out / "tables")
        return sorted({key for state in states for key in state})

    def stopped(self, name, words):
        """Interrupts a run at its first stored match. Returns the export's hash then, and after a resume."""
        folder, fixture = self.work / name, self.out / "stopped" / name
        with running(*words, "--jobs", 1, "--out", folder, cwd=self.work) as run:
            while not count_matches(folder):
                assert run.poll() is None, run.stderr.read()
                time.sleep(0.005)
            run.send_signal(signal.SIGINT)
            run.wait(60)
        self.keep_tournament(folder, fixture)
        copy = restore(fixture, self.work / f"{name}-resumed")
        stopped = self.hash_of(copy)
        arena("tournament", "resume", copy)
        finished = self.hash_of(copy)
        assert stopped != finished, f"the run {name} finished before it could be stopped; try again"
        return {"stopped": stopped, "finished": finished}

    def played(self, name, flags):
        words = ["tournament", "run", *flags, *CLOCK, "--seed", name]
        arena(*words, "--out", name, cwd=self.work)
        return {"words": words, "export": self.hash_of(self.work / name)}

    def old_bots(self, preset):
        return self.played(f"old-bots-{preset}", [*OLD_BOTS, "--rules", preset, "--rounds", "1"])

    def seeded(self, preset, seats):
        return self.played(f"{preset}-{seats}", ["--rules", preset, "--seats", str(seats), "--rounds", "1"])

    def remove_local_paths(self):
        for file in filter(Path.is_file, self.out.rglob("*")):
            data = file.read_bytes().replace(bytes(self.work), STAND_IN.encode())
            for local in (self.work.parent, self.installed, ROOT):
                assert bytes(local) not in data, f"{file} names {local}"
            file.write_bytes(data)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--installed", type=Path, help="a folder with that commit and its .venv, to save installing")
    options = parser.parse_args()
    commit = call("git", "rev-parse", "--short=7", f"{options.commit}^{{commit}}", cwd=ROOT).strip()
    if (HERE / commit).exists():
        parser.error(f"{HERE / commit} exists; remove it first if you mean to make it again")
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary).resolve()
        installed = options.installed.resolve() if options.installed else install(commit, home / "release")
        Maker(commit, installed, work=home / "work", out=home / "out").make()
        shutil.move(home / "out", HERE / commit)


if __name__ == "__main__":
    main()
