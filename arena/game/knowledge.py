"""What a view proves about the cards that it does not show."""

from typing import NamedTuple

from arena.game.bidding import HIGHEST_WITHOUT_MARRIAGE, marriage_points
from arena.game.cards import ALL_CARDS, SUIT_MASK, Card, Suit, cards_of, marriages, married, mask_of
from arena.game.moves import DISCARD_UNSEEN, Kind
from arena.game.tricks import tricks_of
from arena.game.view import Phase, View, hand_sizes

_KINGS_AND_QUEENS = married(ALL_CARDS)
_DISCARD = Kind.DISCARD  # quicker to read than the enum's member
_EXCHANGE = (Kind.GIVE, Kind.DISCARD)


class Places(NamedTuple):
    """Where each card may be, as masks. The cards that were played, and your own discards, are in none."""

    hands: list[int]  # by seat
    face_down: int  # in a talon that has not been taken, or discarded by another seat


class Promises(NamedTuple):
    """Under `marriages_cap_bids`, the least that the marriages of high bidders are worth."""

    as_dealt: dict[int, int]  # by seat, from its bids
    after_exchange: int  # the declarer's, from its final raise


def unplayed_cards(view: View) -> tuple[Card, ...]:
    """The cards that are not in your hand, played, or discarded by you: in other hands, in the talon, or aside."""
    return cards_of(_unplayed(view))


def unseen_cards(view: View) -> tuple[Card, ...]:
    """The unplayed cards that you have never seen: not in the talon, as your gift or in a claim."""
    moved = mask_of(turn.move.card for turn in view.history if turn.move.card)
    seen = moved | mask_of(view.talon) | mask_of(view.shown)
    return cards_of(_unplayed(view) & ~seen)


def possible_cards(view: View) -> tuple[tuple[Card, ...], ...]:
    """By seat, the cards that it may hold, going by voids, the duty to beat, gifts, marriages and a claim."""
    return tuple(map(cards_of, places(view).hands))


def known_cards(view: View) -> tuple[tuple[Card, ...], ...]:
    """By seat, the cards that can be nowhere else: in no other hand, not in the talon, and not aside."""
    hands, face_down = places(view)
    known = []
    for seat, mask in enumerate(hands):
        for other, others_mask in enumerate(hands):
            if other != seat:
                mask &= ~others_mask
        known.append(cards_of(mask & ~face_down))
    return tuple(known)


def known_aside(view: View) -> tuple[Card, ...]:
    """With two talons, the cards that are sure to lie aside: your own discards, and any that no seat can hold."""
    if not view.sheet.layout.discards:
        return ()
    hands, aside = places(view)
    for mask in hands:
        aside &= ~mask
    return cards_of(aside | _own_discards(view))


def known_voids(view: View) -> tuple[frozenset[Suit], ...]:
    """By seat, the suits of which it can hold no card."""
    return tuple(frozenset(suit for suit in Suit if not mask & SUIT_MASK[suit]) for mask in places(view).hands)


def _unplayed(view: View) -> int:
    gone = mask_of(view.hand)
    for turn in view.history:
        move = turn.move
        if move.card and move.to is None:
            gone |= move.card.bit
    return ALL_CARDS & ~gone


def _own_discards(view: View) -> int:
    return mask_of(turn.move.card for turn in view.history if turn.move.kind is _DISCARD and turn.move.card)


def played_by_seat(view: View) -> list[int]:
    played = [0] * view.seats
    for turn in view.history:
        move = turn.move
        if move.card and move.to is None and move.kind is not _DISCARD:
            played[turn.seat] |= move.card.bit
    return played


def promises(view: View) -> Promises:
    as_dealt = {}
    after_exchange = 0
    highest = HIGHEST_WITHOUT_MARRIAGE
    for turn in view.history if view.rules.marriages_cap_bids else ():
        amount = turn.move.amount
        if amount <= highest:  # a contract that only confirms the bid promises nothing
            continue
        highest = amount
        if turn.move.kind is Kind.BID:
            as_dealt[turn.seat] = amount - HIGHEST_WITHOUT_MARRIAGE
        else:
            after_exchange = amount - HIGHEST_WITHOUT_MARRIAGE
    return Promises(as_dealt, after_exchange)


def places(view: View) -> Places:
    sheet = view.sheet
    active = sheet.active
    lacking = [ALL_CARDS] * len(sheet.seats)
    for seat in active:
        lacking[seat] = 0
    face_down = ALL_CARDS if sheet.layout.discards or view.phase is Phase.AUCTION else 0

    def held_by(holder: int, cards: int) -> None:
        nonlocal face_down
        face_down &= ~cards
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
        elif move.card and move.kind is not _DISCARD:
            first_lead = index
            break
    gone = _own_discards(view) if sheet.layout.discards else 0
    must_beat = sheet.rules.must_beat
    for trick in tricks_of(history[first_lead:], len(active)):
        gone |= trick.rule_out(lacking, must_beat)
        if trick.marriage:
            held_by(trick.marriage.seat, _KINGS_AND_QUEENS & SUIT_MASK[trick.trump])
    for seat in active:
        if seat not in may_hold_talon:
            lacking[seat] |= mask_of(view.talon)
    if face_down and not any(turn.move is DISCARD_UNSEEN for turn in history):
        face_down &= ~mask_of(view.talon)
    if view.shown:
        shown = mask_of(view.shown)
        held_by(view.declarer, shown)
        lacking[view.declarer] |= ALL_CARDS & ~shown

    hand = mask_of(view.hand)
    elsewhere = ALL_CARDS & ~hand & ~gone
    if sheet.rules.marriages_cap_bids:
        for seat, worth in _promises_that_still_bind(view):
            may_have_held = (elsewhere & ~lacking[seat]) | played_by_seat(view)[seat]
            held_by(seat, _marriages_needed(may_have_held, worth))
    hands = [elsewhere & ~cards for cards in lacking]
    hands[view.seat] = hand
    found = Places(hands, face_down & elsewhere)
    return _narrowed_by_counting(view, found) if sheet.layout.discards else found


def _promises_that_still_bind(view: View) -> list[tuple[int, int]]:
    """The other seats, each with what its marriages are worth at least. The highest comes first, as it narrows most."""
    as_dealt, after_exchange = promises(view)
    binding = dict(as_dealt)
    if any(turn.move.kind in _EXCHANGE for turn in view.history):
        binding[view.declarer] = after_exchange  # it may have parted with the cards that it bid on
    others = [(seat, worth) for seat, worth in binding.items() if worth and seat != view.seat]
    return sorted(others, key=lambda promise: promise[1], reverse=True)


def _marriages_needed(cards: int, worth: int) -> int:
    """The kings and queens without which the marriages among `cards` fall short of `worth`."""
    to_spare = marriage_points(cards) - worth
    return sum(_KINGS_AND_QUEENS & SUIT_MASK[suit] for suit in marriages(cards_of(cards)) if suit.marriage > to_spare)


def _narrowed_by_counting(view: View, found: Places) -> Places:
    """At two seats a hidden card is the rival's or face down. Once its whole hand is known, so is the rest."""
    rival = 1 - view.seat
    size = hand_sizes(view)[rival]
    may_hold = found.hands[rival]
    must_hold = may_hold & ~found.face_down
    if size not in (may_hold.bit_count(), must_hold.bit_count()):
        return found
    hands = found.hands.copy()
    hands[rival] = must_hold if must_hold.bit_count() == size else may_hold
    return Places(hands, found.face_down & ~hands[rival])
