"""The observation of the seat that is to move, as `arena.learning.observations` has it."""

from arena.engine.cards import DECK_SIZE, SUITS, lowest
from arena.engine.compiling import Record, inner
from arena.engine.knowledge import find_places, gift_seen, own_discards, talon_seen
from arena.engine.state import OVER, is_active, is_locked, is_on_barrel
from arena.game.moves import HIGHEST_BID
from arena.game.scoring import PENALTY_AT

# Each of these writes into `row`, which starts as zeros, from the place `at` on. It returns the next place.


@inner
def _cards(row: Record, at: int, cards: int) -> int:
    while cards:
        row[at + lowest(cards)] = 1
        cards &= cards - 1
    return at + DECK_SIZE


@inner
def _one_of(row: Record, at: int, chosen: int, choices: int) -> int:
    row[at + chosen] = 1
    return at + choices


@inner
def _number(row: Record, at: int, value: float) -> int:
    row[at] = min(max(value, -1.0), 1.0)
    return at + 1


@inner
def _shared(row: Record, state: Record) -> int:
    gifts = 0
    for seat in range(state.seats):
        gifts |= gift_seen(state, seat)
    led = 1 << state.led if state.table else 0
    at = _cards(row, 0, state.hands[state.mover])
    at = _cards(row, at, talon_seen(state))
    at = _cards(row, at, state.hands[state.declarer] if state.is_shown else 0)
    at = _cards(row, at, gifts)
    at = _cards(row, at, led)
    at = _cards(row, at, state.table & ~led)
    at = _one_of(row, at, state.phase, OVER + 1)
    at = _one_of(row, at, state.trump + 1, SUITS + 1)
    at = _number(row, at, state.contract / HIGHEST_BID)
    return _number(row, at, state.deal / state.deal_limit)


@inner
def _of_a_seat(row: Record, at: int, state: Record, seat: int, may_hold: int) -> int:
    highest_amount = max(state.highest_bid[seat], state.raised_to if seat == state.declarer else 0)
    at = _cards(row, at, state.played[seat])
    at = _cards(row, at, may_hold)
    at = _number(row, at, 1.0 * (seat == state.dealer))
    at = _number(row, at, 1.0 * (seat == state.declarer))
    at = _number(row, at, 1.0 * is_active(state, seat))
    at = _number(row, at, 1.0 * (state.bombs_used[seat] > 0))
    at = _number(row, at, 1.0 * (state.passed >> seat & 1))
    at = _number(row, at, highest_amount / HIGHEST_BID)
    at = _number(row, at, state.points[seat] / HIGHEST_BID)
    return _number(row, at, state.totals[seat] / state.target)


@inner
def _house_values(row: Record, at: int, state: Record, seat: int) -> int:
    at = _number(row, at, 1.0 * is_locked(state, seat))
    at = _number(row, at, 1.0 * is_on_barrel(state, seat))
    at = _number(row, at, state.bolts_held[seat] / (PENALTY_AT - 1))
    at = _number(row, at, state.tries[seat] / (PENALTY_AT - 1))
    return _number(row, at, state.bombs_used[seat] % PENALTY_AT / (PENALTY_AT - 1))


@inner
def write_observation(row: Record, state: Record, places: Record) -> None:
    """`places` is room to work in. The row's length tells whether it is one for house rules."""
    find_places(state, places)
    at = _shared(row, state)
    aside = places.face_down
    for step in range(state.seats):
        seat = (state.mover + step) % state.seats
        at = _of_a_seat(row, at, state, seat, places.hands[seat])
        aside &= ~places.hands[seat]
    if at < len(row):
        at = _cards(row, at, aside | own_discards(state) if state.discards else 0)
        for step in range(state.seats):
            at = _house_values(row, at, state, (state.mover + step) % state.seats)
