"""The worked cases of the `polish` and `russian` rules in docs/rules.md."""

import pytest

from arena.game.bidding import highest_bid
from arena.game.cards import mask_of
from arena.game.outcome import DealOutcome, Ending
from arena.game.rules import Rules
from arena.game.scoring import SeatState
from arena.game.sheet import Sheet
from tests.support import cards

ME, OTHER = 0, 1


def played(declarer, contract, taken, talon=""):
    """At four seats. Seat 0 takes `taken` points, and seat 1 makes its contract if it is the declarer."""
    points = (taken, contract if declarer == OTHER else 20, 0, 0)
    winners = [seat for seat, seats_points in enumerate(points) if seats_points]
    ending = Ending.of_contract(contract, points[declarer])
    return DealOutcome(ending, declarer, contract, points, trick_winners=winners, talon=cards(talon))


def defends(taken):
    return played(OTHER, 100, taken)


def declares(contract, taken):
    return played(ME, contract, taken)


def bombs(declarer):
    return DealOutcome(Ending.BOMBED, declarer, 100, points=(0, 0, 0, 0), talon=cards("AS KH QH"))


def sheet_with(preset, state, dealer=3, **switches):
    return Sheet(Rules.of(preset, **switches), deal=1, dealer=dealer, seats=(state, *[SeatState()] * 3))


@pytest.mark.parametrize(
    ("preset", "before", "outcome", "after"),
    [
        ("polish", SeatState(800), defends(70), SeatState(800)),
        ("polish", SeatState(790), defends(70), SeatState(860)),
        ("polish", SeatState(800), declares(110, taken=110), SeatState(910)),
        ("russian", SeatState(850), defends(50), SeatState(880)),
        ("russian", SeatState(845), declares(155, taken=160), SeatState(1000)),
        ("russian", SeatState(880), declares(105, taken=110), SeatState(880, tries=1)),
        ("russian", SeatState(880, tries=2), defends(60), SeatState(760)),
        ("russian", SeatState(880, tries=2), declares(140, taken=100), SeatState(740)),
        ("russian", SeatState(880, bolts=2), defends(0), SeatState(880, bolts=2, tries=1)),
        ("russian", SeatState(880), bombs(OTHER), SeatState(880, tries=1)),
        ("russian", SeatState(300, bolts=2), declares(100, taken=0), SeatState(80)),
        ("russian", SeatState(300, bombs=2), bombs(ME), SeatState(180, bombs=3)),
        ("russian", SeatState(300, bombs=3), bombs(ME), SeatState(300, bombs=4)),
        ("russian", SeatState(300), bombs(OTHER), SeatState(360)),
    ],
)
def test_a_seat_that_holds_cards(preset, before, outcome, after):
    assert sheet_with(preset, before).after(outcome).seats[ME] == after


@pytest.mark.parametrize(
    ("preset", "before", "outcome", "after"),
    [
        ("polish", SeatState(0), played(OTHER, 100, taken=0, talon="AS KH QH"), SeatState(150)),
        ("polish", SeatState(800), played(OTHER, 100, taken=0, talon="AS KH QH"), SeatState(800)),
        ("polish", SeatState(0), bombs(OTHER), SeatState(0)),
        ("russian", SeatState(0), bombs(OTHER), SeatState(0)),
        ("russian", SeatState(880, bolts=1, tries=2), defends(0), SeatState(880, bolts=1, tries=2)),
    ],
)
def test_the_seat_that_sits_out(preset, before, outcome, after):
    assert sheet_with(preset, before, dealer=ME).after(outcome).seats[ME] == after


def test_the_sheet_says_why_a_total_moved():
    sheet = sheet_with("russian", SeatState(300, bolts=2))
    assert sheet.reasons(declares(100, taken=0), ME) == [("the contract", -100), ("third bolt", -120)]


@pytest.mark.parametrize(
    ("before", "taken", "target", "after"),
    [(455, 100, 1000, 0), (-455, 0, 1000, 0), (455, 100, 555, 555)],
)
def test_555_becomes_0_unless_it_wins(before, taken, target, after):
    sheet = sheet_with("classic", SeatState(before), reset_555=True, target=target)
    assert sheet.after(declares(100, taken)).totals[ME] == after


@pytest.mark.parametrize(("hand", "highest"), [("QH KH QS KS 9D JD 9C", 260), ("QH AH QS AS 9D JD 9C", 120)])
def test_marriages_cap_a_bid(hand, highest):
    assert highest_bid(mask_of(cards(hand)), Rules.of("polish")) == highest
