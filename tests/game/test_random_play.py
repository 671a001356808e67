"""Random matches under every mix of switches, checked move by move against the naive statement of the rules."""

import random

import pytest

from arena.game.match import Match
from arena.game.moves import Kind
from arena.game.outcome import Ending
from arena.game.record import MatchRecord
from arena.game.replay import Replay
from arena.game.rules import SEAT_COUNTS, Rules
from arena.game.summary import outcome_of
from arena.game.tricks import legal_cards, tricks_of
from tests.game import naive
from tests.support import random_move, random_rules


def texts(things):
    return sorted(map(str, things))


def play_deal(match, model, rng):
    deal = match.deal
    script = model.script()
    made = None
    while True:
        try:
            legal = script.send(made)
        except StopIteration:
            return
        offered = {seat: texts(match.legal(seat)) for seat in match.waiting}
        assert offered == {seat: sorted(moves) for seat, moves in legal.items()}
        assert [texts(deal.hand(seat)) for seat in model.seats] == [sorted(hand) for hand in model.hands]
        assert list(deal.points) == model.points
        seat = rng.choice(match.waiting)
        plays = [move.split()[1] for move in legal[seat] if move.startswith("play")]
        if plays:
            assert texts(legal_cards(deal.hand(seat), deal.trick, deal.trump, deal.rules)) == sorted(plays)
        move = random_move(rng, match.legal(seat))
        match.apply(seat, move)
        made = (seat, str(move))


def check_outcome(deal, model):
    outcome = deal.outcome
    assert (outcome.ending, outcome.claimed) == (model.ending, model.claimed)
    assert (outcome.declarer, outcome.contract) == (model.declarer, model.contract)
    assert list(outcome.points) == model.points
    assert list(outcome.trick_winners) == [winner for winner, _ in model.tricks]
    assert [(trick.winner, trick.points) for trick in tricks_of(deal.turns, len(model.players))] == model.tricks
    for seat in model.seats:
        assert deal.scores[seat] == model.score(seat)
        assert sum(entry.points for entry in deal.sheet.reasons(outcome, seat)) == model.score(seat)


def play_match(rules, seats, rng):
    match = Match.from_key(rules, seats, rng.randbytes(8))
    totals = [0] * seats
    bombs_used = [0] * seats
    dealer = 0
    for _ in range(rules.deal_limit):
        deal = match.deal
        hands = [texts(hand) for hand in deal.dealt]
        model = naive.NaiveDeal(rules, dealer, hands, texts(deal.talon), bombs_used)
        assert [len(hands[seat]) for seat in model.players] == ([11, 11] if seats == 2 else [7, 7, 7])
        assert sorted(model.talon + [card for hand in hands for card in hand]) == sorted(naive.DECK)
        play_deal(match, model, rng)
        check_outcome(deal, model)
        totals = [total + model.score(seat) for seat, total in enumerate(totals)]
        if model.ending == "bombed":
            bombs_used[model.declarer] += 1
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
    replay = Replay(record)
    assert len(list(replay)) == sum(match.decided)
    assert replay.match.record("id", "series", names) == record


@pytest.mark.parametrize("seats", SEAT_COUNTS)
def test_the_game_agrees_with_the_naive_rules(seats):
    rng = random.Random(seats)
    deals = []
    for _ in range(200):
        drawn = random_rules(rng)
        rules = Rules(**{name: getattr(drawn, name) for name in naive.SWITCHES})
        match = play_match(rules, seats, rng)
        check_record(match)
        deals += match.deals
    assert {turn.move.kind for deal in deals for turn in deal.turns} == set(Kind) - {Kind.UNKNOWN}
    assert {deal.outcome.ending for deal in deals} == set(Ending)
    assert any(deal.outcome.claimed for deal in deals)
