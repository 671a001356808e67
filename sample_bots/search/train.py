"""Remakes weights.npz, by playing against itself, its own past and the engine's sound policy. It uses two cores."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from lessons import SOUND_POLICY, adjust, learn, share_won
from network import NARROW, NETWORK, WIDE, new_networks

from arena.engine.compiling import Record
from arena.engine.luck import new_luck
from arena.engine.state import states_on
from arena.game.sheet import Sheet
from arena.sdk import Rules

STEPS = 108_000
_DEALS_IN_A_STEP = 32  # on each core
_PAST = 6  # networks
_SNAPSHOTS = 40
_FIRST_RATE = 2e-3
_LAST_RATE = 3e-5
_WARM_UP = 300  # steps
# By rules and seats, the number of matches that go on side by side.
_MIX = {
    ("online", 4): 900,
    ("online", 3): 600,
    ("online", 2): 100,
    **{(preset, seats): 60 for preset in ("classic", "polish", "russian") for seats in (3, 4)},
    **{(preset, 2): 30 for preset in ("classic", "polish", "russian")},
}


def matches_of(preset: str, seats: int, count: int) -> Record:
    matches = states_on(Sheet.first(Rules.of(preset, deal_limit=80), seats), count)
    matches["is_over"] = 1
    return matches


def untrained(rng: np.random.Generator) -> Record:
    networks = new_networks(1 + _PAST)
    spreads = {"position": 0.05, "middle": (2 / WIDE) ** 0.5, "move": 0.05, "last": NARROW**-0.5}
    for name, spread in spreads.items():
        networks[name] = rng.normal(0, spread, NETWORK[name].shape)
    return networks


def coarse(weights: Record) -> Record:
    """Rounded to nine significant bits, which keeps the file well under 2 MB."""
    bits = weights.astype(np.float16).view(np.uint16)
    return ((bits + 2) >> 2 << 2).view(np.float16)


def train(steps: int, seed: int, out: Path) -> None:
    rng = np.random.default_rng(seed)
    networks = untrained(rng)
    weights = networks[:1].view(np.float32)
    gradients = new_networks(2)
    means, squares = np.zeros_like(weights), np.ones_like(weights)
    matches = rng.permutation(np.concatenate([matches_of(*kind, count) for kind, count in _MIX.items()]))
    batches = np.array_split(matches, len(matches) // _DEALS_IN_A_STEP)
    lucks = new_luck(seed, 32)[::16]  # apart, so that the cores share no line of cache
    began = time.monotonic()

    def learn_on(core: int) -> None:
        learn(networks, gradients[core : core + 1], batches[(2 * step + core) % len(batches)], lucks[core : core + 1])

    def adjust_on(core: int) -> None:
        arrays = (weights, *gradients.view(np.float32).reshape(2, -1), means, squares)
        half = slice(core * len(weights) // 2, (core + 1) * len(weights) // 2)
        adjust(*(array[half] for array in arrays), rate)

    with ThreadPoolExecutor(2) as cores:
        for step in range(steps):
            list(cores.map(learn_on, range(2)))
            rate = min(step / _WARM_UP, 1) * (_LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - step / steps) ** 2)
            list(cores.map(adjust_on, range(2)))
            snapshot, steps_since = divmod(step + 1, max(steps // _SNAPSHOTS, 1))
            if not steps_since:
                won = share_won(networks, SOUND_POLICY, matches_of("online", 4, 500), new_luck(0))
                print(f"{step + 1:,} steps, {time.monotonic() - began:.0f} s: wins {won:.0%} against the sound policy")
                networks[1 + snapshot % _PAST if snapshot > 1 else slice(1, None)] = networks[0]
    np.savez_compressed(out, weights=coarse(weights))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("weights.npz"))
    flags = parser.parse_args()
    train(flags.steps, flags.seed, flags.out)
