"""No choice of when to forfeit helps a friend or sinks a rival."""

import random
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from arena.competition.measures import Sides, effect_in_places
from arena.game.record import Fault, FaultKind
from arena.game.replay import Replay
from arena.game.rules import Rules
from arena.ranking.outlook import outlook_of
from arena.ranking.update import BETA
from arena.sdk import play_match, sample_bot
from benchmarks.forfeits import FRIEND, Trial, copies_of, tactics
from tests.ranking.simulation import rows_of, simulate
from tests.support import random_play


def cut_short_by_the_model(rng, skills, *, share_played, chosen):
    """The same matches, whole and with bot 4 forfeiting those that `chosen` picks from how the seats stand."""
    whole = simulate(rng, skills, rounds=300)
    drift = np.asarray(skills)[whole["bots"]]
    so_far = rng.normal(drift * share_played, BETA * share_played**0.5)
    rest = rng.normal(drift * (1 - share_played), BETA * (1 - share_played) ** 0.5)
    whole["places"] = (-so_far - rest).argsort(axis=1).argsort(axis=1) + 1

    cut = whole.copy()
    forfeited = (whole["bots"] == 4).any(axis=1) & chosen(whole["bots"], so_far)
    cut["forfeiter"][forfeited] = (whole["bots"][forfeited] == 4).argmax(axis=1)
    cut["share_played"][forfeited] = share_played
    cut["leads"][forfeited] = so_far[forfeited] / (BETA * (2 * (1 - share_played)) ** 0.5)
    return whole, cut


def bot_0_is_behind(bots, so_far):
    return ((bots == 0) & (so_far < np.median(so_far, axis=1, keepdims=True))).any(axis=1)


@pytest.mark.parametrize("share_played", [0.1, 0.5, 0.9])
@pytest.mark.parametrize(
    ("skills", "chosen"),
    [([25] * 5, bot_0_is_behind), ([29, 27, 23, 21, 25], lambda bots, _: np.arange(len(bots)) % 3 > 0)],
    ids=["when a friend is behind", "at random, among unequal bots"],
)
def test_a_forfeit_moves_nobody_but_the_forfeiter(skills, chosen, share_played):
    whole, cut = cut_short_by_the_model(np.random.default_rng(0), skills, share_played=share_played, chosen=chosen)
    *others, forfeiter = (after.mu - before.mu for before, after in zip(rows_of(whole), rows_of(cut), strict=True))
    assert others == pytest.approx([0] * 4, abs=0.3)
    assert forfeiter < -1


@pytest.mark.parametrize("seed", range(40))
def test_a_match_has_an_outlook_wherever_it_is_cut_short(seed):
    moves_in_all = sum(1 for _ in random_play(seed)) - 1
    match = next(islice(random_play(seed), random.Random(seed).randrange(moves_in_all), None))
    match.forfeit(Fault(match.waiting[0], FaultKind.CRASH, "exited"))
    seats = len(match.totals)
    outlook = outlook_of(match.record("r1t1m1", "r1t1", "abcd"[:seats]))
    assert 0 <= outlook.share_played <= 1
    assert len(outlook.leads) == seats and np.isfinite(outlook.leads).all()


@pytest.mark.long
def test_in_real_matches_no_tactic_moves_the_friend():
    trial = Trial(copies_of("greedy"), rounds=100, rules=Rules())
    for name, tactic in tactics().items():
        if name.startswith(("at 850", "just before")):  # the others leave too few whole matches for so short a trial
            assert abs(trial.shifts(tactic)[FRIEND]) <= 0.3, name


def test_a_rival_in_a_comparison_cannot_erase_a_result():
    bots = map(sample_bot, ["counter", "random", "random", "greedy"])
    whole = play_match(list(bots), seed=1, names=["new", "a", "b", "cheat"])
    replay = Replay(whole)
    next(turn for turn in replay if max(replay.match.totals) >= 850)
    replay.match.forfeit(Fault(3, FaultKind.ILLEGAL, "chose to"))
    cut_short = replay.match.record("r1t1m1", "r1t1", whole.seats)
    olds_match = replace(whole, seats=("old", "a", "b", "cheat"), places=(1, 3, 4, 2))
    sides = Sides("new", "old", old_copies=frozenset(["old"]), rivals=frozenset(["a", "b", "cheat"]))
    assert effect_in_places([cut_short, olds_match], sides) == pytest.approx(0, abs=0.01)
