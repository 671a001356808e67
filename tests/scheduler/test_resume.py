import contextlib
import random
import resource
import shutil
import signal
import time

import psutil
import pytest

from tests.support import ROOT, alive, arena, bad, export, running, stored, tagged, tournament_file, wait_for

BOTS = {"random": "random", "counter": "counter"}


def outcome(folder):
    return arena("export", folder).stdout, arena("ranking", folder, "--format", "json").stdout


def wait_for_more(folder, or_seconds=float("inf")):
    before, until = stored(folder), time.monotonic() + or_seconds
    wait_for(lambda: stored(folder) > before or time.monotonic() > until)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    home = tmp_path_factory.mktemp("unbroken")
    file = tournament_file(home, BOTS, "rounds = 200", "deal_limit = 2")
    arena("tournament", "run", file, "--jobs", 1, "--out", home / "out")
    return file, outcome(home / "out")


def test_a_killed_run_resumes_to_the_result_of_an_unbroken_one(tmp_path):
    file = tournament_file(tmp_path, BOTS, "rounds = 30", "deal_limit = 2")
    arena("tournament", "run", file, "--out", tmp_path / "whole")
    with running("tournament", "run", file, "--jobs", 1, "--out", tmp_path / "killed") as run:
        wait_for(lambda: stored(tmp_path / "killed"))
        run.kill()
    assert stored(tmp_path / "killed") < stored(tmp_path / "whole")
    arena("tournament", "resume", tmp_path / "killed")
    assert outcome(tmp_path / "killed") == outcome(tmp_path / "whole")


@pytest.mark.xdist_group("unbroken")
@pytest.mark.long
def test_twenty_kills_and_any_number_of_jobs_give_the_result_of_an_unbroken_run(unbroken, tmp_path):
    (file, expected), out, rng = unbroken, tmp_path / "out", random.Random(20)
    with running("tournament", "run", file, "--out", out):
        wait_for(lambda: stored(out))
    for kill in range(19):
        with running("tournament", "resume", out, "--jobs", rng.choice([1, 2])) as run:
            if kill % 2:
                wait_for_more(out, or_seconds=rng.uniform(0.2, 1.5))  # while it opens the store or starts its bots
            else:
                wait_for_more(out)
                time.sleep(rng.uniform(0, 0.2))
            assert run.poll() is None
    arena("tournament", "resume", out)
    assert outcome(out) == expected


@pytest.mark.xdist_group("unbroken")
@pytest.mark.long
def test_a_killed_referee_a_full_disk_and_an_extension_change_nothing(unbroken, tmp_path):
    (file, expected), out = unbroken, tmp_path / "out"
    with running("tournament", "run", file, "--rounds", 4, "--out", out) as run:
        wait_for((out / "tournament.db").exists)
        run.send_signal(signal.SIGSTOP)
        assert "another run is writing" in arena("tournament", "resume", out, status=2).stderr
        run.send_signal(signal.SIGCONT)
        assert run.wait() == 0

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))

    refusal = arena("tournament", "resume", out, "--rounds", 200, status=1, preexec_fn=no_room).stderr
    assert "free some disk space" in refusal and f"arena tournament resume {out}" in refusal
    said = tmp_path / "said"
    with said.open("w") as stderr, running("tournament", "resume", out, env=tagged(out), stderr=stderr) as run:
        wait_for_more(out)
        while "A referee died" not in said.read_text():  # one that had just finished its heat is not missed
            assert run.poll() is None, said.read_text()
            with contextlib.suppress(psutil.NoSuchProcess):
                wait_for(lambda: alive(out, "arena.referee.worker"), 10)[-1].kill()
            time.sleep(0.5)
        assert run.wait() == 0
    assert outcome(out) == expected
    assert "already has 200" in arena("tournament", "resume", out, "--rounds", 3, status=2).stderr


@pytest.mark.parametrize("how", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.long), signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_and_no_forfeit(tmp_path, how):
    out = tmp_path / "my cup"
    file = tournament_file(tmp_path, {"stubborn": bad("rude", "stubborn"), "greedy": "greedy"}, "rounds = 10_000_000")
    with running("tournament", "run", file, "--out", out, env=tagged(out)) as run:
        wait_for(lambda: stored(out) and len(alive(out)) > 6)
        run.send_signal(how)
        status = run.wait(2)
        wait_for(lambda: not alive(out), 20)
        if how != signal.SIGKILL:
            assert status == 130
            assert f"arena tournament resume '{out}'" in run.stderr.read()
    assert not any(record["fault"] for record in export(out))


@pytest.mark.long
def test_a_file_runs_from_its_copy_and_a_commands_changed_file_is_told(tmp_path):
    for name in ("random.py", "bare.py"):
        shutil.copy(ROOT / "sample_bots" / "greedy" / "bot.py", tmp_path / name)
    bots = {"copied": 'path = "random.py"', "bare": "python -P bare.py"}
    arena("tournament", "run", tournament_file(tmp_path, bots, "rounds = 1"), "--out", "out", cwd=tmp_path)
    (tmp_path / "random.py").write_text("raise SystemExit(1)")
    with (tmp_path / "bare.py").open("a") as file:
        file.write("# edited")
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    warnings = [
        line for line in arena("tournament", "resume", moved, "--rounds", 2).stderr.splitlines() if "Warn" in line
    ]
    assert len(warnings) == 1 and "bare.py" in warnings[0]
    assert [record["fault"] for record in export(moved)] == [None] * 4


def test_a_withdrawal_is_told_and_holds_for_the_rest_of_the_tournament(tmp_path):
    bots = {"mortal": bad("rude", "die-for-good", tmp_path / "count"), "greedy": "greedy", "bold": "bold"}
    done = arena("tournament", "run", tournament_file(tmp_path, bots, "seats = 2\nrounds = 12"), cwd=tmp_path)
    assert "mortal is withdrawn" in done.stderr and "no licence" in done.stderr
    assert "mortal was withdrawn" in done.stdout
    records = export(next((tmp_path / "results").iterdir()))
    assert len(records) == 72
    assert all(bool(record["fault"]) == ("mortal" in record["seats"]) for record in records)


@pytest.mark.long
def test_a_bot_that_no_longer_starts_can_be_withdrawn_by_hand(tmp_path):
    shutil.copy(ROOT / "sample_bots" / "greedy" / "bot.py", tmp_path / "bare.py")
    arena("tournament", "run", "--bot", "python bare.py", "--bot", "bold", "--rounds", 1, "--out", "out", cwd=tmp_path)
    (tmp_path / "bare.py").unlink()
    assert "--withdraw NAME" in arena("tournament", "resume", tmp_path / "out", "--rounds", 2, status=1).stderr
    arena("tournament", "resume", tmp_path / "out", "--withdraw", "bare")
    assert [record["end"] for record in export(tmp_path / "out")] == ["target", "target", "forfeit", "forfeit"]
