"""`playouts` and `solve`, held to the readable rules."""

import random
import shutil

import numpy as np
import pytest

from arena.game.deal import Deal
from arena.game.match import Match
from arena.game.sheet import Sheet
from arena.sdk import DECK, Phase, Rules, View, batch_env, marriages, playouts, sample_deal, solve
from tests.engine.endings import branches, endings
from tests.engine.known_rules import known_rules
from tests.support import ROOT, arena, export, random_move, require


def brute_force(deal, seat):
    if deal.scores:
        return deal.points[seat]
    return (max if deal.waiting == (seat,) else min)(brute_force(branch, seat) for _, branch in branches(deal))


@pytest.mark.parametrize("preset", ["online", "polish", "russian"])
def test_the_solver_equals_brute_force(preset):
    with_marriages = 0
    for deal in endings(Rules.of(preset), 11, 45):
        (seat,) = deal.waiting
        assert solve(deal) == {move: brute_force(branch, seat) for move, branch in branches(deal)}
        with_marriages += any(marriages(deal.hand(each)) for each in deal.sheet.active)
    assert with_marriages > 2


def test_every_position_of_random_play_can_be_played_out():
    phases = set()
    for seed in range(150):
        rng = random.Random(seed)
        deal = Match.from_key(known_rules(rng), 2 + seed % 3, rng.randbytes(8)).deal
        while deal.waiting:
            view = deal.view(rng.choice(deal.waiting))
            scores = playouts(view, 2, policy=rng.choice(["sound", "random"]), weighted=seed % 2)
            assert scores.shape == (len(view.legal), 2, view.seats)
            phases.add(view.phase)
            deal.apply(view.seat, random_move(rng, view.legal))
    assert phases >= {Phase.AUCTION, Phase.EXCHANGE, Phase.FINAL_RAISE, Phase.TRICKS, Phase.VOTE}


def before_the_last_card(sheet):
    """The view, and the deal's scores. The cards and the moves are always the same."""
    deal = Deal(sheet, [DECK[0:21:3], DECK[1:21:3], DECK[2:21:3]], DECK[21:])
    while deal.waiting:
        view = deal.view(deal.waiting[0])
        deal.apply(view.seat, view.legal[0])
    return view, deal.scores


@pytest.mark.parametrize("landing", [555, -555])
def test_a_total_of_555_is_reset_though_random_play_never_comes_so_far(landing):
    fresh = Sheet.first(Rules.of("classic", reset_555=True, four_nines=False), seats=3)
    _, gains = before_the_last_card(fresh)
    sheet = fresh.changed(totals=[landing - gain for gain in gains])
    view, _ = before_the_last_card(sheet)
    assert playouts(view, 1)[0, 0].tolist() == [-total for total in sheet.totals]


def played_at_random(view, move, rng):
    deal = sample_deal(view, rng)
    deal.apply(view.seat, move)
    while deal.waiting:
        deal.apply(deal.waiting[0], rng.choice(deal.legal(deal.waiting[0])))
    return deal.scores


@pytest.mark.parametrize("preset", ["online", "polish"])
def test_random_playouts_score_as_those_of_the_readable_rules_do(preset):
    rng = random.Random(0)
    for deal in endings(Rules.of(preset), 17, 6):
        view = deal.view(deal.waiting[0])
        plain = np.array([played_at_random(view, view.legal[0], rng) for _ in range(300)])
        compiled = playouts(view, 20_000, policy="random", seed=1)[0]
        error = compiled.std(axis=0) / np.sqrt(len(plain))
        assert np.all(abs(plain.mean(axis=0) - compiled.mean(axis=0)) <= 4.5 * error + 1e-9)


def test_weighting_takes_a_rivals_bid_for_a_good_hand():
    moves = "bid 100, bid 150, pass, pass, give 9H 0, give ?? 1, play AD"
    view = View.parse(f"position seat 0 of 3; moves {moves}; hand 9S JS TS 9C JC 9D JH 9H")
    plain, weighted = (
        playouts(view, 3000, weighted=each, seed=0)[0, :, view.declarer].mean() for each in (False, True)
    )
    assert weighted > plain + 20


def test_one_seed_gives_the_same_playouts_and_bad_arguments_are_named():
    view = View.parse("hand 9S QS KS AS 9C JC KH")
    assert np.array_equal(playouts(view, 50, seed=1), playouts(view, 50, seed=1))
    assert not np.array_equal(playouts(view, 50, seed=1), playouts(view, 50, seed=2))
    with pytest.raises(ValueError, match="policy must be"):
        playouts(view, policy="clever")
    with pytest.raises(ValueError, match="at least one sample"):
        playouts(view, 0)


def test_a_switch_that_the_engine_does_not_know_is_refused_by_name(monkeypatch):
    from arena.engine import state

    monkeypatch.setattr(state, "KNOWN_SWITCHES", tuple(set(state.KNOWN_SWITCHES) - {"bolts"}))
    with pytest.raises(ValueError, match="does not know the switch bolts"):
        batch_env(1, rules="russian")


def test_a_sandboxed_bot_gets_the_engine_with_no_build_step(tmp_path):
    require(shutil.which("bwrap"), "bubblewrap")
    source = (ROOT / "sample_bots" / "sampler" / "bot.py").read_text()
    assert len(source.splitlines()) <= 60
    (tmp_path / "mine.py").write_text(source)
    words = ("--bot", "mine.py", "--bot", "random", "--sandbox", "--rounds", 1, "--rule", "deal_limit=3")
    arena("tournament", "run", *words, "--out", "cup", cwd=tmp_path)
    assert {match["end"] for match in export(tmp_path / "cup")} == {"deal_limit"}
