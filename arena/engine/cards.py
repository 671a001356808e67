"""Cards and moves as plain numbers. A card is its place in the deck from 0, and a set of cards is a mask."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from arena.engine.compiling import inner
from arena.game import cards, moves

DECK_SIZE = len(cards.DECK)
SUITS = len(cards.Suit)
SUIT_SIZE = len(cards.Rank)
NINE, JACK, QUEEN, KING, TEN, ACE = range(SUIT_SIZE)  # ranks
NO_SUIT = -1
WHOLE_SUIT: int = 2**SUIT_SIZE - 1
ALL_CARDS = cards.ALL_CARDS
NINES = cards.NINES
QUEENS = NINES << QUEEN
ACES = NINES << ACE
POINTS = np.array([card.points for card in cards.DECK])
_POINTS_OF_A_SUIT = np.array([sum(card.points for card in cards.cards_of(mask)) for mask in range(WHOLE_SUIT + 1)])

# A move is its place in `arena.game.moves.MOVES`. These are single moves, or the first of their kind.
PLAY = moves.PLAY[cards.DECK[0]].number
MARRY = moves.MARRY[cards.DECK[QUEEN]].number
PASS = moves.PASS.number
BOMB = moves.BOMB.number
KEEP = moves.KEEP.number
REDEAL = moves.REDEAL.number
CLAIM = moves.CLAIM.number
AGREE = moves.AGREE.number
OBJECT = moves.OBJECT.number
BID = moves.BID[moves.OPENING_BID].number
CONTRACT = moves.CONTRACT[moves.OPENING_BID].number
GIVE = moves.GIVE[0][cards.DECK[0]].number
DISCARD = moves.DISCARD[cards.DECK[0]].number
GIVE_UNSEEN = moves.GIVE_UNSEEN[0].number
DISCARD_UNSEEN = moves.DISCARD_UNSEEN.number
CARD_OF = np.array([move.card - 1 if move.card else -1 for move in moves.KNOWN_MOVES])
AMOUNT_OF = np.array([move.amount for move in moves.KNOWN_MOVES])


@intrinsic  # type: ignore[untyped-decorator]
def size_of(_typing: Any, _mask: Any) -> Any:
    return types.int64(types.int64), lambda _context, builder, _signature, values: builder.ctpop(values[0])


@inner
def lowest(mask: int) -> int:
    """The first card of a set that has any."""
    return int(size_of((mask & -mask) - 1))


@inner
def suit_of(card: int) -> int:
    return card // SUIT_SIZE


@inner
def rank_of(card: int) -> int:
    return card % SUIT_SIZE


@inner
def cards_of_suit(suit: int) -> int:
    return 0 if suit == NO_SUIT else WHOLE_SUIT << suit * SUIT_SIZE


@inner
def ranks_in(mask: int, suit: int) -> int:
    """The set's cards of that suit, as a mask of ranks."""
    return mask >> suit * SUIT_SIZE & WHOLE_SUIT


@inner
def points_of(mask: int) -> int:
    points = 0
    for suit in range(SUITS):
        points += _POINTS_OF_A_SUIT[ranks_in(mask, suit)]
    return points


@inner
def pair_of(suit: int) -> int:
    """The suit's queen and king."""
    return (1 << QUEEN | 1 << KING) << suit * SUIT_SIZE


@inner
def married(hand: int) -> int:
    """The kings and queens of the hand's marriages."""
    queens = hand & hand >> 1 & QUEENS
    return queens | queens << 1


@inner
def marriage_of(suit: int) -> int:
    return 40 + 20 * suit


@inner
def marriage_points(hand: int) -> int:
    points = 0
    for suit in range(SUITS):
        if hand & pair_of(suit) == pair_of(suit):
            points += marriage_of(suit)
    return points


@inner
def higher_than(card: int) -> int:
    """Within its suit."""
    return cards_of_suit(suit_of(card)) & -(2 << card)


@inner
def beaters(head: int, trump: int) -> int:
    """The cards that take the lead from `head`."""
    return higher_than(head) | (0 if suit_of(head) == trump else cards_of_suit(trump))


@inner
def marrying(card: int) -> int:
    """The move that leads this king or queen, and declares its marriage."""
    return MARRY + 2 * suit_of(card) + rank_of(card) - QUEEN


@inner
def naming(first: int, amount: int) -> int:
    """The bid or the contract of this amount. `first` is BID or CONTRACT."""
    return first + (amount - moves.OPENING_BID) // moves.SMALLEST_BID_STEP
