import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from distributed import Client

from tests.ladder.ladders import bot_file, bot_text, new_ladder, send
from tests.support import ROOT, alive, arena, export, read_until, running, stored, tagged, tournament_file, wait_for

pytestmark = pytest.mark.xdist_group("cluster")
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextlib.contextmanager
def dask_cluster(home):
    """A scheduler's address, and two worker processes, each tagged with its own folder."""
    with contextlib.ExitStack() as stack:

        def start(name, *words):
            log = stack.enter_context((home / f"{name}.log").open("w"))
            process = subprocess.Popen([*DASK, *words, *LOOPBACK], stderr=log, env=tagged(home / name))
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("scheduler", "scheduler", "--port", "0", "--scheduler-file", home / "scheduler.json")
        wait_for(lambda: (home / "scheduler.json").exists() and (home / "scheduler.json").stat().st_size)
        address = json.loads((home / "scheduler.json").read_text())["address"]
        workers = {}
        for name in "ab":
            flags = ["--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", home / name]
            workers[home / name] = start(name, "worker", address, *flags)
        yield address, workers


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.mark.long
@pytest.mark.floors
def test_a_killed_run_leaves_nothing_on_the_workers(cluster, tmp_path):
    address, workers = cluster
    file = tournament_file(tmp_path, {"greedy": "greedy", "bold": "bold"}, "rounds = 1_000_000", "")
    with running("tournament", "run", file, "--cluster", address, "--out", tmp_path / "out"):
        wait_for(lambda: stored(tmp_path / "out") > 20)
    wait_for(lambda: all(len(alive(tag)) == 1 for tag in workers), 20)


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
        wait_for(lambda: not alive(tag), 20)
        assert run.wait(120) == 0, run.stderr.read()
    assert len((tmp_path / "builds").read_text().split()) == 1  # workers on one machine share its cache
    assert f"hello from {tag}" in (out / "logs" / "mine.log").read_text()
    arena("tournament", "run", file, "--out", tmp_path / "local")
    assert arena("export", out).stdout == arena("export", tmp_path / "local").stdout


def test_remote_bots_and_bare_commands_are_refused(cluster, tmp_path):
    for bot, message in (("guest=remote", "remote bots"), ("sleep 5", "bare command")):
        words = ["--bot", "greedy", "--bot", bot, "--cluster", cluster[0], "--out", tmp_path / "out"]
        assert message in arena("tournament", "run", *words, status=2).stderr
        assert not (tmp_path / "out").exists()


@pytest.mark.long
@pytest.mark.parametrize("way", ["retired", "terminated"])
def test_a_worker_that_leaves_while_it_holds_a_bots_files_does_not_hang_the_run(tmp_path, way):
    shutil.copytree(ROOT / "sample_bots" / "counter", tmp_path / "mine")
    file = tournament_file(tmp_path, {"mine": 'path = "mine"', "random": "random"}, "rounds = 60")
    out = tmp_path / "out"
    with (
        dask_cluster(tmp_path) as (address, workers),
        running("tournament", "run", file, "--cluster", address, "--out", out) as run,
        Client(address, set_as_default=False) as client,
    ):
        tag, leaver = next(iter(workers.items()))
        wait_for(lambda: stored(out) > 0 and len(alive(tag)) > 3)
        if way == "terminated":
            leaver.terminate()
        else:
            # Dask first drains a worker and then closes it. The heat must end in between, which is otherwise a race.
            client.retire_workers(names=[tag.name], close_workers=False, remove=False)
            wait_for(lambda: len(alive(tag)) == 1)
            client.retire_workers(names=[tag.name], close_workers=True)
        assert run.wait(90) == 0, run.stderr.read()
        wait_for(lambda: not alive(tag))
    assert stored(out) == 120


@pytest.mark.long
def test_a_run_that_waits_for_a_bot_leaves_no_traceback_in_the_schedulers_log(tmp_path):
    (tmp_path / "late").mkdir()
    shutil.copy(ROOT / "sample_bots" / "random" / "bot.py", tmp_path / "late")
    (tmp_path / "late" / "bot.toml").write_text("""run = ["sh", "-c", "sleep 3; exec python bot.py"]""")
    file = tournament_file(tmp_path, {"late": 'path = "late"', "random": "random"}, "rounds = 1")
    with dask_cluster(tmp_path) as (address, _):
        arena("tournament", "run", file, "--cluster", address, "--out", tmp_path / "out")
    assert "Traceback" not in (tmp_path / "scheduler.log").read_text()


@pytest.mark.long
def test_a_ladder_plays_on_a_cluster_and_ships_a_version_that_comes_meanwhile(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    arena("ladder", "add", folder, "greedy", f"ann={bot_file(tmp_path, 'first')}")
    with dask_cluster(tmp_path) as (address, workers), running("ladder", "run", folder, "--cluster", address) as run:
        read_until(run, "All 2 names are settled")
        send(folder, "ann", bot_text(choice="view.legal[-1]"))
        read_until(run, "ann now plays version 2")
        read_until(run, "All 2 names are settled")
        assert any(list(home.glob("*/*/arena/*/bot/bot.py")) for home in workers)
    matches = export(folder)
    assert sum("ann@2" in match["seats"] for match in matches) >= 8
    assert not any(match["fault"] for match in matches)
