"""Random numbers, by SplitMix64 (Steele, Lea and Flood, 2014). One seed gives the same on every machine."""

import numpy as np

from arena.engine.cards import lowest, size_of
from arena.engine.compiling import Record, inner

LUCK = np.dtype([("counter", np.uint64)])


def new_luck(seed: int | None, count: int = 1) -> Record:
    """An array of generators."""
    return np.random.SeedSequence(seed).generate_state(count, np.uint64).view(LUCK)


@inner
def _bits(luck: Record) -> int:
    """32 of them."""
    luck.counter += np.uint64(0x9E3779B97F4A7C15)
    mixed = luck.counter
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(mixed >> np.uint64(32))  # type: ignore[return-value]


@inner
def below(luck: Record, limit: int) -> int:
    return _bits(luck) * limit >> 32


@inner
def fraction(luck: Record) -> float:
    return _bits(luck) / 2**32


@inner
def any_card(luck: Record, mask: int) -> int:
    for _ in range(below(luck, size_of(mask))):
        mask &= mask - 1
    return lowest(mask)


@inner
def some_cards(luck: Record, mask: int, count: int) -> int:
    chosen = 0
    for _ in range(count):
        chosen |= 1 << any_card(luck, mask & ~chosen)
    return chosen
