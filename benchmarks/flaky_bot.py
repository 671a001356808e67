"""Fails at random, about once in 2,000 decisions, in one of three ways."""

import random
import time

from arena.sdk import Bot, Move, View, run


class Flaky(Bot):
    def choose(self, view: View) -> Move:
        if random.random() < 1 / 2000:  # not from view.rng: it must not recur when the decision is asked again
            way = random.choice(["crash", "hang", "illegal"])
            if way == "crash":
                raise RuntimeError("a random crash")
            if way == "hang":
                time.sleep(1000)
            return Move.parse("give ?? 0")
        return view.legal[0]


if __name__ == "__main__":
    run(Flaky)
