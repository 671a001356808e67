"""What a view proves about the cards that it does not show."""

from arena.game.cards import ALL_CARDS, SUIT_MASK, Card, Suit, cards_of, married, mask_of
from arena.game.tricks import tricks_of
from arena.game.view import Phase, View

_KINGS_AND_QUEENS = married(ALL_CARDS)


def unplayed_cards(view: View) -> tuple[Card, ...]:
    """The cards that are neither in your hand nor played: in other hands, or in the talon."""
    return cards_of(_unplayed(view))


def unseen_cards(view: View) -> tuple[Card, ...]:
    """The unplayed cards that you have never seen: not in the talon, as your gift or in a claim."""
    moved = mask_of(turn.move.card for turn in view.history if turn.move.card)
    seen = moved | mask_of(view.talon) | mask_of(view.shown)
    return cards_of(_unplayed(view) & ~seen)


def possible_cards(view: View) -> tuple[tuple[Card, ...], ...]:
    """By seat, the cards that it may hold, going by voids, the duty to beat, gifts, marriages and a claim."""
    return tuple(map(cards_of, possible_masks(view)))


def known_cards(view: View) -> tuple[tuple[Card, ...], ...]:
    """By seat, the cards that no other seat can hold. In the auction, these are only your own."""
    masks = possible_masks(view)
    known = []
    for seat, mask in enumerate(masks):
        for other, others_mask in enumerate(masks):
            if other != seat:
                mask &= ~others_mask
        may_be_in_talon = seat != view.seat and view.phase is Phase.AUCTION
        known.append(() if may_be_in_talon else cards_of(mask))
    return tuple(known)


def known_voids(view: View) -> tuple[frozenset[Suit], ...]:
    """By seat, the suits of which it can hold no card."""
    return tuple(frozenset(suit for suit in Suit if not mask & SUIT_MASK[suit]) for mask in possible_masks(view))


def _unplayed(view: View) -> int:
    gone = mask_of(view.hand)
    for turn in view.history:
        move = turn.move
        if move.card and move.to is None:
            gone |= move.card.bit
    return ALL_CARDS & ~gone


def possible_masks(view: View) -> list[int]:
    """`possible_cards`, as masks."""
    sheet = view.sheet
    active = sheet.active
    lacking = [ALL_CARDS] * len(sheet.seats)
    for seat in active:
        lacking[seat] = 0

    def held_by(holder: int, cards: int) -> None:
        for seat in active:
            if seat != holder:
                lacking[seat] |= cards

    history = view.history
    may_hold_talon = [view.declarer]
    first_lead = len(history)
    for index, turn in enumerate(history):
        move = turn.move
        if move.to is not None:
            may_hold_talon.append(move.to)
            if move.card:
                held_by(move.to, move.card.bit)
        elif move.card:
            first_lead = index
            break
    played = 0
    must_beat = sheet.rules.must_beat
    for trick in tricks_of(history[first_lead:], len(active)):
        played |= trick.rule_out(lacking, must_beat)
        if trick.marriage:
            held_by(trick.marriage.seat, _KINGS_AND_QUEENS & SUIT_MASK[trick.trump])
    for seat in active:
        if seat not in may_hold_talon:
            lacking[seat] |= mask_of(view.talon)
    if view.shown:
        shown = mask_of(view.shown)
        held_by(view.declarer, shown)
        lacking[view.declarer] |= ALL_CARDS & ~shown

    hand = mask_of(view.hand)
    elsewhere = ALL_CARDS & ~hand & ~played
    masks = [elsewhere & ~cards for cards in lacking]
    masks[view.seat] = hand
    return masks
