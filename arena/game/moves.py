"""Moves, their notation, and who may see them.

Moves and turns are values, and each value exists once: `Move(Kind.PASS)` returns the one pass. So `is` and `==`
agree, and finding a move among the legal ones calls no Python code.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Any, TypeVar

from arena.game.cards import DECK, Card, Rank

OPENING_BID = 100
HIGHEST_BID = 400
SMALLEST_BID_STEP = 5
MAX_SEATS = 4
UNLISTED = 0xFFFF  # the `number` of a move or turn that no game has, such as a bid of 103


class Audience(Enum):
    """Who may see a move."""

    EVERYONE = auto()
    FACE_DOWN = auto()  # all see the move, but only the mover and any receiver see its card
    MOVER = auto()  # the others do not even learn that there was a move
    SEALED = auto()  # nobody, until every seat that was asked has answered


class Kind(IntEnum):
    """What a move does."""

    UNKNOWN = 0  # a kind from a newer referee; it can still be chosen from `view.legal`
    BID = 1
    PASS = 2
    BOMB = 3
    GIVE = 4
    KEEP = 5
    REDEAL = 6
    CONTRACT = 7
    PLAY = 8
    MARRY = 9
    CLAIM = 10
    AGREE = 11
    OBJECT = 12
    DISCARD = 13


# By kind of move. `Deal` applies this to each seat's view, and nothing else needs to.
AUDIENCE = dict.fromkeys(Kind, Audience.EVERYONE) | {
    Kind.GIVE: Audience.FACE_DOWN,
    Kind.DISCARD: Audience.FACE_DOWN,
    Kind.KEEP: Audience.MOVER,
    Kind.AGREE: Audience.SEALED,
    Kind.OBJECT: Audience.SEALED,
}


class _Unique:
    """What a move or turn has beside its fields."""

    __slots__ = ("_hash", "number")
    _hash: int  # from numbers alone, so that a set has the same order in every process
    number: int  # its index in KNOWN_MOVES or KNOWN_TURNS. Hot paths index lists by it, as hashing calls Python code.

    def __hash__(self) -> int:
        return self._hash


U = TypeVar("U", bound=_Unique)
_MADE: dict[tuple[Any, ...], Any] = {}


def _unique(cls: type[U], key: tuple[Any, ...], **fields: Any) -> U:
    """The one object for `key`, which is made with these fields if it is new."""
    made = object.__new__(cls)
    for name, value in {"number": UNLISTED, **fields}.items():
        object.__setattr__(made, name, value)
    first: U = _MADE.setdefault(key, made)
    return first


@dataclass(frozen=True, slots=True, init=False, eq=False, repr=False)
class Move(_Unique):
    """A move. Take one from `view.legal`, or name it: `Move.parse("bid 110")` or `Move(Kind.BID, amount=110)`."""

    kind: Kind
    card: Card | None = None  # of play, marry, give and discard; None if this seat did not see it
    amount: int = 0  # of bid and contract
    to: int | None = None  # the seat that receives a give

    def __new__(cls, kind: Kind, card: Card | None = None, amount: int = 0, to: int | None = None) -> "Move":
        key = (kind, card, amount, to)
        known: Move | None = _MADE.get(key)
        if known:
            return known
        numbers = (kind, card or 0, amount, MAX_SEATS if to is None else to)  # None's hash differs between processes
        return _unique(cls, key, kind=Kind(kind), card=card, amount=amount, to=to, _hash=hash(numbers))

    @staticmethod
    def parse(text: str) -> "Move":
        try:
            return _BY_NAME[" ".join(text.lower().split())]
        except KeyError:
            raise ValueError(f"{text!r} is not a move: write, say, 'bid 110', 'give 9C 2' or 'play TH'") from None

    @staticmethod
    def play(card: Card) -> "Move":
        return PLAY[card]

    def __repr__(self) -> str:
        verb = self.kind.name.lower()
        if self.kind is Kind.GIVE:
            return f"give {self.card or '??'} {self.to}"
        if self.kind is Kind.DISCARD:
            return f"discard {self.card or '??'}"
        detail = self.card or self.amount
        return f"{verb} {detail}" if detail else verb

    def __reduce__(self) -> tuple[Any, ...]:
        return Move, (self.kind, self.card, self.amount, self.to)


class _ForeignMove(Move):
    __slots__ = ("_sent",)
    _sent: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return foreign_move, (self._sent, self.card, self.amount)


def foreign_move(sent: bytes, card: Card | None, amount: int) -> Move:
    """A move from a newer referee. Two of them are equal only if they were `sent` as the same bytes."""
    fields = {"kind": Kind.UNKNOWN, "card": card, "amount": amount, "to": None}
    return _unique(_ForeignMove, (sent,), **fields, _sent=sent, _hash=hash(tuple(sent)))


@dataclass(frozen=True, slots=True, init=False, eq=False, repr=False)
class Turn(_Unique):
    """A move and the seat that made it. It unpacks: `for seat, move in view.history`."""

    seat: int
    move: Move

    def __new__(cls, seat: int, move: Move) -> "Turn":
        key = (seat, move)
        known: Turn | None = _MADE.get(key)
        return known or _unique(cls, key, seat=seat, move=move, _hash=hash(key))

    def __iter__(self) -> Iterator[Any]:
        return iter((self.seat, self.move))

    def __repr__(self) -> str:
        return f"{self.seat}: {self.move}"

    def __reduce__(self) -> tuple[Any, ...]:
        return Turn, (self.seat, self.move)


_AMOUNTS = range(OPENING_BID, HIGHEST_BID + 1, SMALLEST_BID_STEP)
PLAY = {card: Move(Kind.PLAY, card) for card in DECK}
MARRY = {card: Move(Kind.MARRY, card) for card in DECK if card.rank in (Rank.QUEEN, Rank.KING)}
BID = {amount: Move(Kind.BID, amount=amount) for amount in _AMOUNTS}
CONTRACT = {amount: Move(Kind.CONTRACT, amount=amount) for amount in _AMOUNTS}
GIVE = [{card: Move(Kind.GIVE, card, to=seat) for card in DECK} for seat in range(MAX_SEATS)]
GIVE_UNSEEN = [Move(Kind.GIVE, to=seat) for seat in range(MAX_SEATS)]
DISCARD = {card: Move(Kind.DISCARD, card) for card in DECK}
DISCARD_UNSEEN = Move(Kind.DISCARD)
PASS = Move(Kind.PASS)
BOMB = Move(Kind.BOMB)
KEEP = Move(Kind.KEEP)
REDEAL = Move(Kind.REDEAL)
CLAIM = Move(Kind.CLAIM)
AGREE = Move(Kind.AGREE)
OBJECT = Move(Kind.OBJECT)

# Every move that can be made. Stored records and PettingZoo's actions refer to this order: add at the end only.
MOVES = (
    *PLAY.values(),
    *MARRY.values(),
    *(PASS, BOMB, KEEP, REDEAL, CLAIM, AGREE, OBJECT),
    *BID.values(),
    *CONTRACT.values(),
    *(move for gives in GIVE for move in gives.values()),
    *DISCARD.values(),
)
KNOWN_MOVES = (*MOVES, *GIVE_UNSEEN, DISCARD_UNSEEN)  # every move that a view can show
KNOWN_TURNS = tuple(Turn(seat, move) for move in KNOWN_MOVES for seat in range(MAX_SEATS))
TURNS = [KNOWN_TURNS[seat::MAX_SEATS] for seat in range(MAX_SEATS)]  # by seat, then by the move's number
_BY_NAME = {str(move).lower(): move for move in KNOWN_MOVES}

for _listed in (KNOWN_MOVES, KNOWN_TURNS):
    for _number, _each in enumerate(_listed):
        object.__setattr__(_each, "number", _number)
