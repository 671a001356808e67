"""How hard the bot tries. Effort is counted in samples and nodes, never in time, so that results repeat."""

from collections.abc import Iterator, Sequence

import numpy as np
import solver
from positions import Hands, likely_hands

from arena.sdk import Card, View

NODES_A_SAMPLE = 30_000  # a decision stops solving once it has spent this many for each sample asked of the bot
# The solver assumes that all the others play against this seat, but each scores for itself. So its verdict is mixed
# with that of playouts in which they do, which are cheap enough to run on several times the samples.
TRUST, PLAYOUTS = 0.4, 3
ANY_MOVE, TABLE = np.array([-1]), solver.new_table()


def worlds(view: View, samples: int, share: float = 1) -> Iterator[Hands]:
    """Deals to solve, while the budget lasts."""
    solver.reset(TABLE, NODES_A_SAMPLE * samples)
    for hands in likely_hands(view, max(1, round(samples * share))):
        yield hands
        if solver.spent(TABLE):
            return


def coarseness(hand: Sequence[Card]) -> int:
    """Points by which a solved value may be off. Only two seats have hands of more than nine."""
    return 12 if len(hand) > 9 else 3 if len(hand) > 6 else 0
