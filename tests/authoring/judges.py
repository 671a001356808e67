"""Reviewing bots whose values are known, so that a review's figures can be worked out by hand."""

# It holds any bid to cost 10 points, and has no opinion elsewhere.
AGAINST_BIDS = """
from arena.sdk import Bot, Phase, run

class Judge(Bot):
    def choose(self, view):
        if view.phase is Phase.AUCTION:
            view.values({move: -10 if move.amount else 0 for move in view.legal})
        return view.legal[0]

run(Judge)
"""
# Its values are all noise, or no numbers at all.
NOISY = """
from arena.sdk import Bot, run

class Judge(Bot):
    def choose(self, view):
        view.values({move: view.rng.gauss(0, 3) for move in view.legal} | {view.legal[-1]: float("nan")})
        return view.legal[0]

run(Judge)
"""
