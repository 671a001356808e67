import random
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from arena.build.prepare import prepare
from arena.errors import InputError
from arena.game.match import Match
from arena.game.moves import AGREE, CLAIM, Kind
from arena.game.outcome import DealOutcome, Ending
from arena.game.rules import Rules
from arena.game.scoring import SeatState
from arena.game.sheet import Sheet
from arena.intake import samples
from arena.intake.source import parse_bot, parse_one_bot
from arena.process.process import Process
from arena.sandbox.sandbox import Sandbox
from arena.sdk import Card, Phase, View, play_match, possible_cards, sample_bot, sample_deal
from arena.sdk import marriages as sdk_marriages
from tests.support import ROOT, arena, random_move, require

pytestmark = pytest.mark.xdist_group("search")  # compiling the bot takes most of a minute
FOLDER = ROOT / "sample_bots" / "search"


@pytest.fixture(scope="module")
def search():
    sys.path.insert(0, str(FOLDER))
    try:
        bot = runpy.run_path(str(FOLDER / "bot.py"))
        modules = {
            name: sys.modules[name] for name in ("standing", "instinct", "guesses", "rehearsals", "habits", "routine")
        }
        return SimpleNamespace(Search=bot["Search"], warm_up=bot["warm_up"], **modules, **vars(bot["tricks"]))
    finally:
        sys.path.remove(str(FOLDER))


def endings(rules, cards_left, count):
    """Random deals at 2, 3 and 4 seats, stopped in play. Marriages are held back, so that endings have many."""
    rng = random.Random(cards_left)
    for number in range(count):
        deal = Match.from_key(rules, 2 + number % 3, rng.randbytes(8)).deal
        left = cards_left - rng.randrange(3)
        while deal.phase is not Phase.TRICKS or sum(len(deal.hand(seat)) for seat in deal.sheet.active) > left:
            moves = [
                move for move in deal.legal(deal.waiting[0]) if move.kind not in (Kind.BOMB, Kind.REDEAL, Kind.CLAIM)
            ]
            plain = [move for move in moves if move.card and move.card.points not in (3, 4)]
            deal.apply(deal.waiting[0], random_move(rng, plain if plain and rng.random() < 0.8 else moves))
        yield deal


def branches(deal):
    (seat,) = deal.waiting
    for move in deal.legal(seat):
        if move.card:
            branch = deal.copy()
            branch.apply(seat, move)
            yield move, branch


def brute_force(deal, me):
    if deal.scores:
        return deal.points[me]
    return (max if deal.waiting == (me,) else min)(brute_force(branch, me) for _, branch in branches(deal))


def takes_every_trick(deal):
    (seat,) = deal.waiting
    outcomes = (
        (branch.trick or branch._head_seat == deal.declarer) and (branch.scores or takes_every_trick(branch))
        for _, branch in branches(deal)
    )
    return (any if seat == deal.declarer else all)(outcomes)


@pytest.mark.parametrize("preset", ["online", "classic", "russian"])
def test_the_solver_equals_brute_force(search, preset):
    marriages = 0
    for number, deal in enumerate(endings(Rules.of(preset), 11, 60)):
        view = deal.view(deal.waiting[0])
        me, (moves, after) = view.active[number % len(view.active)], zip(*branches(deal), strict=True)
        start = search.position(view, [deal.hand(seat) for seat in range(view.seats)], view.seat)
        search.solver.reset(search.TABLE, 0)
        values = search.solver.solve(
            start, np.array(list(map(search.move_code, moves))), view.active.index(me), 0, 400, 0, search.TABLE
        )
        assert list(values + deal.points[me]) == [brute_force(branch, me) for branch in after]
        marriages += any(sdk_marriages(deal.hand(seat)) for seat in view.active)
    assert marriages > 3


@pytest.mark.parametrize("preset", ["online", "classic", "polish"])
def test_it_agrees_to_a_claim_exactly_when_the_claim_is_true(search, preset):
    votes = []
    for deal in endings(Rules.of(preset, claims=True), 8, 900):
        if CLAIM in deal.legal(deal.declarer):
            true = takes_every_trick(deal)
            deal.apply(deal.declarer, CLAIM)
            votes += [search.Search().choose(deal.view(seat)) is AGREE for seat in deal.waiting]
            assert votes[-1] == votes[-len(deal.waiting)] == true
    assert 5 < sum(votes) < len(votes) - 5


@pytest.mark.parametrize(("preset", "seats"), [("online", 4), ("classic", 3), ("polish", 2)])
def test_changing_hidden_cards_never_changes_its_choice(search, preset, seats):
    bot, rng, phases = search.Search(), random.Random(0), set()
    deal = Match.from_key(Rules.of(preset, bombs=False), seats, b"hidden").deal
    while deal.waiting:
        seat = deal.waiting[0]
        twin = sample_deal(deal.view(seat), rng)
        move = bot.choose(deal.view(seat, seed=5))
        assert search.Search().choose(twin.view(seat, seed=5)) is move
        if any(twin.hand(other) != deal.hand(other) for other in range(seats)):
            phases.add(deal.phase)
        deal.apply(seat, move)
    assert {Phase.AUCTION, Phase.EXCHANGE, Phase.TRICKS} <= phases


@pytest.mark.parametrize("preset", ["online", "classic"])
def test_its_guesses_agree_with_the_view_and_the_network_plays_by_the_rules(search, preset):
    instinct, weights = search.instinct, search.rehearsals.WEIGHTS
    rng = random.Random(1)
    for deal in endings(Rules.of(preset), 20, 24):
        while len(deal.sheet.active) == 3 and deal.waiting:
            view = deal.view(deal.waiting[0])
            cards = [move for move in view.legal if move.card]
            possible = [sum(card.bit for card in possible_cards(view)[seat]) for seat in view.active]
            for table in search.guesses.guesses(view, 3, np.array([0.5] * 3), weights):
                assert [hand & ~allowed for hand, allowed in zip(table, possible, strict=False)] == [0, 0, 0]
                assert [int(hand).bit_count() for hand in table[:3]] == [len(deal.hand(seat)) for seat in view.active]
                assert list(table[instinct.TAKEN : instinct.LACKS]) == [view.points[seat] for seat in view.active]
                moves = np.zeros(instinct.MOST_MOVES, np.int64)
                assert set(moves[: instinct.list_moves(table, moves)]) == set(map(search.move_code, cards))
            deal.apply(view.seat, rng.choice(cards))


def test_it_infers_that_a_declarer_who_leads_a_poor_card_has_no_marriage(search):
    def share_with_hearts(lead):
        view = View.parse(
            f"position seat 2 of 3; moves bid 100, pass, pass, give 9C 2, give ?? 0, play {lead}; "
            "hand 9S JS TS 9C JC TC 9D JD"
        )
        declarers_hands = search.guesses.guesses(view, 600, np.zeros(3), search.rehearsals.WEIGHTS)[:, 0]
        marriage = Card.parse("QH").bit | Card.parse("KH").bit
        return np.mean(declarers_hands & marriage == marriage)

    assert share_with_hearts("QD") < share_with_hearts("AS") / 2


@pytest.mark.parametrize("preset", ["online", "classic"])
def test_routine_foresees_each_bid_and_gift_and_nearly_each_card_of_counter(search, preset):
    routine, rules, counter = search.routine, Rules.of(preset), sample_bot("counter")()
    seen = Counter()
    foreseen = []
    for number in range(150):
        deal = Match.from_key(rules, 3, b"%d" % number).deal
        while deal.waiting:
            view = deal.view(deal.waiting[0])
            move = counter.choose(view)
            hand = sum(card.bit for card in view.hand)
            if view.phase is Phase.AUCTION and len(view.legal) > 1:
                limit = routine.count(hand, rules.first_lead_marriage) + routine.BID_ABOVE_COUNT
                assert (move.kind is Kind.BID) == (view.legal[1].amount <= limit)
            elif move.kind is Kind.GIVE:
                assert routine.gift(hand) == search.move_code(move)
            elif move.card:
                (table,) = search.guesses.guesses(view, 1, np.zeros(3), search.rehearsals.WEIGHTS)
                foreseen.append(routine.move(table) == search.move_code(move))
            seen[move.kind] += 1
            deal.apply(view.seat, move)
    assert min(seen[kind] for kind in (Kind.BID, Kind.PASS, Kind.GIVE, Kind.PLAY, Kind.MARRY)) > 20
    assert np.mean(foreseen) > 0.99  # `counter` also remembers its gifts, and who has the rest of a marriage


def finished_deals(names, seed):
    """The last view of each deal, as seat 0 of this table has it."""
    views = []

    class Watcher(sample_bot("counter")):
        def deal_ended(self, result):
            views.append(result.view)

    play_match([Watcher, *map(sample_bot, names)], Rules.of(deal_limit=12), seed)
    return views


@pytest.mark.parametrize("seed", range(3))
def test_it_learns_which_rival_goes_by_routine(search, seed):
    habits = search.habits.Habits()
    views = finished_deals(["counter", "random"], seed)
    assert sorted(habits.chances(replace(views[0], history=()))) == [0, 0.5, 0.5]
    for view in views:
        habits.learn(view)
    chances = dict(zip(view.active, habits.chances(replace(view, history=())), strict=True))
    assert chances[0] == 0 and chances[1] > 0.95 and chances[2] < 0.05


def test_it_infers_from_its_bid_that_a_routine_rival_holds_a_marriage(search):
    def share_married(move):
        view = View.parse(f"position seat 0 of 3; moves bid 100, {move}; hand 9S JS AS 9C AC 9D JH")
        habits = np.array([float(seat != view.seat) for seat in view.active])
        bidders_hands = search.guesses.guesses(view, 300, habits, search.rehearsals.WEIGHTS)[:, 1]
        return np.mean([search.solver.married_queens(hand) != 0 for hand in bidders_hands])

    assert share_married("bid 110") > 0.8
    assert share_married("pass") < 0.3


def test_a_playout_counts_the_cards_aside(search):
    for deal in endings(Rules.of("polish"), 4, 30):
        view = deal.view(deal.waiting[0])
        start = search.position(view, [deal.hand(seat) for seat in range(view.seats)], view.seat)
        to_come = search.solver.play_out(start, search.solver.ANY_MOVE)
        if not any(sdk_marriages(deal.hand(seat)) for seat in view.active):
            left = [*deal.aside, *deal.trick, *(card for seat in view.active for card in deal.hand(seat))]
            assert to_come.sum() == sum(card.points for card in left)


@pytest.mark.parametrize("preset", ["online", "polish", "russian"])
def test_its_standings_are_those_of_the_sheet_that_follows(search, preset):
    """The bot scores played deals itself, so this holds its copy of the rules to the game's."""
    rng, rules, standing = random.Random(0), Rules.of(preset, round_to=1), search.standing

    def view_of(sheet):
        return replace(Match.from_key(rules, 4, b"any").view(0), sheet=sheet)

    for _ in range(300):
        seats = []
        for total in rng.choices([0, 790, 800, 850, 880], k=4):
            tries = rng.randrange(3) * (total == rules.barrel > 0)
            seats.append(SeatState(total, bombs=rng.randint(1, 4), bolts=rng.randrange(3) * rules.bolts, tries=tries))
        sheet = Sheet(rules, deal=1, dealer=3, seats=seats)
        view = view_of(sheet)
        contract, points = rng.choice([100, 110]), [rng.choice([30, 140]), *rng.choices([0, 15, 60], k=2), 0]
        ending = Ending.of_contract(contract, points[0])
        winners = [seat for seat, taken in enumerate(points) if taken]
        played = sheet.after(DealOutcome(ending, 0, contract, points, trick_winners=winners))
        expected = standing.before_deal(view_of(played))
        assert standing.as_declarer(view, 0, contract if ending is Ending.MADE else -contract) == expected[0]
        assert [standing.as_other(view, seat, points[seat]) for seat in (1, 2, 3)] == expected[1:]
        if sheet.may_bomb(0):
            bombed = sheet.after(DealOutcome(Ending.BOMBED, 0, contract, [0] * 4))
            assert standing.after_bomb(view, 0) == standing.before_deal(view_of(bombed))


@pytest.mark.parametrize("preset", ["polish", "russian"])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_it_beats_counter_with_little_effort(search, preset, seats):
    counter = runpy.run_path(str(FOLDER.with_name("counter") / "bot.py"))["Counter"]
    hasty = type("Hasty", (search.Search,), {"samples": 4})
    records = [play_match([hasty, *[counter] * (seats - 1)], Rules.of(preset), seed) for seed in range(10)]
    place_of_an_equal = (seats + 1) / 2
    assert np.mean([record.places[0] for record in records]) < place_of_an_equal - 0.25


COMPILED_AFTER_THE_WARM_UP = """
import gc, itertools
import bot
from numba.core.dispatcher import Dispatcher
from arena.sdk import Rules, play_match

def compiled():
    functions = [each for each in gc.get_objects() if isinstance(each, Dispatcher)]
    return {(function.__name__, types) for function in functions for types in function.signatures}

bot.warm_up()
ready = compiled()
assert ready
bot.Search.samples = 1
for preset, seats in itertools.product(["online", "classic", "polish", "russian"], [2, 3, 4]):
    play_match([bot.Search] * seats, Rules.of(preset, deal_limit=4))
print(sorted(name for name, _ in compiled() - ready))
"""


def test_it_compiles_nothing_during_a_move():
    """In a process of its own, because the other tests here have compiled whatever they needed."""
    late = subprocess.check_output([sys.executable, "-c", COMPILED_AFTER_THE_WARM_UP], cwd=FOLDER, text=True)
    assert late.strip() == "[]"


@pytest.mark.quick
def test_it_plays_over_grpc_and_a_flag_sets_its_effort(search):
    search.warm_up()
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
