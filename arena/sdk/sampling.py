"""Full deals that agree with all that a view proves."""

from random import Random

from arena.game.cards import DECK, Card, cards_of, mask_of
from arena.game.deal import Deal, IllegalMove
from arena.game.moves import GIVE, KEEP, Kind, Move
from arena.game.view import Phase, View
from arena.sdk.knowledge import possible_masks

_TRIES = 200_000  # the rarest case, two rivals that must each hold a marriage, takes a few hundred


def sample_deal(view: View, rng: Random | None = None) -> Deal:
    """A deal with every card placed, played up to this very position. `rng` defaults to the view's."""
    return sample_deals(view, 1, rng)[0]


def sample_deals(view: View, count: int, rng: Random | None = None) -> list[Deal]:
    """Like `sample_deal`, but quicker for many."""
    sampler, deals, failures = _Sampler(view, rng or view.rng), list[Deal](), 0
    while len(deals) < count:
        if deal := sampler.attempt():
            deals.append(deal)
            failures = 0
        elif (failures := failures + 1) > _TRIES:
            raise ValueError(f"no deal agrees with this view:\n{view}")
    return deals


def sample_hands(view: View, count: int, rng: Random | None = None) -> list[tuple[tuple[Card, ...], ...]]:
    """Just the cards that each seat holds now, by seat; in the auction, the talon is the rest.

    It is several times quicker than `sample_deals`, but ignores the marriage that a high classic bid proves.
    """
    sampler, found = _Sampler(view, rng or view.rng), list[tuple[tuple[Card, ...], ...]]()
    while len(found) < count:
        if held := sampler.place():
            found.append(tuple(map(cards_of, held[:-1])))
    return found


class _Sampler:
    """Places the hidden cards, works back to the deal, and lets the rules judge it by replaying the history."""

    def __init__(self, view: View, rng: Random) -> None:
        self._view, self._rng = view, rng
        size, self._talon_size = (11, 2) if view.seats == 2 else (7, 3)
        self._room = [size * (seat in view.active) for seat in range(view.seats)] + [0]  # the last is the talon
        self._room[-1 if view.phase is Phase.AUCTION else view.declarer] += self._talon_size
        self._played = [0] * (view.seats + 1)
        self._gifts: list[tuple[int, Card | None]] = []
        for seat, move in view.history:
            if move.kind is Kind.GIVE:
                self._gifts.append((move.to, move.card))
                self._room[move.to] += 1
            elif move.card:
                self._played[seat] |= move.card.bit
            self._room[seat] -= move.kind in (Kind.GIVE, Kind.PLAY, Kind.MARRY)
        masks = [*possible_masks(view), ~mask_of(view.hand) if self._room[-1] else 0]
        places = ((card, [at for at, mask in enumerate(masks) if card.bit & mask and self._room[at]]) for card in DECK)
        self._places = sorted((place for place in places if place[1]), key=lambda place: len(place[1]))

    def place(self) -> list[int] | None:
        """Each hand, and last the talon. A card goes to a holder in proportion to the room that it has left."""
        random, room = self._rng.random, self._room.copy()
        held = [0] * len(room)
        for card, holders in self._places:
            pick = 0.0
            for holder in holders:
                pick += room[holder]
            pick *= random()
            for holder in holders:
                if (pick := pick - room[holder]) < 0:
                    break
            else:
                return None
            held[holder] |= card.bit
            room[holder] -= 1
        return held

    def attempt(self) -> Deal | None:
        if not (held := self.place()):
            return None
        held = [now | played for now, played in zip(held, self._played, strict=True)]
        view, rng, talon, gifts = self._view, self._rng, held.pop(), {}
        talon |= mask_of(view.talon)
        for to, seen in self._gifts:
            card = seen or rng.choice(cards_of(held[to] & talon or held[to]))
            held[to] ^= card.bit
            held[view.declarer] |= card.bit
            gifts[to] = GIVE[to][card]
        if view.phase is not Phase.AUCTION:
            talon = talon or mask_of(rng.sample(cards_of(held[view.declarer]), self._talon_size))
            if talon & ~held[view.declarer]:
                return None
            held[view.declarer] ^= talon
        try:
            return self._replayed(Deal(view.sheet, list(map(cards_of, held)), cards_of(talon)), gifts)
        except IllegalMove:
            return None

    def _replayed(self, deal: Deal, gifts: dict[int, Move]) -> Deal:
        view = self._view
        for turn in view.history[1:]:
            if deal.phase is Phase.FOUR_NINES and turn.move.kind not in (Kind.KEEP, Kind.REDEAL):
                deal.apply(deal.waiting[0], KEEP)  # another seat's keep is not in the view
            deal.apply(turn.seat, turn.move if turn.move.to is None else gifts[turn.move.to])
        if deal.phase is Phase.FOUR_NINES and view.phase is not Phase.FOUR_NINES:
            deal.apply(deal.waiting[0], KEEP)
        return deal
