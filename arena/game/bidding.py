"""How high a hand may bid. A `hand` is a mask of cards."""

from functools import cache

from arena.game.cards import cards_of, married
from arena.game.moves import BID, CONTRACT, HIGHEST_BID, PASS, Move
from arena.game.rules import Rules

HIGHEST_WITHOUT_MARRIAGE = 120


def marriage_points(hand: int) -> int:
    suits = {card.suit for card in cards_of(married(hand))}
    return sum(suit.marriage for suit in suits)


def highest_bid(hand: int, rules: Rules) -> int:
    if rules.marriages_cap_bids:
        return HIGHEST_WITHOUT_MARRIAGE + marriage_points(hand)
    if rules.high_bid_needs_marriage and not married(hand):
        return HIGHEST_WITHOUT_MARRIAGE
    return HIGHEST_BID


def bids(hand: int, contract: int, rules: Rules) -> tuple[Move, ...]:
    """The moves in the auction, when `contract` is the highest bid so far."""
    return _bids(contract, highest_bid(hand, rules), rules.bid_step)


def contracts(hand: int, contract: int, rules: Rules) -> tuple[Move, ...]:
    """The moves of the final raise. The declarer may always confirm its bid."""
    return _contracts(contract, highest_bid(hand, rules), rules.bid_step)


@cache
def _bids(contract: int, highest: int, step: int) -> tuple[Move, ...]:
    amounts = range(contract + step, highest + 1, step)
    return (PASS, *(BID[amount] for amount in amounts))


@cache
def _contracts(contract: int, highest: int, step: int) -> tuple[Move, ...]:
    raises = range(contract + step, highest + 1, step)
    return tuple(CONTRACT[amount] for amount in (contract, *raises))
