"""Random play in one process: Arena beside two other trick-taking engines. Each prints its decisions a second.

The other two are needed only here, and `make bench` gives them their own environment.
"""

import importlib
import random
import sys
import time
from collections.abc import Callable
from typing import Any

SECONDS = 2.0


def arena() -> Callable[[], int]:
    """As a bot author would self-play: a view for every decision, every move checked, and a record at the end."""
    from arena.sdk import Bot, Move, View, play_match

    class Random(Bot):
        def choose(self, view: View) -> Move:
            return random.choice(view.legal)

    return lambda: sum(len(deal.turns) - 1 for deal in play_match([Random] * 4, seed=random.getrandbits(64)).deals)


def schnapsen() -> Callable[[], int]:
    game = importlib.import_module("schnapsen.game")
    engine = game.SchnapsenGamePlayEngine()
    rng = random.Random()

    class Random(game.Bot):  # type: ignore[name-defined, misc]
        decisions = 0

        def get_move(self, perspective: Any, leader_move: object) -> object:
            self.decisions += 1
            return random.choice(perspective.valid_moves())

    def play() -> int:
        one, other = Random(), Random()
        engine.play_game(one, other, rng)
        return one.decisions + other.decisions

    return play


def skat() -> Callable[[], int]:
    game = importlib.import_module("pyspiel").load_game("skat")

    def play() -> int:
        state = game.new_initial_state()
        decisions = 0
        while not state.is_terminal():
            if not state.is_chance_node():
                decisions += 1
            state.apply_action(random.choice(state.legal_actions()))
        return decisions

    return play


if __name__ == "__main__":
    engines = {"arena": arena, "schnapsen": schnapsen, "skat": skat}
    play = engines[sys.argv[1]]()
    made = 0
    began = time.perf_counter()
    while (seconds := time.perf_counter() - began) < SECONDS:
        made += play()
    print(made / seconds)
