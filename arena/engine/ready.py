"""Compiles the engine, once for each installation, and loads it. `python -m arena.engine.ready` does that ahead."""

import sys
from functools import cache

import numpy as np

from arena.engine import batch
from arena.engine.cache import COMPILING, ready_mark
from arena.engine.luck import new_luck
from arena.engine.playouts import playouts
from arena.engine.solver import solve
from arena.engine.state import states_on
from arena.game.match import Match
from arena.game.rules import Rules
from arena.game.stand_in import plain_move
from arena.system.locks import locked


@cache
def make_ready() -> None:
    """After this, no call of the engine waits for numba."""
    mark = ready_mark()
    if mark.exists():
        _call_every_entry()
        return
    mark.parent.mkdir(parents=True, exist_ok=True)
    with locked(mark.with_name("lock")):
        if not mark.exists():
            print(COMPILING, file=sys.stderr)
        _call_every_entry()
        mark.touch()


def _call_every_entry() -> None:
    deal = Match.from_key(Rules(), seats=3, key=b"").deal
    playouts(deal.view(deal.waiting[0]), samples=1, policy="sound", weighted=False, seed=0)
    while len(deal.hand(deal.waiting[0])) > 2:
        deal.apply(deal.waiting[0], plain_move(deal.view(deal.waiting[0])))
    solve(deal)

    states = states_on(deal.sheet)
    logs = np.zeros(1, batch.LOG)
    lucks = new_luck(0)
    numbers = np.zeros(1, np.int64)
    rows = np.zeros((1, 512), np.float32)
    batch.begin_matches(states, logs, lucks)
    batch.observe_all(states, False, rows, rows.astype(np.int8), numbers)
    actions = batch.choose_at_random(states, False, lucks)
    batch.step_all(states, logs, lucks, actions, rows, numbers, logs.copy(), False, False)


if __name__ == "__main__":
    make_ready()
