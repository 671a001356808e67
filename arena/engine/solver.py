"""The most points that a seat can make sure of when all cards are open, and all the others play against it.

It asks again and again whether the seat can reach some number of points, and halves the range each time.
"""

import numpy as np

from arena.engine.cards import DECK_SIZE, marriage_points, points_of
from arena.engine.compiling import Record, entry, inner
from arena.engine.play import MOVE_LIST, apply, list_cards, play_card
from arena.engine.state import OVER, begin_deal, states_on
from arena.game.cards import mask_of
from arena.game.deal import Deal
from arena.game.moves import Move
from arena.game.view import Phase

_TABLE_BITS = 18
# What is known of the points still to come, from a position between two tricks.
_BOUNDS = np.dtype([("key", np.int32), ("least", np.int16), ("most", np.int16)])
_UNDECIDED, _FALLS_SHORT, _REACHES = -1, 0, 1


def solve(deal: Deal) -> dict[Move, int]:
    if deal.phase is not Phase.TRICKS:
        raise ValueError(f"only a deal in the tricks can be solved, and this one is in {deal.phase.name}")
    cards = [move for move in deal.legal(deal.waiting[0]) if move.card]
    states = states_on(deal.sheet, DECK_SIZE + 2)
    states["hands"][0, : len(deal.dealt)] = [mask_of(hand) for hand in deal.dealt]
    states["talon"][0] = mask_of(deal.talon)
    history = np.array([turn.move.number for turn in deal.turns[1:]], np.int64)
    moves = np.array([move.number for move in cards])
    values = _solve_each(states, history, moves, np.zeros(len(states), MOVE_LIST), np.zeros(1 << _TABLE_BITS, _BOUNDS))
    return dict(zip(cards, values.tolist(), strict=True))


@entry
def _solve_each(states: Record, history: Record, moves: Record, lists: Record, table: Record) -> Record:
    begin_deal(states[0])
    for move in history:
        apply(states[0], move)
    seat = states[0].mover
    values = np.zeros(len(moves), np.int64)
    for index in range(len(moves)):
        states[1] = states[0]
        play_card(states[1], moves[index])
        least = states[1].points[seat]
        most = least + _most_to_come(states[1], seat)
        while least < most:
            aim = (least + most + 1) // 2
            if _can_reach(states, lists, table, seat, aim):
                least = aim
            else:
                most = aim - 1
        values[index] = least
    return values


@inner
def _still_held(state: Record) -> int:
    return int(state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3])


@inner
def _most_to_come(state: Record, seat: int) -> int:
    if state.phase == OVER:
        return 0
    cards = _still_held(state) | state.table | state.aside | state.discarded
    return points_of(cards) + marriage_points(state.hands[seat])


@inner
def _bounds_of(state: Record, table: Record, seat: int) -> Record:
    """No card changes hands, so the cards that are left, the leader and the trumps tell the position."""
    key = (_still_held(state) << 2 | state.mover) << 3 | state.trump + 1
    bounds = table[(key * 0x9E3779B1 & 0xFFFFFFFF) >> 32 - _TABLE_BITS]
    if bounds.key != key:
        bounds.key = key
        bounds.least = 0
        bounds.most = _most_to_come(state, seat)
    return bounds


@inner
def _verdict_at_a_glance(state: Record, table: Record, seat: int, aim: int) -> int:
    needed = aim - state.points[seat]
    if needed <= 0:
        return _REACHES
    if state.phase == OVER:
        return _FALLS_SHORT
    if state.table:
        return _UNDECIDED
    bounds = _bounds_of(state, table, seat)
    return _REACHES if needed <= bounds.least else _FALLS_SHORT if needed > bounds.most else _UNDECIDED


@inner
def _note_verdict(state: Record, table: Record, seat: int, aim: int, verdict: int) -> None:
    if not state.table:
        bounds = _bounds_of(state, table, seat)
        needed = aim - state.points[seat]
        if verdict == _REACHES:
            bounds.least = max(bounds.least, needed)
        else:
            bounds.most = min(bounds.most, needed - 1)


@inner
def _can_reach(states: Record, lists: Record, table: Record, seat: int, aim: int) -> bool:
    """From `states[1]`. The later states are its stack, since numba cannot keep a recursive function's code."""
    depth = 1
    verdict = _verdict_at_a_glance(states[1], table, seat, aim)
    while True:
        if verdict == _UNDECIDED:
            list_cards(states[depth], lists[depth])
        else:
            depth -= 1
            if depth == 0:
                return verdict == _REACHES
            suits_the_mover = (verdict == _REACHES) == (states[depth].mover == seat)
            if suits_the_mover or not lists[depth].count:
                _note_verdict(states[depth], table, seat, aim, verdict)
                continue
        untried = lists[depth]
        untried.count -= 1  # the last come first: marriages, and high cards
        states[depth + 1] = states[depth]
        depth += 1
        play_card(states[depth], untried.moves[untried.count])
        verdict = _verdict_at_a_glance(states[depth], table, seat, aim)
