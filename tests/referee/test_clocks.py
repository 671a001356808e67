import pytest

from arena.game.rules import Rules
from arena.referee.links.clock import Clock
from arena.referee.worker.concurrency import MATCH_S, MAX_MATCHES, Concurrency
from tests.support import bad, export, play_heat, running, stored, tournament_file, wait_for

ONE_DEAL = Rules.of(deal_limit=1)


def test_the_clock_stands_still_while_the_referee_does():
    moments = iter([0.0, 0.01, 0.01, 60.0, 60.0, 60.0])
    clock = Clock(lambda: next(moments))
    clock.tick()
    clock.tick()
    assert clock.now() == pytest.approx(0.025)


def test_start_up_and_a_stalled_referee_are_not_charged(tmp_path):
    bots = {"late": bad("rude", "slow-start", 1.5), "staller": bad("rude", "stall", tmp_path / "count")}
    (played,), _ = play_heat(bots, 1, move=0.7)
    assert played.record.fault is None
    assert len((tmp_path / "count").read_text()) > 5


def test_waiting_behind_other_decisions_is_not_charged_and_think_times_are_kept():
    played, _ = play_heat({"slow": bad("rude", "sleep", 0.03), "quick": "greedy"}, 8, ONE_DEAL, cores=8, move=0.2)
    assert not any(each.record.fault for each in played)
    slow, quick = (sum(each.times[seat].seconds for each in played) for seat in (0, 1))
    assert slow > 2 * quick


@pytest.mark.alone
def test_eight_bots_that_burn_half_their_limit_have_no_timeout(tmp_path):
    bots = {f"burner{n}": bad("rude", "burn", 0.05) for n in range(8)}
    out = tmp_path / "out"
    file = tournament_file(tmp_path, bots, 'schedule = "balanced"', "deal_limit = 1", 'move = "100ms"')
    with running("tournament", "run", file, "--jobs", 8, "--out", out):
        wait_for(lambda: stored(out) >= 8)
        wait_for(lambda: len({name for record in export(out) for name in record["seats"]}) == 8)
    assert not any(record["fault"] for record in export(out))


def settle(seconds_a_round):
    """The limit that is reached, given how long one decision in each of N matches takes."""
    concurrency = Concurrency(minimum=1, now=0.0)
    now = 0.0
    decisions = 0
    for _ in range(2000):
        now += seconds_a_round(concurrency.limit)
        decisions += concurrency.limit
        concurrency.update(now, decisions=decisions, matches=concurrency.limit)
    return concurrency.limit


def test_the_matches_played_at_once_follow_the_bots_speed():
    assert settle(lambda matches: 0.2 * matches) <= 2
    assert settle(lambda matches: 0.001 * matches) == round(MATCH_S / 0.75)
    assert settle(lambda matches: 0.001 + 0.00002 * matches) == MAX_MATCHES
    assert settle(lambda matches: 0.05 + 0.00002 * matches) == MAX_MATCHES  # far away, but quick
