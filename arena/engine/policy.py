"""A sound and very quick way to play. Like a real seat, it goes only by its own hand and by what all have seen."""

from arena.engine.cards import (
    ACE,
    ACES,
    ALL_CARDS,
    BID,
    BOMB,
    CONTRACT,
    KEEP,
    OBJECT,
    PASS,
    PLAY,
    POINTS,
    REDEAL,
    SUITS,
    beaters,
    cards_of_suit,
    higher_than,
    lowest,
    marriage_of,
    married,
    marrying,
    naming,
    pair_of,
    ranks_in,
    size_of,
    suit_of,
)
from arena.engine.compiling import Record, inner
from arena.engine.knowledge import all_played
from arena.engine.play import highest_allowed, marriable, may_bomb, parting_with, playable
from arena.engine.state import AUCTION, EXCHANGE, FINAL_RAISE, FOUR_NINES, TRICKS, is_on_barrel, left_of

# All in points.
_FROM_RIVALS = 5  # what they add to a trick that a top card takes
_AS_TRUMPS = 10  # what each card of a marriage's suit takes, beyond those two
_FROM_THE_TALON = 35
_ODD_TRICKS = 12  # that a declarer picks up beyond its sure ones
_HOPELESS_BY = 15  # short of the contract, at which it bombs
_CAUTION = 15  # by which it names less than it hopes for, unless a rival pushes it


@inner
def hand_worth(state: Record, hand: int) -> int:
    """What a declarer can count on: its top cards, and its marriages."""
    worth = _ODD_TRICKS
    has_the_lead = state.first_lead_marriage or hand & ACES
    marriages = 0
    for suit in range(SUITS - 1, -1, -1):
        ranks = ranks_in(hand, suit)
        rank = ACE
        while rank >= 0 and ranks >> rank & 1:
            worth += POINTS[rank] + _FROM_RIVALS
            rank -= 1
        if hand & pair_of(suit) == pair_of(suit):
            marriages += 1
            is_likely = has_the_lead if marriages == 1 else hand & ACES
            worth += marriage_of(suit) * (4 if is_likely else 2) // (3 + marriages)
            worth += _AS_TRUMPS * (size_of(ranks) - 2) if marriages == 1 else 0
    return worth


@inner
def bidding_limit(state: Record) -> int:
    """For the seat that is to move."""
    return hand_worth(state, state.hands[state.mover]) + _FROM_THE_TALON


@inner
def sound_move(state: Record) -> int:
    if state.phase == TRICKS:
        return _follow(state) if state.table else _lead(state)
    hand = state.hands[state.mover]
    if state.phase == AUCTION:
        return _bid(state)
    if state.phase == EXCHANGE:
        if may_bomb(state) and hand_worth(state, hand) < state.contract - _HOPELESS_BY:
            return BOMB
        return parting_with(state) + _least_useful(state, hand, hand)
    if state.phase == FINAL_RAISE:
        return naming(CONTRACT, max(state.contract, _amount_for(state, hand_worth(state, hand))))
    if state.phase == FOUR_NINES:
        is_promising = state.mover == state.declarer and hand_worth(state, hand) >= state.contract
        return KEEP if is_promising else REDEAL
    return OBJECT


@inner
def _amount_for(state: Record, worth: int) -> int:
    """The highest that it may name, up to this worth. On the barrel, only one that wins is any use."""
    if is_on_barrel(state, state.mover):
        worth = max(worth, state.target - state.barrel + state.bid_step - 1)
    return int(min(worth, highest_allowed(state)) // state.bid_step * state.bid_step)


@inner
def _bid(state: Record) -> int:
    least = state.contract + state.bid_step
    limit = bidding_limit(state)
    if least > min(limit, highest_allowed(state)):
        return PASS
    return naming(BID, least if state.final_raise else max(least, _amount_for(state, limit - _CAUTION)))


@inner
def _least_useful(state: Record, cards: int, hand: int) -> int:
    chosen = least = -1
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        suit = cards_of_suit(suit_of(card))
        usefulness = 2 * POINTS[card] + size_of(hand & suit)
        usefulness += 40 if married(hand) >> card & 1 else 0
        usefulness += 12 if married(hand) & suit or suit_of(card) == state.trump else 0
        if chosen < 0 or usefulness < least:
            chosen, least = card, usefulness
    return chosen


@inner
def _safe_from(state: Record, card: int, rivals: int) -> bool:
    """Whether the card is the best left of its suit, and none of the next `rivals` has shown that it would trump."""
    hidden = ALL_CARDS & ~all_played(state) & ~state.hands[state.mover]
    seat = state.mover
    for _ in range(rivals):
        seat = left_of(state, seat)
        may_hold = hidden & ~state.lacks[seat]
        led = cards_of_suit(suit_of(state.led if state.table else card))
        if may_hold & (higher_than(card) & led if may_hold & led else beaters(card, state.trump)):
            return False
    return True


@inner
def _best_safe(state: Record, cards: int, rivals: int) -> int:
    """The one with most points, or -1."""
    chosen = -1
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        if (chosen < 0 or POINTS[card] > POINTS[chosen]) and _safe_from(state, card, rivals):
            chosen = card
    return chosen


@inner
def _lead(state: Record) -> int:
    hand = state.hands[state.mover]
    pairs = marriable(state)
    winner = _best_safe(state, hand & ~married(hand), state.players - 1)
    is_early = not state.have_tricks or state.trump < 0
    if pairs and (winner < 0 or not is_early):
        for suit in range(SUITS - 1, -1, -1):
            if pairs & pair_of(suit):
                return marrying(lowest(pair_of(suit)))
    return PLAY + (winner if winner >= 0 else _least_useful(state, hand, hand))


@inner
def _follow(state: Record) -> int:
    hand = state.hands[state.mover]
    cards = playable(state)
    still_to_play = state.players - 1 - size_of(state.table)
    takers = cards & beaters(state.head, state.trump)
    if takers and not still_to_play:
        return PLAY + _least_useful(state, takers, hand)
    winner = _best_safe(state, takers, still_to_play)
    return PLAY + (winner if winner >= 0 else _least_useful(state, cards, hand))
