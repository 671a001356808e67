"""Moves and their notation. Each move exists once, so moves compare and hash by identity."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from arena.game.cards import DECK, Card, Rank

OPENING_BID, HIGHEST_BID, MAX_SEATS = 100, 400, 4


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


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Move:
    """A move. Take one from `view.legal`, or name it: `Move.parse("bid 110")`."""

    kind: Kind
    card: Card | None = None  # of play, marry and give; None in a give that this seat did not see
    amount: int = 0  # of bid and contract
    to: int | None = None  # the seat that receives a give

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
        return f"{verb} {self.card or self.amount}" if self.card or self.amount else verb

    def __reduce__(self) -> tuple[Callable[[str], "Move"], tuple[str]]:
        return Move.parse, (str(self),)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Turn:
    """A move and the seat that made it. It unpacks: `for seat, move in view.history`."""

    seat: int
    move: Move

    @staticmethod
    def of(seat: int, move: Move) -> "Turn":
        return TURNS[seat][move]

    def __iter__(self) -> Iterator[Any]:
        return iter((self.seat, self.move))

    def __repr__(self) -> str:
        return f"{self.seat}: {self.move}"

    def __reduce__(self) -> tuple[Callable[[int, Move], "Turn"], tuple[int, Move]]:
        return Turn.of, (self.seat, self.move)


_AMOUNTS = range(OPENING_BID, HIGHEST_BID + 1, 5)
PLAY = {card: Move(Kind.PLAY, card) for card in DECK}
MARRY = {card: Move(Kind.MARRY, card) for card in DECK if card.rank in (Rank.QUEEN, Rank.KING)}
BID = {amount: Move(Kind.BID, amount=amount) for amount in _AMOUNTS}
CONTRACT = {amount: Move(Kind.CONTRACT, amount=amount) for amount in _AMOUNTS}
GIVE = [{card: Move(Kind.GIVE, card, to=seat) for card in DECK} for seat in range(MAX_SEATS)]
GIVE_UNSEEN = [Move(Kind.GIVE, to=seat) for seat in range(MAX_SEATS)]
PASS, BOMB, KEEP, REDEAL = Move(Kind.PASS), Move(Kind.BOMB), Move(Kind.KEEP), Move(Kind.REDEAL)
CLAIM, AGREE, OBJECT = Move(Kind.CLAIM), Move(Kind.AGREE), Move(Kind.OBJECT)

# Every move that can be made. Stored records refer to this order: add at the end only.
MOVES = (
    *PLAY.values(),
    *MARRY.values(),
    *(PASS, BOMB, KEEP, REDEAL, CLAIM, AGREE, OBJECT),
    *BID.values(),
    *CONTRACT.values(),
    *(move for gives in GIVE for move in gives.values()),
)
_BY_NAME = {str(move).lower(): move for move in (*MOVES, *GIVE_UNSEEN)}
TURNS = [{move: Turn(seat, move) for move in _BY_NAME.values()} for seat in range(MAX_SEATS)]
