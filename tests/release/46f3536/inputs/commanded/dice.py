import sys

from arena.sdk import Bot, run


class Dice(Bot):
    def choose(self, view):
        return view.rng.choice(view.legal[: int(sys.argv[1])])


run(Dice)
