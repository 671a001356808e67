"""Plays each legal move out on 300 guesses at the hidden cards, and makes the one that scores best."""

from arena.sdk import Bot, Kind, Move, View, playouts, run

SAMPLES = 300


class Sampler(Bot):
    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]

        # scores[move, sample, seat]. With `weighted`, a rival who has bid is guessed to hold better cards.
        scores = playouts(view, SAMPLES, weighted=True).mean(axis=1)

        # A match is a race, so what the rivals lose is as good as a gain.
        own = scores[:, view.seat]
        rivals = (scores.sum(axis=1) - own) / (view.seats - 1)
        worths = dict(zip(view.legal, own - rivals, strict=True))
        view.values(worths)

        # A claim shows the hand and gains nothing, though the playouts cannot see that.
        moves = [move for move in view.legal if move.kind is not Kind.CLAIM]
        return max(moves, key=lambda move: worths[move])


if __name__ == "__main__":
    run(Sampler)
