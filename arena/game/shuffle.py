"""Cards and bots' seeds from a keyed hash. Stored tournaments depend on every byte of this."""

import hmac
from collections.abc import Callable
from functools import partial

from arena.game.cards import DECK, Card
from arena.game.layout import Dealt, Layout
from arena.game.match_id import MatchId

# Gives a deal's cards from its number, which advances only with the dealer, and its count of redeals.
Dealing = Callable[[int, int], Dealt]


def derive(key: bytes, *labels: object) -> bytes:
    """A key for one purpose, which reveals nothing of `key` or of the keys for other purposes."""
    return hmac.digest(key, "/".join(map(str, labels)).encode(), "sha256")


def shuffled(key: bytes, number: int, redeals: int) -> list[Card]:
    # Fisher-Yates from 256 bits; 24! needs 80, so no order is measurably favoured.
    entropy = int.from_bytes(derive(key, "deal", number, redeals))
    deck = list(DECK)
    for last in range(len(deck) - 1, 0, -1):
        entropy, pick = divmod(entropy, last + 1)
        deck[last], deck[pick] = deck[pick], deck[last]
    return deck


def dealing(key: bytes, layout: Layout) -> Dealing:
    return partial(_dealt, key, layout)  # unlike an inner function, this can be pickled


def _dealt(key: bytes, layout: Layout, number: int, redeals: int) -> Dealt:
    return layout.deal_out(shuffled(key, number, redeals), dealer=number % layout.seats)


def seat_keys(key: bytes, seats: int) -> tuple[int, ...]:
    """For each seat, the number from which its ids and random seeds follow. 52 bits fit a JavaScript number."""
    return tuple(int.from_bytes(derive(key, "seat", seat)[:8]) >> 12 for seat in range(seats))


def match_key(seed: str, match_id: MatchId, fresh: bool, attempt: int = 0) -> bytes:
    """With duplicate deals, the matches of a series share one key."""
    if fresh:
        return fresh_key(seed, match_id.series, match_id.rotation, attempt)
    return series_key(seed, match_id.series)


def series_key(seed: str, series: str) -> bytes:
    return derive(seed.encode(), "cards", series)


def fresh_key(seed: str, series: str, rotation: int, attempt: int = 0) -> bytes:
    return derive(seed.encode(), "cards", series, rotation - 1, attempt)
