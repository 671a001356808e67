"""Counting and sampling with two talons, and with bids that promise marriages."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from arena import sdk
from arena.game.match import Match
from arena.game.sheet import Sheet
from arena.sdk import Deal, Kind, Phase, Rules, Suit
from tests.support import cards, deal_of, make, random_move

# Seat 1 opens the auction. 9S and JD are in the talon that is not taken.
HANDS, TALON = "JS QS KS TS JC QC TC 9C 9D QD | AH TH KH QH JH AS AC AD TD KD", "9H KC"
THREE_HANDS, THREE_TALON = "JS QS KS TS JC QD TC | AH TH KH QH AS AC AD | 9S 9C 9D QC KC JD KD", "9H JH TD"


def two_talons(moves, **switches):
    rules = Rules.of(two_talons=True, **switches)
    return make(Deal(Sheet.first(rules, seats=2), list(map(cards, HANDS.split("|"))), cards(TALON)), moves)


def named(text):
    return tuple(sorted(cards(text)))


@pytest.mark.parametrize("show_talon", [False, True])
@pytest.mark.parametrize(("seats", "two_talons"), [(2, True), (2, False), (3, True), (4, True)])
def test_all_that_a_view_proves_is_true_and_every_sample_gives_that_view(seats, two_talons, show_talon):
    rng, reached = random.Random(seats), Counter()
    for number in range(24 if seats == 2 and two_talons else 8):
        switches = {"marriages_cap_bids": number % 4 > 0, "must_beat": number % 3 > 0, "claims": True}
        rules = Rules.of("polish", two_talons=two_talons, show_talon=show_talon, bombs=False, **switches)
        deal = Match.from_key(rules, seats, rng.randbytes(8)).deal
        while deal.waiting:
            seat = rng.choice(deal.waiting)
            check(deal, replace(deal.view(seat), seed=number))
            if deal.phase not in (Phase.VOTE, Phase.FOUR_NINES):
                check(deal, deal.view((seat + 1) % seats))
            move = random_move(rng, deal.legal(seat))
            reached[move.kind] += 1
            reached["high bid"] += rules.marriages_cap_bids and move.amount > 120
            deal.apply(seat, move)
        check(deal, deal.view(number % seats))
    assert reached["high bid"] and reached[Kind.CLAIM] and reached[Kind.MARRY]


def check(deal, view):
    possible, known, aside = sdk.possible_cards(view), sdk.known_cards(view), set(sdk.known_aside(view))
    sample = sdk.sample_deal(view)
    assert sample.view(view.seat, view.seed) == view
    assert aside <= set(deal.aside) and aside <= set(sample.aside)
    (hands,) = sdk.sample_hands(view, 1)
    for seat in range(view.seats):
        for hand in (deal.hand(seat), sample.hand(seat), hands[seat]):
            assert set(known[seat]) <= set(hand) <= set(possible[seat])
            assert len(hand) == len(deal.hand(seat))


def test_the_declarer_knows_its_discards_and_learns_the_other_talon_from_a_void():
    deal = two_talons("pass, discard 9H, discard KC")
    assert sdk.known_aside(deal.view(1)) == named("9H KC")
    assert len(sdk.possible_cards(deal.view(1))[0]) == len(sdk.unplayed_cards(deal.view(1))) == 12
    assert sdk.known_cards(deal.view(1))[0] == sdk.known_aside(deal.view(0)) == ()
    make(deal, "play AD, play 9D, play TD, play QD, play KD, play 9C")
    assert sdk.known_aside(deal.view(1)) == named("9H KC JD")


def test_a_shown_talon_is_the_declarers_until_it_discards():
    deal = two_talons("pass", show_talon=True)
    assert sdk.known_cards(deal.view(0))[1] == named(TALON)
    make(deal, "discard 9H, discard JH")
    assert sdk.known_cards(deal.view(0))[1] == ()
    samples = sdk.sample_deals(deal.view(0), 300)
    assert all(sample.talon == named(TALON) for sample in samples)
    assert 30 < sum(cards("9H")[0] in sample.aside for sample in samples) < 70  # two of its twelve cards
    make(deal, "marry QH, play 9D")
    assert sdk.known_cards(deal.view(0))[1] == named("KH")


def test_a_claim_shows_the_defender_what_lies_aside():
    deal = two_talons("pass, discard 9H, discard KC, claim")
    assert sdk.known_aside(deal.view(0)) == named("9H KC 9S JD")
    assert sdk.known_aside(deal.view(1)) == named("9H KC")


def test_a_capped_bid_names_the_marriages_that_it_needs():
    rules = Rules.of("polish")
    deal = deal_of(THREE_HANDS, THREE_TALON, "bid 130", rules)
    assert sdk.known_cards(deal.view(0))[2] == ()  # clubs or hearts
    held = [frozenset(sdk.marriages(hands[2])) for hands in sdk.sample_hands(deal.view(0), 100)]
    assert all(held) and {frozenset({Suit.CLUBS}), frozenset({Suit.HEARTS})} <= set(held)
    make(deal, "pass, bid 190")
    assert sdk.known_cards(deal.view(0))[1] == named("QH KH")
    assert all(sdk.marriages(hands[2]) == [Suit.CLUBS] for hands in sdk.sample_hands(deal.view(0), 20))


def test_the_declarer_may_have_parted_with_a_marriage_unless_it_raises():
    moves = "bid 110, pass, bid 190, pass, give JH 2, give 9H 0"
    confirmed = deal_of(THREE_HANDS, THREE_TALON, f"{moves}, contract 190", Rules.of("polish"))
    assert sdk.known_cards(confirmed.view(0))[1] == ()
    raised = deal_of(THREE_HANDS, THREE_TALON, f"{moves}, contract 200", Rules.of("polish"))
    assert sdk.known_cards(raised.view(0))[1] == named("QH KH")
