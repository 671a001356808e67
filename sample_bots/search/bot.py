"""Samples the hidden cards, solves each sample, and plays to the match score."""

import argparse

import auction
import contract
import tricks

from arena.sdk import Bot, Move, Phase, Rules, View, play_match, run

DECIDERS = {
    Phase.AUCTION: auction.bid,
    Phase.EXCHANGE: contract.exchange,
    Phase.FOUR_NINES: contract.four_nines,
    Phase.FINAL_RAISE: contract.final_raise,
    Phase.TRICKS: tricks.play,
    Phase.VOTE: tricks.vote,
}


class Search(Bot):
    samples = 16

    def choose(self, view: View) -> Move:
        if len(view.legal) == 1 or view.phase not in DECIDERS:
            return view.legal[0]
        return DECIDERS[view.phase](view, self.samples)


if __name__ == "__main__":
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--samples", type=int, default=Search.samples, help="deals solved for a card")
    wanted, Search.samples = max(1, flags.parse_args().samples), 1
    play_match([Search] * 3, Rules.of(deal_limit=1, bombs=False))  # so that numba compiles now, not during a move
    Search.samples = wanted
    run(Search)
