"""Learns its rivals' habits, guesses the hidden cards, tries each move on the guesses, and plays to the score."""

import argparse
import shutil
from pathlib import Path

import auction
import contract
import solver
import three_players
import tricks
from habits import Habits

from arena.sdk import Bot, DealResult, Move, Phase, Rules, View, play_match, run

DECIDERS = {
    Phase.AUCTION: auction.bid,
    Phase.EXCHANGE: contract.exchange,
    Phase.FOUR_NINES: contract.four_nines,
    Phase.FINAL_RAISE: contract.final_raise,
    Phase.TRICKS: tricks.play,
    Phase.VOTE: tricks.vote,
}
WITH_THREE_PLAYERS = {
    Phase.AUCTION: three_players.bid,
    Phase.EXCHANGE: three_players.exchange,
    Phase.TRICKS: three_players.play,
}


class Search(Bot):
    samples = 16

    def __init__(self) -> None:
        self._habits = Habits()

    def choose(self, view: View) -> Move:
        if len(view.legal) == 1 or view.phase not in DECIDERS:
            return view.legal[0]
        if len(view.active) == 3 and view.phase in WITH_THREE_PLAYERS:
            return WITH_THREE_PLAYERS[view.phase](view, self.samples, self._habits.chances(view))
        return DECIDERS[view.phase](view, self.samples)

    def deal_ended(self, result: DealResult) -> None:
        self._habits.learn(result.view)


def reuse_compiled_code() -> None:
    """numba reads only a cache that it may write to, and in the sandbox this folder is read-only."""
    built = Path(__file__).with_name("__pycache__")
    writable = Path(solver.solve.stats.cache_path)
    if writable.resolve() != built.resolve():
        for file in built.glob("*.nb[ic]"):
            shutil.copy(file, writable)


def warm_up() -> None:
    """A quick deal of each layout makes numba compile now, and not during a move."""

    class Hasty(Search):
        samples = 1

    reuse_compiled_code()
    play_match([Hasty] * 3, Rules.of(deal_limit=1, bombs=False))
    play_match([Hasty] * 2, Rules.of(deal_limit=1, bombs=False))
    play_match([Hasty] * 2, Rules.of(deal_limit=1, bombs=False, two_talons=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=Search.samples, help="its effort, in proportion")
    parser.add_argument("--compile", action="store_true", help="fill numba's cache, and do not play")
    flags = parser.parse_args()

    warm_up()
    if flags.compile:
        return

    Search.samples = max(1, flags.samples)
    run(Search)


if __name__ == "__main__":
    main()
