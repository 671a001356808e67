"""A match's deals as bytes: about two bytes a move before compression.

The form is a version byte, then zlib over little-endian 16-bit words: the number of seats, and for each deal its
dealer, whether it was scored, its number of turns, a score for each seat, a two-word mask for each hand and the
talon, and a word for each turn (the move's index in MOVES times 4, plus the seat).
"""

import struct
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from arena.game.cards import Card, cards_of, mask_of
from arena.game.layout import dealt_aside
from arena.game.moves import KNOWN_TURNS, MAX_SEATS, MOVES, Turn

_VERSION = b"\x01"
_WORD_BYTES = 2
_STORABLE = KNOWN_TURNS[: len(MOVES) * MAX_SEATS]  # a turn's word is its number


class DealRecord(NamedTuple):
    """One deal as it was dealt and played."""

    dealer: int
    hands: tuple[tuple[Card, ...], ...]
    talon: tuple[Card, ...]
    turns: tuple[Turn, ...]
    scores: tuple[int, ...] | None  # None if a forfeit cut the deal short

    @property
    def aside(self) -> tuple[Card, ...]:
        """With two talons, the one that was not taken."""
        return dealt_aside(self.hands, self.talon)


@cache
def _header(seats: int) -> struct.Struct:
    return struct.Struct(f"<3H{seats}h{seats + 1}I")


def pack(deals: Sequence[DealRecord]) -> bytes:
    seats = len(deals[0].hands) if deals else 0
    return join_packed(seats, map(pack_deal, deals))


def pack_deal(deal: DealRecord) -> bytes:
    """A part for `join_packed`."""
    seats = len(deal.hands)
    words = [turn.number for turn in deal.turns]
    if words and max(words) >= len(_STORABLE):
        raise ValueError(f"a record cannot hold the turn '{deal.turns[words.index(max(words))]}'")
    scored = deal.scores is not None
    scores = deal.scores or [0] * seats
    masks = map(mask_of, (*deal.hands, deal.talon))
    header = _header(seats).pack(deal.dealer, scored, len(words), *scores, *masks)
    return header + struct.pack(f"<{len(words)}H", *words)


def join_packed(seats: int, deals: Iterable[bytes]) -> bytes:
    return _VERSION + zlib.compress(struct.pack("<H", seats) + b"".join(deals), level=1)


def _decompressed(packed: bytes) -> bytes:
    if packed[:1] != _VERSION:
        raise ValueError("its deals are in a form that this version of Arena does not know")
    try:
        return zlib.decompress(packed[1:])
    except zlib.error:
        raise ValueError("its deals cannot be unpacked") from None


def check_packed(packed: bytes) -> None:
    """Raises ValueError if the bytes were damaged, which zlib's checksum shows. It is far quicker than `unpack`."""
    _decompressed(packed)


def unpack(packed: bytes) -> tuple[DealRecord, ...]:
    data = _decompressed(packed)
    (seats,) = struct.unpack_from("<H", data)
    header = _header(seats)
    deals = []
    offset = _WORD_BYTES
    while offset < len(data):
        dealer, scored, turn_count, *scores_and_masks = header.unpack_from(data, offset)
        offset += header.size
        words = struct.unpack_from(f"<{turn_count}H", data, offset)
        offset += turn_count * _WORD_BYTES
        turns = tuple([_STORABLE[word] for word in words])
        scores = tuple(scores_and_masks[:seats]) if scored else None
        *hands, talon = map(cards_of, scores_and_masks[seats:])
        deals.append(DealRecord(dealer, tuple(hands), talon, turns, scores))
    return tuple(deals)
