"""What the seat that is to move can prove about the hidden cards, as `arena.game.knowledge` has it."""

import numpy as np

from arena.engine.cards import ALL_CARDS, SUITS, marriage_of, marriage_points, pair_of, size_of
from arena.engine.compiling import Record, inner
from arena.engine.state import AUCTION, is_active
from arena.game.bidding import HIGHEST_WITHOUT_MARRIAGE
from arena.game.moves import MAX_SEATS

# `face_down` may lie in a talon that has not been taken, or among another seat's discards.
PLACES = np.dtype([("hands", np.int64, (MAX_SEATS,)), ("face_down", np.int64)])


@inner
def talon_seen(state: Record) -> int:
    is_seen = state.phase != AUCTION and (state.show_talon or state.mover == state.declarer)
    return int(state.talon) if is_seen else 0


@inner
def gift_seen(state: Record, receiver: int) -> int:
    return int(state.gifts[receiver]) if state.mover == receiver or state.mover == state.declarer else 0


@inner
def own_discards(state: Record) -> int:
    return int(state.discarded) if state.mover == state.declarer else 0


@inner
def all_played(state: Record) -> int:
    played = 0
    for seat in range(state.seats):
        played |= state.played[seat]
    return played


@inner
def _held_by(places: Record, holder: int, cards: int) -> None:
    places.face_down &= ~cards
    for seat in range(MAX_SEATS):
        if seat != holder:
            places.hands[seat] &= ~cards


@inner
def find_places(state: Record, places: Record) -> None:
    """Where each card may be."""
    own_hand = state.hands[state.mover]
    elsewhere = ALL_CARDS & ~own_hand & ~all_played(state) & ~own_discards(state)
    talon = talon_seen(state)
    places.face_down = elsewhere if state.discards or state.phase == AUCTION else 0
    if state.discarded == own_discards(state):
        places.face_down &= ~talon
    for seat in range(state.seats):
        places.hands[seat] = elsewhere & ~state.lacks[seat] if is_active(state, seat) else 0
        if seat != state.declarer and not state.gifts[seat]:
            places.hands[seat] &= ~talon
    places.face_down &= ~state.declared
    for seat in range(state.seats):
        _held_by(places, seat, gift_seen(state, seat))
    if state.is_shown:
        _held_by(places, state.declarer, state.hands[state.declarer])
        places.hands[state.declarer] &= state.hands[state.declarer]
    if state.marriages_cap_bids:
        _keep_promises(state, places)
    places.hands[state.mover] = own_hand
    if state.discards:
        _count_the_rivals_hand(state, places)


@inner
def _promise_of(state: Record, seat: int) -> int:
    """What its marriages are worth at least, as far as that still binds."""
    has_parted = seat == state.declarer and state.exchanged
    return max(0, int(state.raised_to if has_parted else state.highest_bid[seat]) - HIGHEST_WITHOUT_MARRIAGE)


@inner
def _keep_promises(state: Record, places: Record) -> None:
    """The highest comes first, as it narrows most."""
    done = 1 << state.mover
    for _ in range(state.seats - 1):
        seat = -1
        for other in range(state.seats):
            if not done >> other & 1 and (seat < 0 or _promise_of(state, other) > _promise_of(state, seat)):
                seat = other
        done |= 1 << seat
        if not _promise_of(state, seat):
            return
        may_have_held = places.hands[seat] | state.played[seat]
        to_spare = marriage_points(may_have_held) - _promise_of(state, seat)
        for suit in range(SUITS):
            if may_have_held & pair_of(suit) == pair_of(suit) and marriage_of(suit) > to_spare:
                _held_by(places, seat, pair_of(suit))


@inner
def _count_the_rivals_hand(state: Record, places: Record) -> None:
    rival = 1 - state.mover
    size = size_of(state.hands[rival])
    must_hold = places.hands[rival] & ~places.face_down
    if size_of(must_hold) == size:
        places.hands[rival] = must_hold
    if size_of(places.hands[rival]) == size:
        places.face_down &= ~places.hands[rival]
