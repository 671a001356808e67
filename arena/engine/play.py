"""The legal moves, and making one, as `arena.game.deal` has them."""

import numpy as np

from arena.engine.cards import (
    AGREE,
    AMOUNT_OF,
    BID,
    BOMB,
    CARD_OF,
    CLAIM,
    CONTRACT,
    DECK_SIZE,
    DISCARD,
    GIVE,
    KEEP,
    MARRY,
    NINES,
    OBJECT,
    PASS,
    PLAY,
    REDEAL,
    beaters,
    cards_of_suit,
    lowest,
    marriage_of,
    marriage_points,
    married,
    marrying,
    naming,
    pair_of,
    points_of,
    size_of,
    suit_of,
)
from arena.engine.compiling import Record, inner
from arena.engine.scoring import end_deal
from arena.engine.state import (
    AUCTION,
    BOMBED,
    EXCHANGE,
    FINAL_RAISE,
    FOUR_NINES,
    PLAYED_OUT,
    REDEALT,
    TRICKS,
    VOTE,
    is_on_barrel,
    left_of,
)
from arena.game.bidding import HIGHEST_WITHOUT_MARRIAGE
from arena.game.moves import HIGHEST_BID

MOST_MOVES = 64  # a pass and every bid
MOVE_LIST = np.dtype([("count", np.int64), ("moves", np.int64, (MOST_MOVES,))])


@inner
def add_move(listed: Record, move: int) -> None:
    listed.moves[listed.count] = move
    listed.count += 1


@inner
def _add_cards(listed: Record, first: int, cards: int) -> None:
    while cards:
        add_move(listed, first + lowest(cards))
        cards &= cards - 1


@inner
def highest_allowed(state: Record) -> int:
    """As a bid or a raise, for the seat that is to move."""
    hand = state.hands[state.mover]
    if state.marriages_cap_bids:
        return HIGHEST_WITHOUT_MARRIAGE + marriage_points(hand)
    return HIGHEST_WITHOUT_MARRIAGE if state.high_bid_needs_marriage and not married(hand) else HIGHEST_BID


@inner
def receiver(state: Record) -> int:
    """Of the next gift."""
    left = left_of(state, state.declarer)
    return left_of(state, left) if state.exchanged else left


@inner
def parting_with(state: Record) -> int:
    """The first of the moves by which the declarer now gives or discards a card."""
    return DISCARD if state.discards else GIVE + DECK_SIZE * receiver(state)


@inner
def may_bomb(state: Record) -> bool:
    return bool(state.bombs and not state.exchanged and not is_on_barrel(state, state.declarer))


@inner
def playable(state: Record) -> int:
    """The cards that the seat to move may play."""
    hand: int = state.hands[state.mover]
    if not state.table:
        return hand
    cards = hand & cards_of_suit(suit_of(state.led)) or hand & cards_of_suit(state.trump) or hand
    return (cards & beaters(state.head, state.trump) if state.must_beat else 0) or cards


@inner
def marriable(state: Record) -> int:
    """The cards with which it may declare a marriage."""
    may_marry = not state.table and (state.have_tricks or state.first_lead_marriage)
    return married(state.hands[state.mover]) if may_marry else 0


@inner
def list_cards(state: Record, listed: Record) -> None:
    """In the tricks: the legal moves but a claim."""
    listed.count = 0
    _add_cards(listed, PLAY, playable(state))
    pairs = marriable(state)
    while pairs:
        add_move(listed, marrying(lowest(pairs)))
        pairs &= pairs - 1


@inner
def list_moves(state: Record, listed: Record) -> None:
    """In the order of a view's `legal`."""
    listed.count = 0
    if state.phase == TRICKS:
        list_cards(state, listed)
        may_claim = state.claims and state.mover == state.declarer and not state.is_shown
        if may_claim and size_of(state.hands[state.mover]) > 1:
            add_move(listed, CLAIM)
    elif state.phase == AUCTION or state.phase == FINAL_RAISE:
        first = BID if state.phase == AUCTION else CONTRACT
        add_move(listed, PASS if state.phase == AUCTION else naming(CONTRACT, state.contract))
        for amount in range(state.contract + state.bid_step, highest_allowed(state) + 1, state.bid_step):
            add_move(listed, naming(first, amount))
    elif state.phase == EXCHANGE:
        _add_cards(listed, parting_with(state), state.hands[state.mover])
        if may_bomb(state):
            add_move(listed, BOMB)
    elif state.phase == FOUR_NINES:
        add_move(listed, KEEP)
        add_move(listed, REDEAL)
    elif state.phase == VOTE:
        add_move(listed, AGREE)
        add_move(listed, OBJECT)


@inner
def apply(state: Record, move: int) -> None:
    """The move must be legal."""
    if move < PASS:
        play_card(state, move)
    elif state.phase == AUCTION:
        _bid(state, move)
    elif move >= GIVE:
        _part_with(state, CARD_OF[move])
    elif move >= CONTRACT:
        state.raised_to = AMOUNT_OF[move] if AMOUNT_OF[move] > state.contract else 0
        state.contract = AMOUNT_OF[move]
        state.phase = TRICKS
    elif move == KEEP:
        _ask_raise(state)
    elif move == CLAIM:
        _claim(state)
    elif state.phase == VOTE:
        _vote(state, move)
    else:
        end_deal(state, BOMBED if move == BOMB else REDEALT)


@inner
def _bid(state: Record, move: int) -> None:
    seat = state.mover
    if move == PASS:
        state.passed |= 1 << seat
    else:
        state.declarer = seat
        state.contract = state.highest_bid[seat] = AMOUNT_OF[move]
    if size_of(state.passed) == state.players - 1:
        state.phase = EXCHANGE
        state.mover = state.declarer
        state.hands[state.declarer] |= state.talon
        return
    state.mover = left_of(state, seat)
    if state.passed >> state.mover & 1:
        state.mover = left_of(state, state.mover)


@inner
def _part_with(state: Record, card: int) -> None:
    state.hands[state.declarer] ^= 1 << card
    if state.discards:
        state.discarded |= 1 << card
    else:
        state.gifts[receiver(state)] = 1 << card
        state.hands[receiver(state)] |= 1 << card
    state.exchanged += 1
    if state.exchanged < (state.discards or state.players - 1):
        return
    _ask_raise(state)
    for seat in range(state.seats):
        if state.four_nines and state.hands[seat] & NINES == NINES:
            state.phase = FOUR_NINES
            state.mover = seat


@inner
def _ask_raise(state: Record) -> None:
    state.phase = FINAL_RAISE if state.final_raise else TRICKS
    state.mover = state.declarer


@inner
def play_card(state: Record, move: int) -> None:
    seat = state.mover
    card = CARD_OF[move]
    if move >= MARRY:
        _declare(state, suit_of(card))
    if state.table:
        _note_what_it_lacks(state, card)
    else:
        state.led = card
    if not state.table or beaters(state.head, state.trump) >> card & 1:
        state.head = card
        state.head_seat = seat
    state.hands[seat] ^= 1 << card
    state.played[seat] |= 1 << card
    state.table |= 1 << card
    if size_of(state.table) < state.players:
        state.mover = left_of(state, seat)
    elif state.hands[seat]:
        _take(state, state.head_seat, state.table)
    else:
        _take(state, state.head_seat, state.table | state.aside | state.discarded)
        end_deal(state, PLAYED_OUT)


@inner
def _declare(state: Record, suit: int) -> None:
    state.trump = suit
    state.declared |= pair_of(suit)
    state.points[state.mover] += marriage_of(suit)
    for seat in range(state.seats):
        if seat != state.mover:
            state.lacks[seat] |= pair_of(suit)


@inner
def _note_what_it_lacks(state: Record, card: int) -> None:
    """The cards that the seat would have had to play instead."""
    lacking = 0
    owed = cards_of_suit(suit_of(state.led))
    if not owed >> card & 1:
        lacking = owed
        owed = cards_of_suit(state.trump)
        lacking |= 0 if owed >> card & 1 else owed
    to_beat = beaters(state.head, state.trump)
    if state.must_beat and not to_beat >> card & 1:
        lacking |= owed & to_beat
    state.lacks[state.mover] |= lacking


@inner
def _take(state: Record, seat: int, cards: int) -> None:
    state.points[seat] += points_of(cards)
    state.have_tricks |= 1 << seat
    state.table = 0
    state.mover = seat


@inner
def _claim(state: Record) -> None:
    state.is_shown = 1
    state.phase = VOTE
    state.mover = left_of(state, state.declarer)
    state.voters = (1 << state.mover | 1 << left_of(state, state.mover)) & ~(1 << state.declarer)


@inner
def _vote(state: Record, move: int) -> None:
    state.voters &= ~(1 << state.mover)
    state.is_objected |= move == OBJECT
    if state.voters:
        state.mover = lowest(state.voters)
    elif state.is_objected:
        state.phase = TRICKS
        state.mover = state.declarer
    else:
        the_rest = state.table | state.aside | state.discarded
        for seat in range(state.seats):
            the_rest |= state.hands[seat]
        _take(state, state.declarer, the_rest)
        end_deal(state, PLAYED_OUT)
