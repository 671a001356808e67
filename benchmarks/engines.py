"""Random play in one process: Arena beside two other trick-taking engines. Each prints what it does in a second.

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


def skat_with_observations() -> Callable[[], int]:
    """What a learner needs at each step: the tensor, and the legal actions."""
    game = importlib.import_module("pyspiel").load_game("skat")

    def play() -> int:
        state = game.new_initial_state()
        steps = 0
        while not state.is_terminal():
            if not state.is_chance_node():
                steps += 1
                state.observation_tensor()
            state.apply_action(random.choice(state.legal_actions()))
        return steps

    return play


def batch(threads: int = 1) -> Callable[[], int]:
    from arena.sdk import batch_env

    matches = 4096
    env = batch_env(matches, seed=0, reward="deal", threads=threads)
    env.reset()

    def step() -> int:
        env.step(env.random_actions())
        return matches

    return step


def _views() -> list[Any]:
    """Every position with a choice in some deals between samples."""
    from arena.sdk import Rules, play_match, sample_bot

    record = play_match([sample_bot("counter")] * 4, Rules.of(deal_limit=8), seed=0)
    return [view for view, _move in record.decisions() if len(view.legal) > 1]


def compiled_playouts() -> Callable[[], int]:
    from arena.sdk import playouts

    views = _views()
    samples = 1000
    playouts(views[0], 1)  # it loads the engine
    return lambda: sum(len(playouts(view, samples, policy="random")) * samples for view in views)


def plain_playouts() -> Callable[[], int]:
    """The same work: one guess, and every legal move played out on it."""
    from arena.sdk import sample_deal

    views = _views()

    def play_out(view: Any) -> int:
        guess = sample_deal(view, view.rng)
        for move in view.legal:
            deal = guess.copy()
            deal.apply(view.seat, move)
            while deal.waiting:
                deal.apply(deal.waiting[0], random.choice(deal.legal(deal.waiting[0])))
        return len(view.legal)

    return lambda: sum(map(play_out, views))


if __name__ == "__main__":
    engines: dict[str, Callable[[], Callable[[], int]]] = {
        "arena": arena,
        "schnapsen": schnapsen,
        "skat": skat,
        "skat with observations": skat_with_observations,
        "batch": batch,
        "batch on two threads": lambda: batch(threads=2),
        "compiled playouts": compiled_playouts,
        "plain playouts": plain_playouts,
    }
    play = engines[sys.argv[1]]()
    made = 0
    began = time.perf_counter()
    while (seconds := time.perf_counter() - began) < SECONDS:
        made += play()
    print(made / seconds)
