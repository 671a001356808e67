"""Cards and bots' seeds from a keyed hash. Stored tournaments depend on every byte of this."""

import hmac
from collections.abc import Callable, Sequence

from arena.game.cards import DECK, Card
from arena.game.match_id import MatchId

Layout = tuple[Sequence[Sequence[Card]], Sequence[Card]]  # hands by seat, and the talon
# Gives a deal's cards from its number, which advances only with the dealer, and its count of redeals.
Dealing = Callable[[int, int], Layout]


def derive(key: bytes, *labels: object) -> bytes:
    """A key for one purpose, which reveals nothing of `key` or of the keys for other purposes."""
    return hmac.digest(key, "/".join(map(str, labels)).encode(), "sha256")


def shuffled(key: bytes, number: int, redeals: int) -> list[Card]:
    # Fisher-Yates from 256 bits; 24! needs 80, so no order is measurably favoured.
    entropy, deck = int.from_bytes(derive(key, "deal", number, redeals)), list(DECK)
    for last in range(len(deck) - 1, 0, -1):
        entropy, pick = divmod(entropy, last + 1)
        deck[last], deck[pick] = deck[pick], deck[last]
    return deck


def lay_out(deck: Sequence[Card], seats: int, dealer: int) -> Layout:
    size, active = (11, 2) if seats == 2 else (7, 3)
    hands: list[Sequence[Card]] = [()] * seats
    for index in range(active):
        hands[(dealer + 1 + index) % seats] = deck[index * size : (index + 1) * size]
    return hands, deck[active * size :]


def dealing(key: bytes, seats: int) -> Dealing:
    return lambda number, redeals: lay_out(shuffled(key, number, redeals), seats, number % seats)


def seat_keys(key: bytes, seats: int) -> tuple[int, ...]:
    """For each seat, the number from which its ids and random seeds follow. 52 bits fit a JavaScript number."""
    return tuple(int.from_bytes(derive(key, "seat", seat)[:8]) >> 12 for seat in range(seats))


def match_key(seed: str, match_id: MatchId, fresh: bool, attempt: int = 0) -> bytes:
    """With duplicate deals, the matches of a series share one key."""
    if fresh:
        return derive(seed.encode(), "cards", match_id.series, match_id.rotation - 1, attempt)
    return derive(seed.encode(), "cards", match_id.series)
