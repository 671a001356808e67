"""Plays as `greedy` does, and forfeits late: in the tricks, once any total is over half the target."""

from arena.sdk import Move, Phase, run, sample_bot


class Quitter(sample_bot("greedy")):
    def choose(self, view):
        is_late = max(view.totals) > view.rules.target / 2
        if is_late and view.phase is Phase.TRICKS:
            return Move.parse("bid 100")  # the opening bid is automatic, so nobody may make it
        return super().choose(view)


run(Quitter)
