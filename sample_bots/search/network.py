"""A small network that says at a glance what each move is worth, in points beside the other moves.

The position's rows are added up and cut off at zero. One more layer follows, to which each move adds its own rows.
The tricks have a second layer of their own.
"""

import numpy as np
from features import ALL_MOVE_ROWS, ALL_POSITION_ROWS, MOST_POSITION_ROWS, describe_move, describe_position
from vectors import LANES, dot, load, plus, positive_lanes, store, times, where_positive, zeros

from arena.engine.cards import AMOUNT_OF, OBJECT, lowest
from arena.engine.compiling import Record, inner
from arena.engine.play import MOST_MOVES, apply, list_cards, list_moves
from arena.engine.state import OVER, TRICKS, VOTE

NARROW = LANES
WIDE = 2 * LANES
POINTS_FOR_ONE = 50.0  # of the network's output
_LINE_OF_CACHE = 64  # bytes
_HIGHEST_CONSIDERED = 300  # as an amount

NETWORK = np.dtype(
    [
        ("position", np.float32, (ALL_POSITION_ROWS, 2, LANES)),
        ("middle", np.float32, (2, 2, LANES, NARROW)),
        ("move", np.float32, (ALL_MOVE_ROWS, NARROW)),
        ("last", np.float32, (2, NARROW)),
    ]
)
# Room to think in. It is also a list of moves.
MIND = np.dtype(
    [
        ("wide", np.float32, (2, LANES)),
        ("narrow", np.float32, (NARROW,)),
        ("worths", np.float32, (MOST_MOVES,)),
        ("count", np.int64),
        ("moves", np.int64, (MOST_MOVES,)),
        ("row_count", np.int64),
        ("rows", np.int64, (MOST_POSITION_ROWS,)),
    ]
)


def new_networks(count: int) -> Record:
    """An array of them. Each row of weights begins a line of the processor's cache."""
    room = np.zeros(count * NETWORK.itemsize + _LINE_OF_CACHE, np.uint8)
    start = -room.ctypes.data % _LINE_OF_CACHE
    return room[start : start + count * NETWORK.itemsize].view(NETWORK)


@inner
def list_options(state: Record, mind: Record) -> None:
    """The legal moves that are worth a thought. A claim never is, since playing on gains at least as much."""
    if state.phase == TRICKS:
        list_cards(state, mind)
        return
    list_moves(state, mind)
    while mind.count > 2 and AMOUNT_OF[mind.moves[mind.count - 1]] > _HIGHEST_CONSIDERED:
        mind.count -= 1


@inner
def judge(network: Record, state: Record, mind: Record) -> int:
    """Gives each of the mind's moves its worth, and returns the place of the best."""
    describe_position(state, mind)
    part = int(state.phase == TRICKS)
    narrow = zeros()
    for half in range(2):
        wide = zeros()
        for index in range(mind.row_count):
            wide = plus(wide, load(network.position[mind.rows[index], half]))
        store(mind.wide[half], wide)
        lit = positive_lanes(wide)
        while lit:
            unit = lowest(lit)
            lit &= lit - 1
            narrow = plus(narrow, times(load(network.middle[part, half, unit]), mind.wide[half, unit]))
    store(mind.narrow, narrow)

    best = 0
    for index in range(mind.count):
        total = with_move(network, narrow, describe_move(state, mind.moves[index]))
        mind.worths[index] = POINTS_FOR_ONE * dot(where_positive(total, total), load(network.last[part]))
        if mind.worths[index] > mind.worths[best]:
            best = index
    return best


@inner
def with_move(network: Record, narrow: Record, rows: tuple[int, int, int]) -> Record:
    for row in rows:
        narrow = plus(narrow, load(network.move[row]))
    return narrow


@inner
def best_move(network: Record, state: Record, mind: Record) -> int:
    if state.phase == VOTE:
        return OBJECT
    list_options(state, mind)
    return int(mind.moves[judge(network, state, mind) if mind.count > 1 else 0])


@inner
def play_to_the_end(network: Record, state: Record, mind: Record) -> None:
    while state.phase != OVER:
        apply(state, best_move(network, state, mind))
