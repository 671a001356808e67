"""Full deals that agree with all that a view proves."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import NamedTuple, TypeVar

from arena.game.bidding import marriage_points
from arena.game.cards import DECK, Card, cards_of, married, mask_of
from arena.game.deal import Deal, IllegalMove
from arena.game.knowledge import places, played_by_seat, promises
from arena.game.moves import DISCARD, DISCARD_UNSEEN, GIVE, KEEP, Kind, Move
from arena.game.view import Phase, View, hand_sizes

T = TypeVar("T")
Hands = tuple[tuple[Card, ...], ...]

_TALON = -3  # its index among the holders
_DISCARDS = -1
_TRIES = 200_000  # for a seat with cards, two rivals whose bids need all four marriages take some thousands
_MOST_OBJECTIONS = 20_000
_worth_of_pairs = cache(marriage_points)


def sample_deal(view: View, rng: Random | None = None) -> Deal:
    """A deal with every card placed, played up to this very position. `rng` defaults to the view's."""
    return sample_deals(view, 1, rng)[0]


def sample_deals(view: View, count: int, rng: Random | None = None) -> list[Deal]:
    """Like `sample_deal`, but quicker for many."""
    sampler = _Sampler(view, rng or view.rng)
    return [_first_success(sampler.try_deal, view) for _ in range(count)]


def sample_hands(view: View, count: int, rng: Random | None = None) -> list[Hands]:
    """Just the cards that each seat holds now, by seat. The other unplayed cards are in the talon or aside.

    It is several times quicker than `sample_deals`, but heeds high bids only under `marriages_cap_bids`.
    """
    sampler = _Sampler(view, rng or view.rng)
    return [_first_success(sampler.try_hands, view) for _ in range(count)]


def sample_or_refuse(view: View, rng: Random) -> Deal:
    """For a view that may be impossible. It gives up sooner, and raises the rules' own objection if there was one."""
    sampler = _Sampler(view, rng)
    for _ in range(_TRIES):
        if deal := sampler.try_deal():
            return deal
        if sampler.objections >= _MOST_OBJECTIONS:
            break
    raise sampler.objection or ValueError(
        "no deal agrees with it: the hands, the talon, the high bids and the suits not followed cannot all be so"
    )


def _first_success(attempt: Callable[[], T | None], view: View) -> T:
    for _ in range(_TRIES):
        found = attempt()
        if found:
            return found
    raise ValueError(f"no deal agrees with this view:\n{view}")


class _Origin(NamedTuple):
    """How the cards came to be where they are. Cards are masks."""

    hands: list[int]  # as dealt
    talon: int
    gifts: dict[int, Move]  # by receiver


class _Sampler:
    """Places the hidden cards, works back to the deal, and lets the rules judge it by replaying the history.

    A holder is a seat, the talon while it lies on the table, the talon that is not taken, or the unseen discards.
    Lists by holder have that order.
    """

    def __init__(self, view: View, rng: Random) -> None:
        self._view = view
        self._rng = rng
        self.objection: IllegalMove | None = None  # the last that a replay met
        self.objections = 0
        self._played = played_by_seat(view)
        self._promises = promises(view)
        self._has_promises = any(self._promises)

        self._gifts: list[tuple[int, Card | None]] = []  # the receiver, and the card if it was seen
        self._own_discards = 0
        unseen_discards = 0
        for turn in view.history:
            move = turn.move
            if move.to is not None:
                self._gifts.append((move.to, move.card))
            elif move is DISCARD_UNSEEN:
                unseen_discards += 1
            elif move.card and move.kind is Kind.DISCARD:
                self._own_discards |= move.card.bit

        layout = view.sheet.layout
        self._talon_size = layout.talon_size
        in_talon = layout.talon_size if view.phase is Phase.AUCTION else 0
        in_other_talon = layout.talon_size if layout.discards else 0
        self._room = [*hand_sizes(view), in_talon, in_other_talon, unseen_discards]  # by holder

        hands, face_down = places(view)
        possible = [*hands, face_down, face_down & ~mask_of(view.talon), face_down]
        with_room = [(holder, cards) for holder, cards in enumerate(possible) if self._room[holder]]
        self._choices: list[tuple[Card, list[int]]] = []  # each card with the holders that may have it
        for card in DECK:
            holders = [holder for holder, cards in with_room if card.bit & cards]
            if holders:
                self._choices.append((card, holders))
        self._choices.sort(key=lambda choice: len(choice[1]))  # the most constrained first

    def try_hands(self) -> Hands | None:
        held = self._place()
        if not held or (self._has_promises and not self._origin(held)):
            return None
        return tuple(map(cards_of, held[:_TALON]))

    def try_deal(self) -> Deal | None:
        held = self._place()
        if not held:
            return None
        origin = self._origin(held)
        if not origin:
            return None
        deal = Deal(self._view.sheet, list(map(cards_of, origin.hands)), cards_of(origin.talon))
        try:
            return self._replayed(deal, origin.gifts, discards=list(cards_of(held[_DISCARDS])))
        except IllegalMove as error:
            self.objection = error
            self.objections += 1
            return None

    def _place(self) -> list[int] | None:
        """The cards by holder, or None at a dead end. A card goes to a holder in proportion to the room it has left."""
        random = self._rng.random
        room = self._room.copy()
        held = [0] * len(room)
        for card, holders in self._choices:
            pick = 0.0
            for holder in holders:
                pick += room[holder]
            pick *= random()
            for holder in holders:
                pick -= room[holder]
                if pick < 0:
                    break
            else:
                return None
            held[holder] |= card.bit
            room[holder] -= 1
        return held

    def _origin(self, held: list[int]) -> _Origin | None:
        """Undoes the tricks and the exchange. Returns None if the talon or the high bids do not fit."""
        view = self._view
        hands = [held[seat] | played for seat, played in enumerate(self._played)]
        if _worth(hands[view.declarer]) < self._promises.after_exchange:
            return None
        talon = held[_TALON] | mask_of(view.talon)
        gifts = self._take_gifts_back(hands, talon)
        if view.phase is not Phase.AUCTION:
            declarers = hands[view.declarer] | held[_DISCARDS] | self._own_discards
            talon = talon or mask_of(self._rng.sample(cards_of(declarers), self._talon_size))
            if talon & ~declarers:
                return None
            hands[view.declarer] = declarers ^ talon
        if any(_worth(hands[seat]) < promised for seat, promised in self._promises.as_dealt.items()):
            return None
        return _Origin(hands, talon, gifts)

    def _take_gifts_back(self, hands: list[int], talon: int) -> dict[int, Move]:
        """Returns each receiver's gift. One that was not seen is any card of its hand, but a talon's card first."""
        gifts = {}
        for receiver, seen in self._gifts:
            candidates = (hands[receiver] & talon) or hands[receiver]
            card = seen or self._rng.choice(cards_of(candidates))
            hands[receiver] ^= card.bit
            hands[self._view.declarer] |= card.bit
            gifts[receiver] = GIVE[receiver][card]
        return gifts

    def _replayed(self, deal: Deal, gifts: dict[int, Move], discards: list[Card]) -> Deal:
        view = self._view
        for turn in view.history[1:]:
            seat, move = turn.seat, turn.move
            if deal.phase is Phase.FOUR_NINES and move.kind not in (Kind.KEEP, Kind.REDEAL):
                deal.apply(deal.waiting[0], KEEP)  # another seat's keep is not in the view
            if move.to is not None:
                deal.apply(seat, gifts[move.to])
            elif move is DISCARD_UNSEEN:
                deal.apply(seat, DISCARD[discards.pop()])
            else:
                deal.apply(seat, move)
        if deal.phase is Phase.FOUR_NINES and view.phase is not Phase.FOUR_NINES:
            deal.apply(deal.waiting[0], KEEP)
        return deal


def _worth(hand: int) -> int:
    """Of its marriages."""
    return _worth_of_pairs(married(hand))
