"""What the network is told of a position and of a move: only what the seat that is to move may know.

A feature has a few possible values, and each value has a row of weights. Rivals are named from that seat: 1 is on its
left, 2 on its right, and 3 sits out.
"""

from collections import namedtuple
from itertools import accumulate

import numpy as np

from arena.engine.cards import (
    ACES,
    ALL_CARDS,
    AMOUNT_OF,
    CARD_OF,
    DECK_SIZE,
    MARRY,
    PASS,
    SUIT_SIZE,
    SUITS,
    WHOLE_SUIT,
    beaters,
    lowest,
    marriage_points,
    points_of,
    rank_of,
    ranks_in,
    size_of,
    suit_of,
)
from arena.engine.compiling import Record, inner
from arena.engine.knowledge import all_played, gift_seen, own_discards, talon_seen
from arena.engine.state import AUCTION, EXCHANGE, TRICKS, is_locked, is_on_barrel, left_of

MOST_POSITION_ROWS = 40
MOVE_ROWS = 3
_HOLDINGS = WHOLE_SUIT + 1  # each card of a suit is mine or not
_PATTERNS = 3**SUIT_SIZE  # each card of a suit is gone, mine or another's
_TERNARY = np.array([sum(3**rank for rank in range(SUIT_SIZE) if ranks >> rank & 1) for ranks in range(_HOLDINGS)])
_AMOUNTS = 31  # in tens, from 100
_STAGES = 3  # the auction, the exchange, and what comes between that and the tricks
_DISTANCES = np.array([30, 60, 100, 120, 140, 160, 200, 250, 320, 420, 560, 750, 1000])  # to the target
_LEADS = np.array([-450, -280, -160, -70, 0, 70, 160, 280, 450])

# How many values each feature has.
_POSITION_SIZES = {
    "rules": 2 * 3 * 2 * 2 * 2 * 2 * 3,
    # Before the tricks.
    "holding": _STAGES * SUITS * _HOLDINGS,
    "strength": _STAGES * 5 * 15,
    "bid": _STAGES * 3 * _AMOUNTS,
    "bidder": _STAGES * 3 * 2 * (_AMOUNTS + 1),
    "turn": 3 * _STAGES,
    "parted_with": DECK_SIZE,
    "distance": 4 * (len(_DISTANCES) + 1),
    "lead": 4 * (len(_LEADS) + 1),
    "status": 4 * 3 * 5 * 3,
    # In the tricks.
    "pattern": SUITS * _PATTERNS,
    "suit": SUITS * 2 * 2 * 3 * 3,
    "known": 3 * DECK_SIZE,
    "trick": 3 * 3 * 3 * 2,
    "head": 2 * 2 * DECK_SIZE,
    "on_table": 2 * 23,
    "needed": 2 * 42,
    "to_spare": 2 * 51,
    "contract": 2 * _AMOUNTS,
    "cards_left": 3 * 13,
    "rival": 2 * 2 * 8,
    "rounding": 10,
    "stakes": 3 * 5 * 2 * 2,
    "duties": 2 * 2 * 2,
}
_MOVE_SIZES = {
    "nothing": 1,
    "other": 7,
    "amount": 2 * 61,
    "jump": 2 * 21,
    "beyond_strength": 2 * 41,
    "gift": 2 * DECK_SIZE,
    "gift_from": _HOLDINGS * SUIT_SIZE,
    "gift_beside": SUIT_SIZE * 15,
    "card": 2 * PASS,
    "card_from": 2 * SUIT_SIZE * _PATTERNS // 3,
    "card_does": 3 * 3 * 2 * 3 * SUIT_SIZE,
}


def _first_rows(name: str, sizes: dict[str, int]) -> Record:
    return namedtuple(name, sizes)(*accumulate([0, *sizes.values()][:-1]))  # type: ignore[misc]


_AT = _first_rows("PositionRows", _POSITION_SIZES)
_MOVE_AT = _first_rows("MoveRows", _MOVE_SIZES)
ALL_POSITION_ROWS = sum(_POSITION_SIZES.values())
ALL_MOVE_ROWS = sum(_MOVE_SIZES.values())


@inner
def _add(mind: Record, row: int) -> None:
    if mind.row_count < MOST_POSITION_ROWS:
        mind.rows[mind.row_count] = row
        mind.row_count += 1


@inner
def _within(value: int, least: int, most: int) -> int:
    """Counted from 0."""
    return min(max(value, least), most) - least


@inner
def _tens(amount: int) -> int:
    return _within(amount // 10, 10, 9 + _AMOUNTS)


@inner
def _bucket(value: int, edges: Record) -> int:
    bucket = 0
    for edge in edges:
        bucket += value > edge
    return bucket


@inner
def _relation(state: Record, seat: int) -> int:
    """Of a seat that holds cards."""
    return 0 if seat == state.mover else 1 if seat == left_of(state, state.mover) else 2


@inner
def _hidden(state: Record) -> int:
    return int(ALL_CARDS & ~all_played(state) & ~state.hands[state.mover] & ~own_discards(state))


@inner
def _pattern(hand: int, hidden: int, suit: int) -> int:
    return int(_TERNARY[ranks_in(hand, suit)] + 2 * _TERNARY[ranks_in(hidden, suit)])


@inner
def describe_position(state: Record, mind: Record) -> None:
    mind.row_count = 0
    layout = 2 if state.discards else 1 if state.players == 2 else 0
    rules = ((state.phase == TRICKS) * 3 + layout) * 2 + state.must_beat
    if state.phase != TRICKS:
        rules = ((rules * 2 + state.first_lead_marriage) * 2 + state.final_raise) * 2 + (state.seats == 4)
        _add(mind, _AT.rules + rules * 3 + state.bombs * (1 + state.rospisat))
        _describe_hand(state, mind)
        _describe_seats(state, mind)
    else:
        _add(mind, _AT.rules + rules * 24)
        _describe_suits(state, mind)
        _describe_trick(state, mind)
        _describe_stakes(state, mind)
        _describe_known_cards(state, mind)


@inner
def _stage(state: Record) -> int:
    return 0 if state.phase == AUCTION else 1 if state.phase == EXCHANGE else 2


@inner
def _describe_hand(state: Record, mind: Record) -> None:
    hand = state.hands[state.mover]
    stage = _stage(state)
    for suit in range(SUITS):
        _add(mind, _AT.holding + (stage * SUITS + suit) * _HOLDINGS + ranks_in(hand, suit))
    _add(mind, _AT.strength + (stage * 5 + size_of(hand & ACES)) * 15 + marriage_points(hand) // 20)
    _add(mind, _AT.bid + (stage * 3 + _relation(state, state.declarer)) * _AMOUNTS + _tens(state.contract))
    turn = _relation(state, left_of(state, state.dealer)) if state.phase == AUCTION else state.exchanged
    _add(mind, _AT.turn + stage * 3 + turn)
    parted_with = own_discards(state) | gift_seen(state, left_of(state, state.mover))
    if parted_with:
        _add(mind, _AT.parted_with + lowest(parted_with))


@inner
def _describe_seats(state: Record, mind: Record) -> None:
    seat = state.mover
    for relation in range(state.seats):
        if relation == state.players:
            seat = state.dealer
        else:
            bid = 1 + _tens(state.highest_bid[seat]) if state.highest_bid[seat] else 0
            bidder = (_stage(state) * 3 + relation) * 2 + (state.passed >> seat & 1)
            _add(mind, _AT.bidder + bidder * (_AMOUNTS + 1) + bid)
        total = state.totals[seat]
        _add(mind, _AT.distance + relation * (len(_DISTANCES) + 1) + _bucket(state.target - total, _DISTANCES))
        if relation:
            _add(mind, _AT.lead + relation * (len(_LEADS) + 1) + _bucket(state.totals[state.mover] - total, _LEADS))
        bombs = state.bombs_used[seat] % 3 if state.rospisat else min(state.bombs_used[seat], 1)
        stuck = 2 + state.tries[seat] if is_on_barrel(state, seat) else int(is_locked(state, seat))
        _add(mind, _AT.status + ((relation * 3 + bombs) * 5 + stuck) * 3 + state.bolts_held[seat])
        seat = left_of(state, seat)


@inner
def _lack(hidden: int, lacks: int, suit: int) -> int:
    """A rival may hold any of the suit's hidden cards, only some, or none."""
    ranks = ranks_in(hidden, suit)
    may_hold = ranks & ~ranks_in(lacks, suit)
    return 0 if may_hold == ranks else 1 if may_hold else 2


@inner
def _describe_suits(state: Record, mind: Record) -> None:
    hidden = _hidden(state)
    left = left_of(state, state.mover)
    right = left_of(state, left) if state.players == 3 else left
    for suit in range(SUITS):
        _add(mind, _AT.pattern + suit * _PATTERNS + _pattern(state.hands[state.mover], hidden, suit))
        is_led = state.table != 0 and suit_of(state.led) == suit
        role = (suit * 2 + (suit == state.trump)) * 2 + is_led
        lacks = _lack(hidden, state.lacks[left], suit) * 3 + _lack(hidden, state.lacks[right], suit)
        _add(mind, _AT.suit + role * 9 + lacks)


@inner
def _describe_trick(state: Record, mind: Record) -> None:
    declarer = _relation(state, state.declarer)
    place = size_of(state.table)
    head = _relation(state, state.head_seat) if place else 0
    is_last = place == state.players - 1
    _add(mind, _AT.trick + ((declarer * 3 + place) * 3 + head) * 2 + (state.trump >= 0))
    _add(mind, _AT.cards_left + declarer * 13 + size_of(state.hands[state.mover]))
    if place:
        _add(mind, _AT.head + (is_last * 2 + (suit_of(state.head) == state.trump)) * DECK_SIZE + state.head)
        _add(mind, _AT.on_table + is_last * 23 + points_of(state.table))


@inner
def _describe_stakes(state: Record, mind: Record) -> None:
    me, declarer = state.mover, state.declarer
    declares = me == declarer
    needed = state.contract - state.points[declarer]
    to_come = points_of(ALL_CARDS & ~all_played(state) | state.table)
    _add(mind, _AT.needed + declares * 42 + _within((needed + 3) // 4, 0, 41))
    _add(mind, _AT.to_spare + declares * 51 + _within((to_come - needed) // 4, -25, 25))
    _add(mind, _AT.contract + declares * _AMOUNTS + _tens(state.contract))
    _add(mind, _AT.rounding + (0 if declares else state.points[me] % state.round_to))
    left = left_of(state, me)
    for side in range(state.players - 1):
        rival = left_of(state, left) if side else left
        bid = 1 + min(_tens(state.highest_bid[rival]), 6) if state.highest_bid[rival] else 0
        _add(mind, _AT.rival + (side * 2 + (rival == declarer)) * 8 + bid)
    lead = _within((state.totals[me] - state.totals[declarer] + 100) // 200, -2, 2)
    would_win = state.totals[declarer] + state.contract >= state.target
    is_stuck = is_locked(state, me) or is_on_barrel(state, me)
    _add(mind, _AT.stakes + ((_relation(state, declarer) * 5 + lead) * 2 + would_win) * 2 + is_stuck)
    may_marry = state.have_tricks != 0 or state.first_lead_marriage != 0
    fears_a_bolt = state.bolts != 0 and not state.have_tricks >> me & 1
    if not may_marry or fears_a_bolt:
        _add(mind, _AT.duties + (declares * 2 + may_marry) * 2 + fears_a_bolt)


@inner
def _describe_known_cards(state: Record, mind: Record) -> None:
    """Gifts, the other halves of marriages, and a shown talon."""
    hidden = _hidden(state)
    seat = state.mover
    for side in range(3):
        seat = left_of(state, seat)
        if side < 2:
            known = gift_seen(state, seat) | state.declared & ~state.lacks[seat] if seat != state.mover else 0
        else:
            known = talon_seen(state) if state.mover != state.declarer else 0
        known &= hidden if side < state.players - 1 or side == 2 else 0
        while known:
            _add(mind, _AT.known + side * DECK_SIZE + lowest(known))
            known &= known - 1


@inner
def describe_move(state: Record, move: int) -> tuple[int, int, int]:
    hand = state.hands[state.mover]
    card, amount = CARD_OF[move], AMOUNT_OF[move]
    if move < PASS:
        return _describe_card(state, move)
    if card >= 0:
        return (
            _MOVE_AT.gift + state.exchanged * DECK_SIZE + card,
            _MOVE_AT.gift_from + ranks_in(hand, suit_of(card)) * SUIT_SIZE + rank_of(card),
            _MOVE_AT.gift_beside + rank_of(card) * 15 + marriage_points(hand & ~(1 << card)) // 20,
        )
    if amount:
        is_final = state.phase != AUCTION
        strength = marriage_points(hand) + 20 * size_of(hand & ACES)
        return (
            _MOVE_AT.amount + is_final * 61 + (amount - 100) // 5,
            _MOVE_AT.jump + is_final * 21 + _within((amount - state.contract) // 5, 0, 20),
            _MOVE_AT.beyond_strength + is_final * 41 + _within((amount - strength) // 5, -12, 28),
        )
    return _MOVE_AT.other + move - PASS, _MOVE_AT.nothing, _MOVE_AT.nothing


@inner
def _describe_card(state: Record, move: int) -> tuple[int, int, int]:
    card = CARD_OF[move]
    suit, rank = suit_of(card), rank_of(card)
    place = size_of(state.table)
    is_trump = suit == state.trump or move >= MARRY
    pattern = _pattern(state.hands[state.mover], _hidden(state), suit)
    digit = _TERNARY[1 << rank]
    others = pattern // (3 * digit) * digit + pattern % digit  # the pattern without this card, which is always mine
    takes = place == 0 or beaters(state.head, state.trump) >> card & 1 != 0
    side = 0 if state.mover == state.declarer else 1 if place and state.head_seat == state.declarer else 2
    kind = 0 if place and suit == suit_of(state.led) else 1 if is_trump else 2
    return (
        _MOVE_AT.card + (place > 0) * PASS + move,
        _MOVE_AT.card_from + (is_trump * SUIT_SIZE + rank) * (_PATTERNS // 3) + others,
        _MOVE_AT.card_does + (((place * 3 + side) * 2 + takes) * 3 + kind) * SUIT_SIZE + rank,
    )
