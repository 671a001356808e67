"""A match's deals as bytes: about two bytes a move before compression.

The form is a version byte, then zlib over little-endian 16-bit words: the number of seats, and for each deal its
dealer, whether it was scored, its number of turns, a score for each seat, a two-word mask for each hand and the
talon, and a word for each turn (the move's index in MOVES times 4, plus the seat).
"""

import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from arena.game.cards import Card, cards_of, mask_of
from arena.game.moves import MAX_SEATS, MOVES, TURNS, Turn

_VERSION = b"\x01"
_TURNS = [TURNS[seat][move] for move in MOVES for seat in range(MAX_SEATS)]
_CODES = {turn: code for code, turn in enumerate(_TURNS)}


class DealRecord(NamedTuple):
    """One deal as it was dealt and played."""

    dealer: int
    hands: tuple[tuple[Card, ...], ...]
    talon: tuple[Card, ...]
    turns: tuple[Turn, ...]
    scores: tuple[int, ...] | None  # None if a forfeit cut the deal short


def _header(seats: int) -> struct.Struct:
    return struct.Struct(f"<3H{seats}h{seats + 1}I")


def pack(deals: Sequence[DealRecord]) -> bytes:
    seats = len(deals[0].hands) if deals else 0
    header, parts = _header(seats), [struct.pack("<H", seats)]
    for dealer, hands, talon, turns, scores in deals:
        masks = map(mask_of, (*hands, talon))
        parts.append(header.pack(dealer, scores is not None, len(turns), *(scores or [0] * seats), *masks))
        parts.append(struct.pack(f"<{len(turns)}H", *map(_CODES.__getitem__, turns)))
    return _VERSION + zlib.compress(b"".join(parts), 1)


def unpack(packed: bytes) -> tuple[DealRecord, ...]:
    if packed[:1] != _VERSION:
        raise ValueError("these deals were stored by a newer version of arena")
    data = zlib.decompress(packed[1:])
    (seats,) = struct.unpack_from("<H", data)
    header, at, deals = _header(seats), 2, []
    while at < len(data):
        dealer, scored, count, *rest = header.unpack_from(data, at)
        turns = tuple(map(_TURNS.__getitem__, struct.unpack_from(f"<{count}H", data, at + header.size)))
        *hands, talon = map(cards_of, rest[seats:])
        deals.append(DealRecord(dealer, tuple(hands), talon, turns, tuple(rest[:seats]) if scored else None))
        at += header.size + 2 * count
    return tuple(deals)
