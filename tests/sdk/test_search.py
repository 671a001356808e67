import random
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from arena.build.prepare import prepare
from arena.errors import InputError
from arena.game.match import Match
from arena.game.moves import AGREE, CLAIM
from arena.game.rules import Rules
from arena.game.view import ask_for_values, values_on
from arena.intake import samples
from arena.intake.source import parse_bot, parse_one_bot
from arena.process.process import Process
from arena.sandbox.sandbox import Sandbox
from arena.sdk import Card, Move, Phase, View, play_match, sample_bot, sample_deal
from tests.engine.endings import branches, endings
from tests.support import ROOT, arena, require

pytestmark = pytest.mark.xdist_group("search")  # compiling the bot takes a while
FOLDER = ROOT / "sample_bots" / "search"


@pytest.fixture(scope="module")
def search():
    return sample_bot("search")


def takes_every_trick(deal):
    (seat,) = deal.waiting
    outcomes = (
        (branch.trick or branch._head_seat == deal.declarer) and (branch.scores or takes_every_trick(branch))
        for _, branch in branches(deal)
    )
    return (any if seat == deal.declarer else all)(outcomes)


def test_it_agrees_to_true_claims_and_objects_to_most_false_ones(search):
    agreed = {True: [], False: []}
    for deal in endings(Rules.of(claims=True, round_to=1), 8, 600):
        if CLAIM in deal.legal(deal.declarer):
            is_true = bool(takes_every_trick(deal))
            deal.apply(deal.declarer, CLAIM)
            agreed[is_true].append(search().choose(deal.view(deal.waiting[0])) is AGREE)
    assert len(agreed[True]) > 5
    assert np.mean(agreed[True]) > 0.8
    assert np.mean(agreed[False]) < 0.4  # where the other defender would take the trick, it may not care


@pytest.mark.parametrize(("preset", "seats"), [("online", 4), ("classic", 3), ("polish", 2)])
def test_changing_hidden_cards_never_changes_its_choice(search, preset, seats):
    rng, phases = random.Random(0), set()
    deal = Match.from_key(Rules.of(preset, bombs=False), seats, b"hidden").deal
    while deal.waiting:
        seat = deal.waiting[0]
        twin = sample_deal(deal.view(seat), rng)
        move = search().choose(deal.view(seat, seed=5))
        assert search().choose(twin.view(seat, seed=5)) is move
        if any(twin.hand(other) != deal.hand(other) for other in range(seats)):
            phases.add(deal.phase)
        deal.apply(seat, move)
    assert {Phase.AUCTION, Phase.EXCHANGE, Phase.TRICKS} <= phases


def test_it_infers_that_a_rival_who_bids_is_likelier_to_have_a_marriage(search):
    bot_module = search.choose.__globals__
    likely_deals = bot_module["worths_of"].__globals__["likely_deals"]

    def share_with_hearts(call):
        view = View.parse(f"position seat 0 of 3; moves bid 100, {call}; hand 9S JS TS 9C JC TC 9D")
        hands = likely_deals(bot_module["trained_network"](), view, count=2000)["hands"][:, view.history[-1].seat]
        marriage = Card.parse("QH").bit | Card.parse("KH").bit
        return np.mean(hands & marriage == marriage)

    assert share_with_hearts("bid 120") > 2 * share_with_hearts("pass")


def test_its_values_charge_a_hopeless_bid_its_whole_contract(search):
    view = View.parse("position seat 2 of 3, classic; moves bid 100; hand 9S JS 9C JC 9D QS KS")
    ask_for_values(view)
    assert search().choose(view) == Move.parse("pass")
    values = values_on(view)
    assert set(values) == set(view.legal)
    assert values[Move.parse("pass")] - values[Move.parse("bid 200")] > 100
    assert values[Move.parse("pass")] - values[Move.parse("bid 400")] > 100


@pytest.mark.parametrize("preset", ["classic", "polish", "russian"])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_it_beats_counter_with_little_effort(search, preset, seats):
    hasty = type("Hasty", (search,), {"samples": 1})
    bots = [hasty, *[sample_bot("counter")] * (seats - 1)]
    records = [play_match(bots, Rules.of(preset), seed) for seed in range(12)]
    place_of_an_equal = (seats + 1) / 2
    assert np.mean([record.places[0] for record in records]) < place_of_an_equal - 0.2


def test_its_weights_are_under_two_megabytes_and_one_command_remakes_them(search, tmp_path):
    subprocess.run([sys.executable, FOLDER / "train.py", "--steps", "3", "--out", tmp_path / "w.npz"], check=True)
    made, shipped = tmp_path / "w.npz", FOLDER / "weights.npz"
    assert np.load(made)["weights"].shape == np.load(shipped)["weights"].shape
    assert max(made.stat().st_size, shipped.stat().st_size) < 2_000_000


COMPILED_AFTER_THE_WARM_UP = """
import gc, itertools
import bot
from numba.core.dispatcher import Dispatcher
from arena.sdk import Rules, play_match

def compiled():
    functions = [each for each in gc.get_objects() if isinstance(each, Dispatcher)]
    return {(function.__name__, types) for function in functions for types in function.signatures}

ready = compiled()
assert ready
bot.Search.samples = 1
for preset, seats in itertools.product(["online", "classic", "polish", "russian"], [2, 3, 4]):
    play_match([bot.Search] * seats, Rules.of(preset, deal_limit=4))
print(sorted(name for name, _ in compiled() - ready))
"""


def test_it_compiles_nothing_during_a_move(search):
    """In a process of its own, because the other tests here have compiled whatever they needed."""
    late = subprocess.check_output([sys.executable, "-c", COMPILED_AFTER_THE_WARM_UP], cwd=FOLDER, text=True)
    assert late.strip() == "[]"


@pytest.mark.quick
def test_it_plays_over_grpc_and_a_flag_sets_its_effort(search):
    assert "classic matches" in arena("bot", "check", f"python {FOLDER / 'bot.py'} --samples 1").stdout


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(samples, "find_spec", lambda module: None)
    with pytest.raises(InputError, match=r"pip install '\.\[search\]'"):
        parse_bot("search")


@pytest.mark.long
def test_in_the_sandbox_it_starts_without_compiling():
    require(shutil.which("bwrap"), "bubblewrap")
    program = prepare(parse_one_bot("search"), sandbox=Sandbox(memory_mb=2048))
    start_up = Process(replace(program, command=(*program.command, "--compile")), {"NUMBA_DEBUG_CACHE": "1"})
    try:
        assert start_up.wait(200) == 0
    finally:
        start_up.kill()
    assert "data loaded" in start_up.read_output()
    assert "data saved" not in start_up.read_output()
