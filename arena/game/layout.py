"""How many cards go where."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from arena.game.cards import DECK, Card, cards_of, mask_of

Dealt = tuple[Sequence[Sequence[Card]], Sequence[Card]]  # the hands by seat, and the talon


class Layout(NamedTuple):
    seats: int
    players: int  # how many seats hold cards in a deal
    hand_size: int  # as dealt
    talon_size: int
    discards: int = 0  # how many cards the declarer lays aside; with none, it gives one to each defender

    @staticmethod
    @cache
    def of(seats: int, two_talons: bool = False) -> "Layout":
        if seats == 2 and two_talons:
            return Layout(seats, players=2, hand_size=10, talon_size=2, discards=2)
        if seats == 2:
            return Layout(seats, players=2, hand_size=11, talon_size=2)
        return Layout(seats, players=3, hand_size=7, talon_size=3)

    def active(self, dealer: int) -> tuple[int, ...]:
        """The seats that hold cards, clockwise from the dealer's left."""
        return _clockwise_after(dealer, self.seats)[: self.players]

    def deal_out(self, deck: Sequence[Card], dealer: int) -> Dealt:
        hands: list[Sequence[Card]] = [()] * self.seats
        start = 0
        for seat in self.active(dealer):
            hands[seat] = deck[start : start + self.hand_size]
            start += self.hand_size
        return hands, deck[start : start + self.talon_size]


def dealt_aside(hands: Sequence[Sequence[Card]], talon: Sequence[Card]) -> tuple[Card, ...]:
    """With two talons, the one that is not taken: the cards that are neither in a hand nor in `talon`."""
    in_play = sum(map(mask_of, (*hands, talon)))
    return cards_of(mask_of(DECK) - in_play)


@cache
def _clockwise_after(seat: int, seats: int) -> tuple[int, ...]:
    return tuple((seat + step) % seats for step in range(1, seats + 1))
