"""What an organiser learns and can do while a run goes on."""

import shutil
import stat

import pytest

from arena.progress import TimeShare
from arena.referee.worker.messages import TimeUsed
from arena.scheduler.time_shares import TimeShares
from tests.support import ROOT, arena, bad, export, read_until, running, stored, tournament_file, wait_for


def shares_of(**seconds):
    shares = TimeShares()
    for bot, used in seconds.items():
        shares.add(TimeUsed(bot, seconds=used, decisions=10))
    return shares


def test_only_bots_that_take_clearly_more_than_their_share_are_named():
    assert shares_of(a=10, b=11, c=9).largest() == []
    shares = shares_of(a=1, b=40, c=1, d=58)
    assert shares.largest() == [TimeShare("d", 0.58, 5.8), TimeShare("b", 0.4, 4.0)]
    shares.forget("d")
    assert [each.bot for each in shares.largest()] == ["b"]


@pytest.mark.long
def test_a_slow_bot_is_named_and_is_withdrawn_while_the_run_goes_on(tmp_path):
    bots = {"snail": bad("rude", "sleep", 0.5), "greedy": "greedy", "bold": "bold"}
    file = tournament_file(tmp_path, bots, "seats = 2\nrounds = 5", rules="")
    out = tmp_path / "out"
    with running("tournament", "run", file, "--out", out) as run:
        read_until(run, r"slowest: snail \d+% \(5\d\d ms a move\)")
        assert "did you mean 'snail'" in arena("tournament", "withdraw", "snale", out, status=2).stderr
        assert "snail is withdrawn" in arena("tournament", "withdraw", "snail", out).stdout
        assert run.wait(60) == 0
    records = export(out)
    assert len(records) == 30
    assert all(bool(record["fault"]) == ("snail" in record["seats"]) for record in records)
    assert "is finished" in arena("tournament", "withdraw", "bold", out, status=2).stderr


@pytest.mark.long
def test_a_dry_run_names_the_slow_bot(tmp_path):
    bots = {"snail": bad("rude", "sleep", 0.02), "greedy": "greedy"}
    told = arena("tournament", "run", tournament_file(tmp_path, bots, "rounds = 1"), "--dry-run").stdout
    assert "shares of the bots' time: snail" in told


@pytest.mark.long
def test_a_backup_made_during_a_run_is_private_and_resumes_to_the_same_result(tmp_path):
    shutil.copy(ROOT / "sample_bots" / "counter" / "bot.py", tmp_path / "mine.py")
    file = tournament_file(tmp_path, {"mine": 'path = "mine.py"', "bold": "bold"}, "rounds = 1500")
    out = tmp_path / "out"
    copy = tmp_path / "copy"
    with running("tournament", "run", file, "--jobs", 1, "--out", out) as run:
        wait_for(lambda: stored(out))
        arena("tournament", "backup", out, "--out", copy)
        assert run.wait(200) == 0
    assert 0 < stored(copy) < 3000
    for folder in (out, copy):
        private = [folder / name for name in ("tournament.db", "bots", "builds", "logs")]
        assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in private)
    assert "already holds" in arena("tournament", "backup", out, "--out", copy, status=2).stderr
    halfway = shutil.copytree(copy, tmp_path / "halfway")
    assert "bold is withdrawn" in arena("tournament", "withdraw", "bold", halfway).stdout
    assert "bold was withdrawn" in arena("ranking", halfway).stdout
    arena("tournament", "resume", copy)
    assert export(copy) == export(out)
