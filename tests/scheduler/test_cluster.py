import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support import ROOT, alive, arena, running, stored, tagged, tournament_file, wait_for

pytestmark = pytest.mark.xdist_group("cluster")
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler's address, and two worker processes, each tagged with its own folder."""
    home = tmp_path_factory.mktemp("cluster")
    with contextlib.ExitStack() as stack:

        def start(*words, **options):
            process = stack.enter_context(
                subprocess.Popen([*DASK, *words, *LOOPBACK], stderr=subprocess.DEVNULL, **options)
            )
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0", "--scheduler-file", home / "scheduler.json")
        wait_for(lambda: (home / "scheduler.json").exists() and (home / "scheduler.json").stat().st_size)
        address = json.loads((home / "scheduler.json").read_text())["address"]
        flags = ["--nthreads", "1", "--no-nanny", "--local-directory"]
        yield (
            address,
            {home / name: start("worker", address, *flags, home / name, env=tagged(home / name)) for name in "ab"},
        )


def test_a_killed_run_leaves_nothing_on_the_workers(cluster, tmp_path):
    address, workers = cluster
    file = tournament_file(tmp_path, {"greedy": "greedy", "bold": "bold"}, "rounds = 1_000_000", "")
    with running("tournament", "run", file, "--cluster", address, "--out", tmp_path / "out"):
        wait_for(lambda: stored(tmp_path / "out") > 20)
    wait_for(lambda: all(len(alive(tag)) == 1 for tag in workers), 5)


@pytest.mark.long
def test_a_killed_worker_loses_and_doubles_nothing_and_leaves_no_bot(cluster, tmp_path):
    (address, workers), bot, out = cluster, tmp_path / "mine", tmp_path / "out"
    bot.mkdir()
    shutil.copy(ROOT / "sample_bots" / "counter" / "bot.py", bot / "source.py")
    (bot / "bot.toml").write_text(f'build = "cp source.py built.py && pwd >> {tmp_path}/builds"\nrun = "./start"')
    (bot / "start").write_text('#!/bin/sh\necho "hello from $PWD"\nexec python built.py')
    (bot / "start").chmod(0o755)
    file = tournament_file(tmp_path, {"mine": 'path = "mine"', "random": "random"}, "rounds = 120", "deal_limit = 3")
    tag, victim = next(iter(workers.items()))
    with running("tournament", "run", file, "--cluster", address, "--out", out) as run:
        wait_for(lambda: stored(out) > 18 and len(alive(tag)) > 3)
        os.kill(victim.pid, signal.SIGKILL)
        wait_for(lambda: not alive(tag), 5)
        assert run.wait(120) == 0, run.stderr.read()
    builds = (tmp_path / "builds").read_text().split()
    assert sorted(next(home.name for home in workers if build.startswith(str(home))) for build in builds) == ["a", "b"]
    assert f"hello from {tag}" in (out / "logs" / "mine.log").read_text()
    arena("tournament", "run", file, "--out", tmp_path / "local")
    assert arena("export", out).stdout == arena("export", tmp_path / "local").stdout


def test_remote_bots_and_bare_commands_are_refused(cluster, tmp_path):
    for bot, message in (("guest=remote", "remote bots"), ("sleep 5", "bare command")):
        words = ["--bot", "greedy", "--bot", bot, "--cluster", cluster[0], "--out", tmp_path / "out"]
        assert message in arena("tournament", "run", *words, status=2).stderr
        assert not (tmp_path / "out").exists()
