"""Full deals that agree with all that a view proves."""

from random import Random

from arena.game.cards import DECK, Card, cards_of, mask_of
from arena.game.deal import Deal, IllegalMove
from arena.game.moves import GIVE, KEEP, Kind, Move
from arena.game.view import Phase, View, hand_sizes
from arena.sdk.knowledge import possible_masks

_TALON = -1  # its index among the holders
_TRIES = 200_000  # the rarest case, two rivals that must each hold a marriage, takes a few hundred


def sample_deal(view: View, rng: Random | None = None) -> Deal:
    """A deal with every card placed, played up to this very position. `rng` defaults to the view's."""
    return sample_deals(view, 1, rng)[0]


def sample_deals(view: View, count: int, rng: Random | None = None) -> list[Deal]:
    """Like `sample_deal`, but quicker for many."""
    sampler = _Sampler(view, rng or view.rng)
    return [sampler.deal() for _ in range(count)]


def sample_hands(view: View, count: int, rng: Random | None = None) -> list[tuple[tuple[Card, ...], ...]]:
    """Just the cards that each seat holds now, by seat; in the auction, the talon is the rest.

    It is several times quicker than `sample_deals`, but ignores the marriage that a high classic bid proves.
    """
    sampler = _Sampler(view, rng or view.rng)
    found: list[tuple[tuple[Card, ...], ...]] = []
    while len(found) < count:
        held = sampler.place()
        if held:
            found.append(tuple(map(cards_of, held[:_TALON])))
    return found


class _Sampler:
    """Places the hidden cards, works back to the deal, and lets the rules judge it by replaying the history.

    A holder is a seat, or the talon while it lies on the table. Lists by holder have the talon last.
    """

    def __init__(self, view: View, rng: Random) -> None:
        self._view = view
        self._rng = rng
        self._talon_size = view.sheet.layout.talon_size
        in_auction = view.phase is Phase.AUCTION
        self._room = [*hand_sizes(view), self._talon_size if in_auction else 0]  # by holder

        self._played = [0] * view.seats
        self._gifts: list[tuple[int, Card | None]] = []  # the receiver, and the card if it was seen
        for turn in view.history:
            move = turn.move
            if move.to is not None:
                self._gifts.append((move.to, move.card))
            elif move.card:
                self._played[turn.seat] |= move.card.bit

        possible = [*possible_masks(view), ~mask_of(view.hand)]
        with_room = [(holder, cards) for holder, cards in enumerate(possible) if self._room[holder]]
        self._choices: list[tuple[Card, list[int]]] = []  # each card with the holders that may have it
        for card in DECK:
            holders = [holder for holder, cards in with_room if card.bit & cards]
            if holders:
                self._choices.append((card, holders))
        self._choices.sort(key=lambda choice: len(choice[1]))  # the most constrained first

    def place(self) -> list[int] | None:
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

    def deal(self) -> Deal:
        for _ in range(_TRIES):
            deal = self._attempt()
            if deal:
                return deal
        raise ValueError(f"no deal agrees with this view:\n{self._view}")

    def _attempt(self) -> Deal | None:
        view = self._view
        held = self.place()
        if not held:
            return None
        talon = held[_TALON] | mask_of(view.talon)
        hands = [held[seat] | played for seat, played in enumerate(self._played)]
        gifts = self._take_gifts_back(hands, talon)
        if view.phase is not Phase.AUCTION:
            declarers = hands[view.declarer]
            talon = talon or mask_of(self._rng.sample(cards_of(declarers), self._talon_size))
            if talon & ~declarers:
                return None
            hands[view.declarer] ^= talon
        deal = Deal(view.sheet, list(map(cards_of, hands)), cards_of(talon))
        try:
            return self._replayed(deal, gifts)
        except IllegalMove:
            return None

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

    def _replayed(self, deal: Deal, gifts: dict[int, Move]) -> Deal:
        view = self._view
        for turn in view.history[1:]:
            if deal.phase is Phase.FOUR_NINES and turn.move.kind not in (Kind.KEEP, Kind.REDEAL):
                deal.apply(deal.waiting[0], KEEP)  # another seat's keep is not in the view
            move = turn.move if turn.move.to is None else gifts[turn.move.to]
            deal.apply(turn.seat, move)
        if deal.phase is Phase.FOUR_NINES and view.phase is not Phase.FOUR_NINES:
            deal.apply(deal.waiting[0], KEEP)
        return deal
