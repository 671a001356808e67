"""The 24 cards, and sets of them as bit masks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cache
from itertools import combinations
from typing import Any, TypeVar

T = TypeVar("T")


class Suit(IntEnum):
    """Suits in the order of their marriages. They count from 1, so `if view.trump` is safe."""

    SPADES = 1
    CLUBS = 2
    DIAMONDS = 3
    HEARTS = 4

    @property
    def marriage(self) -> int:
        """The points for this suit's king and queen."""
        return 20 + 20 * self

    def __str__(self) -> str:
        return self.name.lower()

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return suit_numbered, (int(self),)


@cache
def suit_numbered(number: int) -> Suit:
    """The suit with this number on the wire. One from a newer referee is named UNKNOWN, and is not in `list(Suit)`."""
    if number in list(Suit):
        return Suit(number)
    suit = int.__new__(Suit, number)
    suit._name_ = "UNKNOWN"
    suit._value_ = number
    return suit


class Rank(IntEnum):
    """Ranks from weakest to strongest."""

    NINE = 1
    JACK = 2
    QUEEN = 3
    KING = 4
    TEN = 5
    ACE = 6


_SUIT_SIZE = len(Rank)
_LETTERS = dict(zip(Rank, "9JQKTA", strict=True))
_POINTS = {Rank.NINE: 0, Rank.JACK: 2, Rank.QUEEN: 3, Rank.KING: 4, Rank.TEN: 10, Rank.ACE: 11}
_NUMBERS = range(1, len(Suit) * _SUIT_SIZE + 1)


class Card(int):
    """One of the 24 cards, such as `Card.parse("TH")`. As a number it runs from `Card(1)`, 9S, to `Card(24)`, AH."""

    suit: Suit
    rank: Rank
    points: int
    bit: int  # its place in a mask
    _name: str

    def __new__(cls, number: int) -> "Card":
        if number not in _NUMBERS:
            raise ValueError(f"{number!r} is not a card's number: they run from 1 (9S) to 24 (AH)")
        return DECK[int(number) - 1]

    @staticmethod
    def of(rank: Rank, suit: Suit) -> "Card":
        return DECK[(suit - 1) * _SUIT_SIZE + rank - 1]

    @staticmethod
    def parse(text: str) -> "Card":
        try:
            return _BY_NAME[text.strip().upper()]
        except KeyError:
            raise ValueError(f"{text!r} is not a card: write a rank (9 J Q K T A), then a suit (S C D H)") from None

    def __repr__(self) -> str:
        return self._name

    def __format__(self, spec: str) -> str:
        return format(self._name, spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return card_numbered, (int(self),)


@cache
def card_numbered(number: int) -> Card:
    """The card with this number on the wire. One from a newer referee is worth nothing, and is in no mask."""
    suit_index, rank_index = divmod(number - 1, _SUIT_SIZE)
    card = int.__new__(Card, number)
    card.suit = suit_numbered(suit_index + 1)
    card.rank = Rank(rank_index + 1)
    if number in _NUMBERS:
        card.points = _POINTS[card.rank]
        card.bit = 1 << (number - 1)
        card._name = _LETTERS[card.rank] + card.suit.name[0]
    else:
        card.points = 0
        card.bit = 0
        card._name = f"?{number}"
    return card


DECK = tuple(card_numbered(number) for number in _NUMBERS)
DECK_POINTS = sum(card.points for card in DECK)
_BY_NAME = {str(card): card for card in DECK}


def mask_of(cards: Iterable[Card]) -> int:
    mask = 0
    for card in cards:
        mask |= card.bit
    return mask


def subsets_of(mask: int) -> list[int]:
    subsets = [0]
    for card in cards_of(mask):
        subsets += [subset | card.bit for subset in subsets]
    return subsets


def selector(per_card: Sequence[T]) -> Callable[[int], tuple[T, ...]]:
    """A function from a mask to the items of its cards.

    It looks up each of the mask's three bytes, since tables of 256 subsets stay in the processor's cache.
    """

    def subsets(items: Sequence[T]) -> list[tuple[T, ...]]:
        table: list[tuple[T, ...]] = [()]
        for item in items:
            table += [(*subset, item) for subset in table]
        return table

    low = subsets(per_card[:8])
    middle = subsets(per_card[8:16])
    high = subsets(per_card[16:])
    return lambda mask: low[mask & 0xFF] + middle[(mask >> 8) & 0xFF] + high[mask >> 16]


cards_of = selector(DECK)
ALL_CARDS = mask_of(DECK)
NINES = mask_of(card for card in DECK if card.rank is Rank.NINE)
_QUEENS = mask_of(card for card in DECK if card.rank is Rank.QUEEN)
# No card is of the suit None, which stands for no trumps, or of an unknown suit.
SUIT_MASK: dict[Suit | None, int] = defaultdict(int)
SUIT_MASK.update({suit: mask_of(card for card in DECK if card.suit is suit) for suit in Suit})
_SUITS_BY_QUEENS = {
    mask_of(Card.of(Rank.QUEEN, suit) for suit in suits): suits
    for size in range(len(Suit) + 1)
    for suits in combinations(Suit, size)
}


def married(hand: int) -> int:
    """The kings and queens of the hand's marriages. A king's bit lies just above its queen's."""
    queens = hand & (hand >> 1) & _QUEENS
    return queens | (queens << 1)


def marriages(hand: Iterable[Card]) -> list[Suit]:
    """The suits in which the hand holds both king and queen, cheapest first."""
    mask = 0  # bots call this at most decisions, so `mask_of` and `married` are written out
    for card in hand:
        mask |= card.bit
    queens = mask & (mask >> 1) & _QUEENS
    return list(_SUITS_BY_QUEENS[queens]) if queens else []


def spell(things: Iterable[object]) -> str:
    return " ".join(map(str, things))
