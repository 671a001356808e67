"""Random matches under every mix of switches, checked move by move against the naive statement of the rules."""

import random
from dataclasses import asdict, replace

import pytest

from arena.game.cards import DECK
from arena.game.deal import Deal
from arena.game.match import Match
from arena.game.moves import Kind
from arena.game.outcome import Ending
from arena.game.record import MatchRecord
from arena.game.replay import Replay
from arena.game.rules import SEAT_COUNTS, Rules
from arena.game.scoring import SeatState
from arena.game.sheet import Sheet
from arena.game.summary import outcome_of
from arena.game.tricks import legal_cards, tricks_of
from tests.game import naive
from tests.support import random_move, random_rules

SITTERS_RULES = {"sitter's ace", "sitter's marriage"}
SCORING_RULES = {
    *("later bomb", "rospisat", "third rospisat"),
    *("held by the lock", "held by the barrel"),
    *("declarer's bolt", "defender's bolt", "third bolt", "no bolt on the barrel"),
    *("cut to the barrel", "try", "try in a bombed deal", "third try", "won from the barrel", "failed off the barrel"),
    *("reset from 555", "reset from -555", "555 at the target"),
}


def checked_rules(rng):
    drawn = random_rules(rng)
    return Rules(**{name: getattr(drawn, name) for name in naive.SWITCHES})


def texts(things):
    return sorted(map(str, things))


def play_deal(game, deal, model, rng):
    """`game` takes the moves: it is the deal, or its match."""
    script = model.script()
    made = None
    while True:
        try:
            legal = script.send(made)
        except StopIteration:
            return
        offered = {seat: texts(game.legal(seat)) for seat in game.waiting}
        assert offered == {seat: sorted(moves) for seat, moves in legal.items()}
        assert [texts(deal.hand(seat)) for seat in model.seats] == [sorted(hand) for hand in model.hands]
        assert list(deal.points) == model.points
        assert texts(deal.aside) == sorted(model.aside)
        seat = rng.choice(game.waiting)
        plays = [move.split()[1] for move in legal[seat] if move.startswith("play")]
        if plays:
            assert texts(legal_cards(deal.hand(seat), deal.trick, deal.trump, deal.rules)) == sorted(plays)
        move = random_move(rng, game.legal(seat))
        game.apply(seat, move)
        made = (seat, str(move))


def check_outcome(deal, model):
    """Returns the lines of the sheet after the deal."""
    outcome = deal.outcome
    assert (outcome.ending, outcome.claimed) == (model.ending, model.claimed)
    assert (outcome.declarer, outcome.contract) == (model.declarer, model.contract)
    assert list(outcome.points) == model.points
    assert list(outcome.trick_winners) == [winner for winner, _ in model.tricks]
    assert [(trick.winner, trick.points) for trick in tricks_of(deal.turns, len(model.players))] == model.tricks
    lines = [model.line_after(seat) for seat in model.seats]
    assert [state._asdict() for state in deal.next_sheet.seats] == [asdict(line) for line in lines]
    for seat in model.seats:
        score = lines[seat].total - model.lines[seat].total
        assert deal.scores[seat] == score
        assert sum(entry.points for entry in deal.sheet.reasons(outcome, seat)) == score
    return lines


def model_of(deal, dealer, lines):
    model = naive.NaiveDeal(deal.rules, dealer, [texts(hand) for hand in deal.dealt], texts(deal.talon), lines)
    sizes = [len(model.hands[seat]) for seat in model.players], len(model.talon), len(model.aside)
    if model.two_talons:
        assert sizes == ([10, 10], 2, 2)
    else:
        assert sizes == (([11, 11], 2, 0) if len(lines) == 2 else ([7, 7, 7], 3, 0))
    return model


def play_match(rules, seats, rng):
    match = Match.from_key(rules, seats, rng.randbytes(8))
    lines = [naive.Line() for _ in range(seats)]
    dealer = 0
    for _ in range(rules.deal_limit):
        deal = match.deal
        model = model_of(deal, dealer, lines)
        play_deal(match, deal, model, rng)
        lines = check_outcome(deal, model)
        totals = [line.total for line in lines]
        if model.ending != "redealt":
            dealer = (dealer + 1) % seats
        if max(totals) >= rules.target:
            break
    assert match.end == ("target" if max(totals) >= rules.target else "deal_limit")
    assert list(match.totals) == totals
    assert list(match.places) == naive.places(rules, totals, model.declarer)
    return match


def check_record(match):
    names = "abcd"[: len(match.totals)]
    record = match.record("id", "series", names)
    assert MatchRecord.from_json(record.to_json()) == record
    assert [outcome_of(stored) for stored in record.deals] == [deal.outcome for deal in match.deals]
    for exported, deal in zip(record.to_json()["deals"], match.deals, strict=True):
        dealt = [*exported["talon"], *exported.get("aside", ()), *(card for hand in exported["hands"] for card in hand)]
        assert sorted(dealt) == sorted(naive.DECK)
        assert ("aside" in exported) == bool(deal.aside)
    replay = Replay(record)
    assert len(list(replay)) == sum(match.decided)
    assert replay.match.record("id", "series", names) == record


@pytest.mark.parametrize("seats", SEAT_COUNTS)
def test_the_game_agrees_with_the_naive_rules(seats):
    rng = random.Random(seats)
    deals = []
    for _ in range(200):
        match = play_match(checked_rules(rng), seats, rng)
        check_record(match)
        deals += match.deals
    absent = {Kind.UNKNOWN} if seats == 2 else {Kind.UNKNOWN, Kind.DISCARD}
    assert {turn.move.kind for deal in deals for turn in deal.turns} == set(Kind) - absent
    assert any(2 in deal.sheet.tries for deal in deals) and any(1 in deal.sheet.bolts for deal in deals)
    assert {deal.outcome.ending for deal in deals} == set(Ending)
    assert any(deal.outcome.claimed for deal in deals)


def late_rules(rng):
    """Any mix, with numbers that meet each other: 675 is a fall from the barrel away from 555."""
    numbers = {
        "target": rng.choice([555, 1000, 1000]),
        "lock": rng.choice([0, 0, 500, 800, 1000]),
        "barrel": rng.choice([0, 500, 555, 675, 880, 900, 950, 1000]),
    }
    return replace(checked_rules(rng), **numbers)


def late_line(rules, rng):
    """A seat on or near a total at which some rule sets in."""
    mark = rng.choice([rules.lock, rules.barrel, rules.barrel, 555, -555])
    total = min(mark + rng.choice([0, 0, -5, -60, -100, 100, 110, 120]), rules.target - 5)
    line = naive.Line(total, bombs=rng.choice([0, 1, 2, 2, 3, 5]), bolts=rng.randrange(3) if rules.bolts else 0)
    if 0 < rules.barrel <= total:
        line.total = rules.barrel
        line.tries = rng.randrange(3)
    return line


@pytest.mark.parametrize("seats", SEAT_COUNTS)
def test_late_in_a_match_every_scoring_rule_agrees_with_the_naive_rules(seats):
    rng = random.Random(seats)
    wanted = SCORING_RULES | (SITTERS_RULES if seats == 4 else set())
    fired = set()
    for number in range(20_000):
        if number >= 500 and fired == wanted:
            break
        rules, dealer = late_rules(rng), rng.randrange(seats)
        lines = [late_line(rules, rng) for _ in range(seats)]
        sheet = Sheet(rules, 1, dealer, seats=tuple(SeatState(**asdict(line)) for line in lines))
        deal = Deal(sheet, *sheet.layout.deal_out(rng.sample(DECK, len(DECK)), dealer))
        model = model_of(deal, dealer, lines)
        play_deal(deal, deal, model, rng)
        check_outcome(deal, model)
        fired |= model.fired
    assert fired == wanted
