"""Forfeits in the second deal whenever it has the last seat."""

from arena.sdk import Bot, Move, run


class Wrong(Bot):
    def choose(self, view):
        if view.deal == 2 and view.seat == view.seats - 1:
            return Move.parse("bid 100")  # the opening bid is automatic, so nobody may make it
        return view.legal[0]


run(Wrong)
