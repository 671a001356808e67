"""No entrant's bot or build holds up another's."""

import subprocess
import time

import pytest

from arena.competition.kinds import open_ladder
from arena.game.played import Played
from arena.ladder import check_queue
from arena.ladder.check_queue import Checks
from arena.ladder.forecast import seconds_to_settle
from arena.progress import ignore
from arena.referee.worker.messages import Ended, Paused
from tests.ladder.ladders import bot_file, bot_text, new_ladder, playing, rows, send, upload, zipped
from tests.support import arena, running, start_heat, wait_for


def test_a_paused_heat_costs_its_bots_no_time_and_goes_on(tmp_path):
    thinker = bot_file(tmp_path, "thinker", before="import time", choice="time.sleep(0.02) or view.legal[0]")
    referee, _ = start_heat({"thinker": str(thinker), "greedy": "greedy"}, matches=1, move=0.5)
    referee.pause(True)
    events = referee.events()
    assert not any(isinstance(event, Played) for event in iter(events.__next__, Paused()))
    time.sleep(1)  # two times the clock
    referee.pause(False)
    (played,) = [event for event in iter(events.__next__, Ended()) if isinstance(event, Played)]
    referee.child.close()
    assert played.record.fault is None


@pytest.mark.long
def test_slow_builds_leave_each_upload_a_turn(tmp_path, monkeypatch):
    monkeypatch.setattr(check_queue, "EXPRESS_S", 5)
    folder = new_ladder(tmp_path / "ladder")
    sleepers = [
        send(folder, f"sleeper{number}", zipped({"bot.toml": f'build = "sleep 88{number}"\nrun = "x"'}), "b.zip")
        for number in range(5)
    ]
    honest = send(folder, "honest", bot_text())
    with open_ladder(folder) as ladder:
        checks = Checks(ladder, ignore, cores=())
        try:
            wait_for(lambda: checks.tend() or upload(folder, honest).state == "accepted")
        finally:
            checks.close()
    assert [upload(folder, each).state for each in sleepers] == ["building"] * 4 + ["queued"]


def matches_of(folder, label):
    return rows(folder, f"SELECT count(*) FROM seat JOIN entrant ON entrant = id WHERE name = '{label}'")[0][0]


@pytest.mark.long
@pytest.mark.parametrize("in_its_check_too", [True, False])
def test_a_slow_bot_gives_way_to_an_honest_one_and_loses_no_match(tmp_path, in_its_check_too):
    folder = new_ladder(tmp_path / "ladder", matches_each=60, switches=["deal_limit=6"])
    # A check is at most 500 points long, and the ladder's own matches are longer.
    is_due = "True" if in_its_check_too else "view.rules.target > 500 and view.deal > 1"
    slow = bot_file(tmp_path, "slow", before="import time", choice=f"time.sleep(0.25 * ({is_due})) or view.legal[0]")
    arena("ladder", "add", folder, "greedy", "cautious", slow)
    with running("ladder", "run", folder, "--jobs", 1, stderr=subprocess.DEVNULL):
        wait_for(lambda: matches_of(folder, "slow@1"), seconds=120)
        with open_ladder(folder) as ladder:
            assert seconds_to_settle(ladder, ladder.standings(complete=True))["slow"] > 300
        send(folder, "honest", bot_text())
        wait_for(lambda: "honest" in playing(folder))
        before = matches_of(folder, "slow@1")
        wait_for(lambda: matches_of(folder, "honest@1") >= 60)
        assert matches_of(folder, "slow@1") <= before + 1
        wait_for(lambda: matches_of(folder, "slow@1") > before + 1, seconds=120)
    assert rows(folder, "SELECT count(*) FROM match WHERE \"end\" = 'forfeit'") == [(0,)]
