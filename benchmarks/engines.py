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
    game, decisions = importlib.import_module("schnapsen.game"), [0]

    def get_move(_self: object, perspective: Any, leader_move: object) -> object:
        decisions[0] += 1
        return random.choice(perspective.valid_moves())

    bot, engine, rng = (
        type("Random", (game.Bot,), {"get_move": get_move}),
        game.SchnapsenGamePlayEngine(),
        random.Random(),
    )

    def play() -> int:
        decisions[0] = 0
        engine.play_game(bot(), bot(), rng)
        return decisions[0]

    return play


def skat() -> Callable[[], int]:
    game = importlib.import_module("pyspiel").load_game("skat")

    def play() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            state.apply_action(random.choice(state.legal_actions()))
        return decisions

    return play


if __name__ == "__main__":
    play, made = {"arena": arena, "schnapsen": schnapsen, "skat": skat}[sys.argv[1]](), 0
    began = time.perf_counter()
    while (seconds := time.perf_counter() - began) < SECONDS:
        made += play()
    print(made / seconds)
