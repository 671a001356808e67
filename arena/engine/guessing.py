"""Guesses the deal behind a view, as `arena.game.sampling` does.

`guess` places the hidden cards, and works back to the deal as it began. Its caller then makes each of the history's
moves, if it `may_follow` them, and so can judge the guess by them. `arrive` ends that.
"""

import numpy as np

from arena.engine.cards import (
    AMOUNT_OF,
    CARD_OF,
    DECK_SIZE,
    DISCARD,
    DISCARD_UNSEEN,
    GIVE,
    GIVE_UNSEEN,
    KEEP,
    REDEAL,
)
from arena.engine.compiling import Record, inner
from arena.engine.luck import any_card, below, some_cards
from arena.engine.play import apply, highest_allowed
from arena.engine.state import AUCTION, FOUR_NINES, begin_deal
from arena.game.cards import mask_of
from arena.game.knowledge import places, played_by_seat
from arena.game.moves import DISCARD_UNSEEN as UNSEEN_DISCARD
from arena.game.moves import MAX_SEATS, Kind
from arena.game.view import Phase, View, hand_sizes

MOST_TURNS = 100  # in a deal: every bid, the exchange, 24 cards and a claim
MOST_TRIES = 2_000_000  # for one guess; two rivals whose bids need all four marriages take some thousands
# The holders of cards are the seats, and then these.
_TALON, _OTHER_TALON, _UNSEEN_DISCARDS = range(MAX_SEATS, MAX_SEATS + 3)
_HOLDERS = MAX_SEATS + 3

SEEN = np.dtype(
    [(name, np.int64) for name in ("seat", "phase", "declarer", "talon", "own_discards", "turns", "open_cards")]
    + [("played", np.int64, (MAX_SEATS,))]
    + [(name, np.int64, (_HOLDERS,)) for name in ("sure", "possible", "room")]  # `room` is for the other cards
    + [("open_order", np.int64, (DECK_SIZE,)), ("history", np.int64, (MOST_TURNS,))]
)
GUESS = np.dtype(
    [("held", np.int64, (_HOLDERS,)), ("room", np.int64, (_HOLDERS,)), ("history", np.int64, (MOST_TURNS,))]
)


def seen_in(view: View) -> Record:
    """An array with one record, of all that the view proves."""
    if not view.legal:
        raise ValueError("this seat is not to move, so the view has no move to play out")
    moves = [turn.move for turn in view.history[1:]]  # the opening bid makes itself
    layout = view.sheet.layout
    no_seats = [0] * (MAX_SEATS - view.seats)
    hands, face_down = places(view)
    talon = mask_of(view.talon)
    room = [
        *hand_sizes(view),
        *no_seats,
        layout.talon_size if view.phase is Phase.AUCTION else 0,
        layout.talon_size if layout.discards else 0,
        moves.count(UNSEEN_DISCARD),
    ]
    possible = [*hands, *no_seats, face_down, face_down & ~talon, face_down]
    possible = [cards if size else 0 for cards, size in zip(possible, room, strict=True)]
    once = twice = thrice = 0  # the cards that at least so many holders may have
    for cards in possible:
        once, twice, thrice = once | cards, twice | once & cards, thrice | twice & cards
    sure = [cards & ~twice for cards in possible]
    # The most constrained come first.
    open_order = [card for cards in (twice & ~thrice, thrice) for card in range(DECK_SIZE) if cards >> card & 1]
    own_discards = mask_of(move.card for move in moves if move.kind is Kind.DISCARD and move.card)

    seen = np.zeros(1, SEEN)
    numbers = [view.seat, view.phase, view.declarer, talon, own_discards, len(moves), len(open_order)]
    numbers += [*played_by_seat(view), *no_seats, *sure, *possible]
    numbers += [size - cards.bit_count() for size, cards in zip(room, sure, strict=True)]
    numbers += [*open_order, *[0] * (DECK_SIZE - len(open_order)), *(move.number for move in moves)]
    seen.view(np.int64)[: len(numbers)] = numbers
    return seen


@inner
def guess(seen: Record, guessed: Record, state: Record, luck: Record) -> bool:
    """Deals into `state`, which has the view's sheet. Returns False at a dead end."""
    if not _place(seen, guessed, luck):
        return False
    declarer = seen.declarer
    for seat in range(MAX_SEATS):
        state.hands[seat] = guessed.held[seat] | seen.played[seat]
    state.talon = guessed.held[_TALON] | seen.talon
    _undo_the_exchange(seen, guessed, state, luck)
    if seen.phase != AUCTION:
        state.talon = state.talon or some_cards(luck, state.hands[declarer], state.talon_size)
        if state.talon & ~state.hands[declarer]:
            return False
        state.hands[declarer] ^= state.talon
    begin_deal(state)
    return True


@inner
def _place(seen: Record, guessed: Record, luck: Record) -> bool:
    """A card goes to a holder in proportion to the room that it has left."""
    for holder in range(_HOLDERS):
        guessed.held[holder] = seen.sure[holder]
        guessed.room[holder] = seen.room[holder]
    for index in range(seen.open_cards):
        card = seen.open_order[index]
        room = 0
        for holder in range(_HOLDERS):
            room += guessed.room[holder] * (seen.possible[holder] >> card & 1)
        if room <= 0:
            return False
        pick = below(luck, room)
        holder = 0
        for passed in range(_HOLDERS - 1):
            pick -= guessed.room[passed] * (seen.possible[passed] >> card & 1)
            holder += pick >= 0
        guessed.held[holder] |= 1 << card
        guessed.room[holder] -= 1
    return True


@inner
def _undo_the_exchange(seen: Record, guessed: Record, state: Record, luck: Record) -> None:
    """It also names the unseen cards in the history. An unseen gift is any card of its hand, but a talon's first."""
    discards = guessed.held[_UNSEEN_DISCARDS]
    state.hands[seen.declarer] |= discards | seen.own_discards
    for turn in range(seen.turns):
        move = seen.history[turn]
        if move == DISCARD_UNSEEN:
            card = any_card(luck, discards)
            discards ^= 1 << card
            move = DISCARD + card
        elif move >= GIVE_UNSEEN:
            receiver = move - GIVE_UNSEEN
            move = (
                GIVE
                + DECK_SIZE * receiver
                + any_card(luck, state.hands[receiver] & seen.talon or state.hands[receiver])
            )
        if GIVE <= move < DISCARD:
            state.hands[(move - GIVE) // DECK_SIZE] ^= 1 << CARD_OF[move]
            state.hands[seen.declarer] |= 1 << CARD_OF[move]
        guessed.history[turn] = move


@inner
def may_follow(state: Record, move: int) -> bool:
    """Whether the guess allows the history's next move. Only an amount can be ruled out, for want of a marriage."""
    if state.phase == FOUR_NINES and move != KEEP and move != REDEAL:
        apply(state, KEEP)  # another seat's keep is not in the view
    return bool(AMOUNT_OF[move] <= state.contract or AMOUNT_OF[move] <= highest_allowed(state))


@inner
def arrive(seen: Record, state: Record) -> None:
    """After the history's last move."""
    if state.phase == FOUR_NINES and seen.phase != FOUR_NINES:
        apply(state, KEEP)
    state.mover = seen.seat  # in a vote, either defender may go first
