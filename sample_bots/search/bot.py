"""Guesses the hidden cards from its rivals' moves, and has a network play each move out on the guesses."""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
from network import new_networks
from thinking import worths_of

from arena.engine.compiling import Record
from arena.sdk import Bot, Move, Rules, View, play_match, run


@cache
def trained_network() -> Record:
    networks = new_networks(1)
    networks.view(np.float32)[:] = np.load(Path(__file__).with_name("weights.npz"))["weights"]
    return networks


class Search(Bot):
    samples = 16  # its effort, in proportion

    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        worths = worths_of(trained_network(), view, effort=self.samples)
        if view.wants_values:
            view.values(worths_of(trained_network(), view, effort=self.samples, of_poor_moves_too=True))
        return max(worths, key=worths.__getitem__)


def warm_up() -> None:
    """A quick deal makes numba compile or load its code now, and not during a move."""

    class Hasty(Search):
        samples = 1

    play_match([Hasty] * 3, Rules.of(deal_limit=1, bombs=False, four_nines=False), seed=0)


warm_up()  # on import, since numba loads compiled code by the names of this folder's modules


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=Search.samples, help="its effort, in proportion; 0 is a glance")
    parser.add_argument("--compile", action="store_true", help="fill numba's cache, and do not play")
    flags = parser.parse_args()

    if flags.compile:
        return

    Search.samples = max(0, flags.samples)
    run(Search)


if __name__ == "__main__":
    main()
