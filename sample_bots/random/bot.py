"""Picks uniformly among the legal moves."""

from arena.sdk import Bot, Move, View, run


class Random(Bot):
    skip_forced_moves = True
    quick_votes = True

    def choose(self, view: View) -> Move:
        return view.rng.choice(view.legal)


if __name__ == "__main__":
    run(Random)
