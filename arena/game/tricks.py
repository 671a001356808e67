"""Which cards may be played to a trick, and which one takes it."""

from collections.abc import Iterable, Sequence

from arena.game.cards import DECK, SUIT_MASK, Card, Suit, cards_of, mask_of
from arena.game.rules import Rules

# BEATERS[trump][card]: the cards that take the lead from `card` while it heads a trick.
BEATERS = {
    trump: {card: SUIT_MASK[card.suit] & -(card.bit << 1) | (0 if card.suit is trump else trumps) for card in DECK}
    for trump, trumps in SUIT_MASK.items()
}


def permitted(hand: int, led: Card, head: Card, trump: Suit | None, must_beat: bool) -> int:
    cards = hand & SUIT_MASK[led.suit] or hand & SUIT_MASK[trump] or hand
    return (must_beat and cards & BEATERS[trump][head]) or cards


def beats(card: Card, head: Card, trump: Suit | None) -> bool:
    """Whether `card` takes the lead from `head`, the card that now heads the trick."""
    return bool(card.bit & BEATERS[trump][head])


def trick_winner(trick: Sequence[Card], trump: Suit | None) -> int:
    """The index in `trick` of the card that heads it."""
    best, beaters = 0, BEATERS[trump]
    for index in range(1, len(trick)):
        if trick[index].bit & beaters[trick[best]]:
            best = index
    return best


def legal_cards(hand: Iterable[Card], trick: Sequence[Card], trump: Suit | None, rules: Rules) -> tuple[Card, ...]:
    """The cards of `hand` that may be played to `trick`, the cards on the table in order."""
    if not trick:
        return cards_of(mask_of(hand))
    return cards_of(permitted(mask_of(hand), trick[0], trick[trick_winner(trick, trump)], trump, rules.must_beat))
