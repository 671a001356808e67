"""The 24 cards, and sets of them as bit masks."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from itertools import combinations
from typing import TypeVar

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


class Rank(IntEnum):
    """Ranks from weakest to strongest."""

    NINE = 1
    JACK = 2
    QUEEN = 3
    KING = 4
    TEN = 5
    ACE = 6


class Card(int):
    """One of the 24 cards, such as `Card.parse("TH")`. As a number it runs from 1 (9S) to 24 (AH)."""

    suit: Suit
    rank: Rank
    points: int
    bit: int
    _name: str

    @staticmethod
    def of(rank: Rank, suit: Suit) -> "Card":
        return DECK[(suit - 1) * 6 + rank - 1]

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

    def __reduce__(self) -> tuple[Callable[[str], "Card"], tuple[str]]:
        return Card.parse, (self._name,)


def _make(suit: Suit, rank: Rank) -> Card:
    card = Card((suit - 1) * 6 + rank)
    card.suit, card.rank, card.bit = suit, rank, 1 << (card - 1)
    card.points = (0, 2, 3, 4, 10, 11)[rank - 1]
    card._name = "9JQKTA"[rank - 1] + suit.name[0]
    return card


DECK = tuple(_make(suit, rank) for suit in Suit for rank in Rank)
_BY_NAME = {str(card): card for card in DECK}


def mask_of(cards: Iterable[Card]) -> int:
    mask = 0
    for card in cards:
        mask |= card.bit
    return mask


def selector(per_card: Sequence[T]) -> Callable[[int], tuple[T, ...]]:
    """A function from a mask to the items of its cards, by tables small enough to stay in the processor's cache."""
    tables: list[list[tuple[T, ...]]] = [[()], [()], [()]]
    for index, item in enumerate(per_card):
        table = tables[index // 8]
        table.extend([(*subset, item) for subset in table])
    low, middle, high = tables
    return lambda mask: low[mask & 0xFF] + middle[mask >> 8 & 0xFF] + high[mask >> 16]


cards_of = selector(DECK)
SUIT_MASK = {None: 0} | {suit: 0b111111 << 6 * (suit - 1) for suit in Suit}
NINES = mask_of(card for card in DECK if card.rank is Rank.NINE)
_QUEENS = mask_of(card for card in DECK if card.rank is Rank.QUEEN)
_MARRIED_SUITS = {
    mask_of(Card.of(Rank.QUEEN, suit) for suit in suits): suits
    for size in range(5)
    for suits in combinations(Suit, size)
}


def married(hand: int) -> int:
    """The kings and queens of the hand's marriages. A king's bit lies just above its queen's."""
    queens = hand & hand >> 1 & _QUEENS
    return queens | queens << 1


def marriages(hand: Iterable[Card]) -> list[Suit]:
    """The suits in which the hand holds both king and queen, cheapest first."""
    mask = 0
    for card in hand:
        mask |= card.bit
    return list(_MARRIED_SUITS[mask & mask >> 1 & _QUEENS])


def spell(things: Iterable[object]) -> str:
    return " ".join(map(str, things))
