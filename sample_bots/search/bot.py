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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=Search.samples, help="deals solved for a card")
    flags = parser.parse_args()

    # One quick deal makes numba compile now, and not during a move.
    Search.samples = 1
    play_match([Search] * 3, Rules.of(deal_limit=1, bombs=False))

    Search.samples = max(1, flags.samples)
    run(Search)


if __name__ == "__main__":
    main()
