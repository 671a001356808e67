"""What a view proves about the cards that it does not show."""

from arena.game.cards import DECK, SUIT_MASK, Card, Rank, Suit, cards_of, mask_of
from arena.game.moves import Kind
from arena.game.tricks import BEATERS
from arena.game.view import Phase, View

_ALL = mask_of(DECK)
_GIVE, _MARRY = Kind.GIVE, Kind.MARRY


def unplayed_cards(view: View) -> tuple[Card, ...]:
    """The cards that are neither in your hand nor played: in other hands, or in the talon."""
    return cards_of(_unplayed(view))


def unseen_cards(view: View) -> tuple[Card, ...]:
    """The unplayed cards that you have never seen: not in the talon, as your gift or in a claim."""
    gifts = mask_of(turn.move.card for turn in view.history if turn.move.card)
    return cards_of(_unplayed(view) & ~gifts & ~mask_of(view.talon + view.shown))


def possible_cards(view: View) -> tuple[tuple[Card, ...], ...]:
    """By seat, the cards that it may hold, going by voids, the duty to beat, gifts, marriages and a claim."""
    return tuple(map(cards_of, possible_masks(view)))


def known_cards(view: View) -> tuple[tuple[Card, ...], ...]:
    """By seat, the cards that no other seat can hold. In the auction, these are only your own."""
    masks = possible_masks(view)
    known = []
    for seat, mask in enumerate(masks):
        for other, others in enumerate(masks):
            if other != seat:
                mask &= ~others
        known.append(cards_of(mask) if seat == view.seat or view.phase is not Phase.AUCTION else ())
    return tuple(known)


def known_voids(view: View) -> tuple[frozenset[Suit], ...]:
    """By seat, the suits of which it can hold no card."""
    return tuple(frozenset(suit for suit in Suit if not mask & SUIT_MASK[suit]) for mask in possible_masks(view))


def _unplayed(view: View) -> int:
    gone = mask_of(view.hand)
    for turn in view.history:
        if (move := turn.move).card and move.to is None:
            gone |= move.card.bit
    return _ALL & ~gone


def possible_masks(view: View) -> list[int]:
    active, must_beat = view.active, view.rules.must_beat
    excluded = [0 if seat in active else _ALL for seat in range(view.seats)]
    gone, on_table = mask_of(view.hand), 0
    trump: Suit | None = None
    led, head = 0, DECK[0]

    def pin(cards: int, holder: int | None) -> None:
        for seat in active:
            if seat != holder:
                excluded[seat] |= cards

    given = set()
    for turn in view.history:
        move = turn.move
        card = move.card
        if move.to is not None:
            given.add(move.to)
            if card:
                pin(card.bit, move.to)
        elif card:
            bit = card.bit
            gone |= bit
            if not on_table:
                led, head = SUIT_MASK[card.suit], card
                if move.kind is _MARRY:
                    trump = card.suit
                    pin(Card.of(Rank.KING, trump).bit | Card.of(Rank.QUEEN, trump).bit, turn.seat)
            else:
                choice = led  # the cards among which the seat had to choose
                if not bit & led:
                    choice = SUIT_MASK[trump]
                    excluded[turn.seat] |= led if bit & choice else led | choice
                if bit & (beaters := BEATERS[trump][head]):
                    head = card
                elif must_beat:
                    excluded[turn.seat] |= choice & beaters
            on_table = (on_table + 1) % len(active)
    for seat in active:
        if seat != view.declarer and seat not in given:
            excluded[seat] |= mask_of(view.talon)
    if view.shown:
        pin(mask_of(view.shown), view.declarer)
        excluded[view.declarer] |= _ALL & ~mask_of(view.shown)
    masks = [_ALL & ~gone & ~cards for cards in excluded]
    masks[view.seat] = mask_of(view.hand)
    return masks
