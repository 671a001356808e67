import json
import os
import re
import shutil
import socket
import sys
import time
from pathlib import Path

import psutil
import pytest

from arena.process.process import Process
from arena.process.program import Program
from arena.sandbox.sandbox import MAX_THREADS, Sandbox
from arena.sandbox.warden import Warden
from arena.shipped import PACKAGE
from arena.system.current import SYSTEM
from arena.system.process_tags import new_mark
from tests.support import ROOT, arena, export, require, tournament_file, write_files

FILES = {"results", "seed", "rival", "rival's copy"}


@pytest.fixture(autouse=True)
def bubblewrap():
    require(shutil.which("bwrap"), "bubblewrap")


@pytest.fixture
def contest(tmp_path):
    """A tournament file with a burglar in it, and the organiser's environment."""
    entries, out = tmp_path / "entries", tmp_path / "out"
    (entries / "burglar").mkdir(parents=True)
    shutil.copy(ROOT / "tests" / "bad_bots" / "burglar.py", entries / "burglar")
    shutil.copy(ROOT / "sample_bots" / "greedy" / "bot.py", entries / "rival.py")
    (entries / "burglar" / "bot.toml").write_text('build = "python burglar.py build > built"\nrun = "sh start"')
    (entries / "burglar" / "start").write_text("cat built; exec python burglar.py bot")
    files = [out / "tournament.db", tmp_path / "cup.toml", entries / "rival.py", out / "bots" / "rival" / "rival.py"]
    with socket.create_server(("127.0.0.1", 0)) as server:
        targets = dict(zip(["results", "seed", "rival", "rival's copy"], map(str, files), strict=True))
        (entries / "burglar" / "plan.json").write_text(json.dumps({"port": server.getsockname()[1], "files": targets}))
        bots = {"burglar": 'path = "entries/burglar"', "rival": 'path = "entries/rival.py"'}
        yield bots, os.environ | {"ORGANISERS_SECRET": "1", "HOME": str(tmp_path)}


def loot(text, who):
    assert f"{who} tried" in text
    return set(re.findall(f"{who} got: (.*)", text))


def test_without_the_sandbox_every_attempt_succeeds(contest, tmp_path):
    arena(
        "tournament",
        "run",
        tournament_file(tmp_path, contest[0], "rounds = 1"),
        "--out",
        tmp_path / "out",
        env=contest[1],
    )
    everything = FILES | {"network", "own folder", "environment", "processes", "old scratch"}
    assert loot((tmp_path / "out" / "logs" / "burglar.log").read_text(), "bot") == everything


def test_in_the_sandbox_none_does_and_a_build_can_only_write_to_its_own_folder(contest, tmp_path):
    file, out = tournament_file(tmp_path, contest[0], 'rounds = 1\nsandbox = true\nmemory = "300MB"'), tmp_path / "out"
    assert "the seed may be guessable" in arena("tournament", "run", file, "--out", out, env=contest[1]).stderr
    log = (out / "logs" / "burglar.log").read_text()
    assert (loot(log, "bot"), loot(log, "build")) == (set(), {"own folder"})
    assert [record["fault"] for record in export(out)] == [None, None]
    debugged = arena("bot", "debug", "burglar", out, "--match", "r1t1m1", "--decision", 1, env=contest[1])
    assert loot(debugged.stderr, "bot") == set() and "Now it chose" in debugged.stdout


def test_check_and_compare_confine_a_bot_too(tmp_path):
    (tmp_path / "secret").write_text("cards")
    source = (ROOT / "sample_bots" / "greedy" / "bot.py").read_text()
    (tmp_path / "nosy.py").write_text(f"open('{tmp_path}/secret')\n{source}")
    assert "FileNotFoundError" in arena("bot", "check", "nosy.py", "--sandbox", cwd=tmp_path, status=1).stdout
    assert "FileNotFoundError" in arena("compare", "nosy.py", "bold", "--sandbox", cwd=tmp_path, status=1).stderr
    assert "enter it as a file" in arena("bot", "check", "python nosy.py", "--sandbox", cwd=tmp_path, status=1).stdout


def test_results_inside_a_folder_that_bots_must_see_are_hidden(tmp_path):
    hidden = (str(PACKAGE / "store"), str(PACKAGE / "text.py"))
    script = (
        f"ls {PACKAGE}/store; cat {PACKAGE}/text.py 2>/dev/null; touch /x /dev/x 2>/dev/null || ls {PACKAGE}/errors.py"
    )
    process = Process(Program(("sh", "-c", script), str(tmp_path), sandbox=Sandbox(hidden=hidden)), {})
    process.wait(30)
    process.kill()
    assert process.read_output() == f"{PACKAGE}/errors.py\n"


def test_a_missing_or_blocked_bubblewrap_is_refused_with_the_fix(tmp_path):
    words, environment = (
        ["tournament", "run", "--sandbox", "--out", tmp_path / "out"],
        os.environ | {"PATH": str(tmp_path)},
    )
    assert "apt install bubblewrap" in arena(*words, env=environment, status=2).stderr
    (tmp_path / "bwrap").write_text(
        f"#!{Path(sys.executable).resolve()}\nraise SystemExit('setting up uid map: denied')"
    )
    (tmp_path / "bwrap").chmod(0o755)
    refusal = arena(*words, env=environment, status=2).stderr
    assert "uid map: denied" in refusal and "AppArmor" in refusal and not (tmp_path / "out").exists()


def test_shared_memory_in_a_child_counts_towards_the_cap(tmp_path):
    hog = "import mmap, time; space = mmap.mmap(-1, 200 << 20); space[::4096] = bytes(51200); time.sleep(60)"
    process = Process(Program(("sh", "-c", f"python -c '{hog}' & wait"), str(tmp_path), sandbox=Sandbox(128)), {})
    assert process.wait(20) == -9
    process.kill()
    assert "killed for using over 128 MB" in process.read_output()


def test_the_kernel_limits_a_bots_threads_whoever_runs_arena(tmp_path, monkeypatch):
    monkeypatch.setattr(Warden, "_inspect", lambda self: None)
    script = """
import threading, time
try:
    for _ in range(600):
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
finally:
    print(threading.active_count(), file=open("/dev/stdout", "w"), flush=True)
"""
    process = Process(Program(("python", "-c", script), "/usr", sandbox=Sandbox()), {})
    process.wait(30)
    process.kill()
    assert MAX_THREADS < int(process.read_output().split()[0]) < 400


def test_a_bot_whose_files_are_private_is_still_built_and_played(tmp_path):
    source = (ROOT / "sample_bots" / "greedy" / "bot.py").read_text()
    write_files(tmp_path, {"built/src/a": source, "built/bot.toml": 'build = "cp src/a src/b"\nrun = "python src/b"'})
    write_files(tmp_path, {"plain.py": source})
    for path in tmp_path.rglob("*"):
        path.chmod(0o700 if path.is_dir() else 0o600)
    flags = ["--sandbox", "--rounds", 1, "--rule", "deal_limit=1", "--out", "out"]
    arena("tournament", "run", "--bot", "built", "--bot", "plain.py", *flags, cwd=tmp_path, umask=0o077)
    assert [record["fault"] for record in export(tmp_path / "out")] == [None, None]


def test_a_flood_of_output_waits_in_the_writers_own_time(tmp_path):
    began = time.monotonic()
    process = Process(Program(("head", "-c", "6500000", "/dev/zero"), str(tmp_path), sandbox=Sandbox()), {})
    assert process.wait(30) == 0
    assert time.monotonic() - began > 0.4  # at 13 MB a second; load can only make it longer
    process.kill()


def test_a_process_that_psutil_cannot_look_into_does_not_stop_the_search_for_strays(tmp_path, monkeypatch):
    stray = Process(Program(("sleep", "30"), str(tmp_path)), {}, group_mark=(mark := new_mark()))
    environ = psutil.Process.environ

    def only_of_the_stray(process):
        if process.pid != stray.pid:
            raise SystemError
        return environ(process)

    monkeypatch.setattr(psutil.Process, "environ", only_of_the_stray)
    while stray.wait(0.05) is None:
        SYSTEM.kill_marked(mark)
    assert stray.status == -9
    stray.kill()
