"""How hard the bot tries. Effort is counted in samples and nodes, never in time, so that results repeat."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import solver
from positions import Hands, likely_hands

from arena.sdk import Card, View

T = TypeVar("T")

NODES_A_SAMPLE = 30_000  # a decision stops solving once it has spent this many for each sample asked of the bot
# The solver assumes that all the others play against this seat, but each scores for itself. So its verdict is mixed
# with that of playouts in which they do, which are cheap enough to run on several times the samples.
SOLVER_WEIGHT = 0.4
PLAYOUTS_A_SAMPLE = 3
FREE_CHOICE = np.array([solver.ANY_MOVE])  # as the first moves to solve
TABLE = solver.new_table()


def samples_to_solve(view: View, samples: int, share: float = 1) -> Iterator[Hands]:
    """This share of the samples, while the budget lasts."""
    return within_budget(likely_hands(view, max(1, round(samples * share))), samples)


def within_budget(to_solve: Iterable[T], samples: int) -> Iterator[T]:
    solver.reset(TABLE, NODES_A_SAMPLE * samples)
    for each in to_solve:
        yield each
        if solver.spent(TABLE):
            return


def grain_for(hand: Sequence[Card]) -> int:
    """Points by which a solved value may be off."""
    if len(hand) > 9:  # which happens only with two seats
        return 12
    if len(hand) > 6:
        return 3
    return 0
