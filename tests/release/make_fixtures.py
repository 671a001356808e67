"""Has a released commit make its fixtures, in a folder beside this file. See README.md."""

import argparse
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests import support
from tests.release.guest import TABLE, Guest
from tests.release.keeping import keep_published, keep_tournament, remove_local_paths
from tests.release.make_ladder import LadderMaker
from tests.release.manual import Manual
from tests.release.releases import HERE, SEEDED, csv_header, export_hash, json_lines, key_paths, restore
from tests.support import ROOT, arena, running, serving, wait_for

CLOCK = ["--move-time", "25s"]  # so that a busy machine causes no forfeit
COMPARISON = ["compare", "counter", "random", "--seats", "2", "--rule", "deal_limit=3", "--seed", "compared", *CLOCK]
AGAINST_A_FIELD = ["compare", "counter", "greedy", "--against", "bold", "--seats", "2", "--max-matches", "12"]
STOPPED = {
    "balanced": ["tournament", "run", "balanced.toml"],
    "sandboxed": ["tournament", "run", "sandboxed.toml"],
    "comparison": [*AGAINST_A_FIELD, "--seed", "stopped", *CLOCK],
}
OLD_BOTS = ["--bot", "veteran.py", "--bot", "frozen", "--bot", "go"]
SDK_SOURCES = [":(glob)arena/*.py", "arena/game", "arena/protocol", "arena/sdk"]
VIEWS = ("ranking", "head-to-head", "seats", "style", "clock")


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def install(commit, folder):
    """Unpacks the commit, with its locked libraries in .venv."""
    archive = folder.with_suffix(".zip")
    call("git", "archive", "--output", archive, commit, cwd=ROOT)
    shutil.unpack_archive(archive, folder)
    call(sys.executable, "-m", "venv", folder / ".venv")
    pip = [folder / ".venv/bin/python", "-m", "pip", "install", "--constraint", "requirements.lock"]
    call(*pip, "--editable", ".[gymnasium,pettingzoo]", cwd=folder)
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
        self.reports_with_forfeits()
        expected = {
            "rankings": self.contest(),
            "comparison": self.comparison(),
            "table_keys": self.table_match(),
            "stopped": {name: self.stopped(name, words) for name, words in STOPPED.items()},
            "old_bots": {preset: self.old_bots(preset) for preset in ("online", "polish")},
            "seeded": {f"{preset}-{seats}": self.seeded(preset, seats) for preset, seats in SEEDED},
            "ladder": self.ladder(),
            "export_keys": sorted(self.export_keys),
        }
        (self.out / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
        remove_local_paths(self.out, self.work, others=(self.work.parent, self.installed, ROOT))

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
        manual = Manual(self.installed)
        for part in ("commands", "sdk"):
            shown = filter(manual.shows, self.facts(part))
            (self.out / f"{part}.txt").write_text("".join(shown))
        (self.out / "learning.txt").write_text("".join(self.facts("learning")))

    def facts(self, part):
        return call(self.python, "-P", HERE / "interface.py", part).splitlines(keepends=True)

    def keep_report(self, name, *words):
        """Publishes what the words name, and keeps only the files that `verify` reads."""
        site = self.work / f"{name}-site"
        arena("report", *words, "--out", site, "--publish-seed", "--replays", 0, cwd=self.work)
        keep_published(site, self.out / "reports" / name)

    def hash_of(self, folder):
        self.export_keys |= key_paths(json_lines(arena("export", folder).stdout))
        return export_hash(folder, self.export_keys)

    def contest(self):
        """Returns the keys and the CSV header of each view of its ranking."""
        folder = self.work / "contest"
        arena("tournament", "run", "contest.toml", "--out", folder, cwd=self.work)
        arena("export", folder, "--bot", "wrong", "--out", self.out / "author")
        keep_tournament(folder, self.out / "contest")
        self.keep_report("contest", folder)
        self.hash_of(folder)  # for the keys of a fault
        rankings = {}
        for view in VIEWS:
            words = ["ranking", folder, "--view", view, "--format"]
            keys = key_paths(json.loads(arena(*words, "json").stdout))
            rankings[view] = {"keys": sorted(keys), "header": csv_header(arena(*words, "csv").stdout)}
        return rankings

    def reports_with_forfeits(self):
        """One of a single tournament, and one that pools another with its late entry and leaves a bot out."""
        four_seats = ["--seats", 4, "--rules", "russian", "--rule", "target=250"]
        arena("tournament", "run", "forfeits.toml", *four_seats, "--out", "forfeits", cwd=self.work)
        self.keep_report("forfeits", "forfeits")

        late_entry = ["--challenger", "bold", "--bot", "quitter.py", "--bot", "greedy", "--seed", "late"]
        arena("tournament", "run", "forfeits.toml", "--out", "main", cwd=self.work)
        arena("tournament", "run", "forfeits.toml", *late_entry, "--out", "late", cwd=self.work)
        self.keep_report("pooled", "main", "late", "--exclude", "wrong")

    def ladder(self):
        expected = LadderMaker(self.work, self.out).make()
        exports = {name: self.hash_of(self.work / name) for name in ("ladder", "backup", "final")}
        self.keep_report("final", "final")
        return expected | {"exports": exports}

    def comparison(self):
        words, folder = [*COMPARISON, "--format", "json"], self.work / "decided"
        result = json.loads(arena(*words, "--jobs", 1, "--out", folder).stdout)
        self.keep_report("decided", folder)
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
        keep_tournament(folder, fixture)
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
        os.environ["GOCACHE"] = call("go", "env", "GOCACHE").strip()  # it would follow XDG_CACHE_HOME
        os.environ["XDG_CACHE_HOME"] = str(home / "cache")  # so that a stored path of a build is noticed
        installed = options.installed.resolve() if options.installed else install(commit, home / "release")
        Maker(commit, installed, work=home / "work", out=home / "out").make()
        shutil.move(home / "out", HERE / commit)


if __name__ == "__main__":
    main()
