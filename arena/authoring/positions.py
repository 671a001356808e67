"""A position for every kind of decision, found by seeded play."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from random import Random

from arena.game.match import Match
from arena.game.moves import BOMB, CLAIM, PASS, Kind, Move
from arena.game.rules import Rules
from arena.game.view import Phase, View

_ONLINE = Rules.of("online")
_CLASSIC = Rules.of("classic")
_CLAIM_WEIGHT = 0.1  # against 1 for any other move


@dataclass(frozen=True)
class DecisionKind:
    rules: Rules
    seats: int
    fits: Callable[[View], bool]


def _in_phase(phase: Phase) -> Callable[[View], bool]:
    return lambda view: view.phase is phase


def _is_second_gift(view: View) -> bool:
    return view.phase is Phase.EXCHANGE and view.history[-1].move.kind is Kind.GIVE


def _is_lead(view: View) -> bool:
    return view.phase is Phase.TRICKS and not view.trick


def _can_marry(view: View) -> bool:
    return any(move.kind is Kind.MARRY for move in view.legal)


def _follows_with_trumps(view: View) -> bool:
    return bool(view.trick and view.trump) and len(view.legal) > 1


def _can_claim_in_mid_trick(view: View) -> bool:
    return CLAIM in view.legal and bool(view.trick)


DECISION_KINDS = {
    "a bid": DecisionKind(_ONLINE, seats=4, fits=_in_phase(Phase.AUCTION)),
    "a forced pass": DecisionKind(_CLASSIC, seats=3, fits=lambda view: view.legal == (PASS,)),
    "a gift or a bomb": DecisionKind(_ONLINE, seats=4, fits=lambda view: BOMB in view.legal),
    "the second gift": DecisionKind(_ONLINE, seats=3, fits=_is_second_gift),
    "four nines": DecisionKind(_CLASSIC, seats=4, fits=_in_phase(Phase.FOUR_NINES)),
    "a final raise": DecisionKind(_CLASSIC, seats=4, fits=_in_phase(Phase.FINAL_RAISE)),
    "the first lead": DecisionKind(_ONLINE, seats=4, fits=_is_lead),
    "a marriage": DecisionKind(_ONLINE, seats=4, fits=_can_marry),
    "following with trumps": DecisionKind(_ONLINE, seats=3, fits=_follows_with_trumps),
    "a claim in mid-trick": DecisionKind(_ONLINE, seats=4, fits=_can_claim_in_mid_trick),
    "a vote on a claim": DecisionKind(_ONLINE, seats=4, fits=_in_phase(Phase.VOTE)),
    "the last card": DecisionKind(_CLASSIC, seats=4, fits=lambda view: len(view.hand) == 1),
    "a gift at two seats": DecisionKind(_CLASSIC, seats=2, fits=_in_phase(Phase.EXCHANGE)),
    "a card at two seats": DecisionKind(_ONLINE, seats=2, fits=lambda view: len(view.trick) == 1),
}


def plausible_move(view: View, rng: Random) -> Move:
    """Random, but with low bids and few claims, so that deals get played out."""
    if view.phase in (Phase.AUCTION, Phase.FINAL_RAISE):
        return rng.choice(view.legal[:2])
    weights = [_CLAIM_WEIGHT if move == CLAIM else 1 for move in view.legal]
    (move,) = rng.choices(view.legal, weights)
    return move


def positions(kind_name: str) -> Iterator[tuple[Match, int]]:
    """Endless matches, each stopped in its first deal where a seat has this kind of decision, with that seat."""
    kind = DECISION_KINDS[kind_name]
    for number in count():
        rng = Random(number)
        match = Match.from_key(kind.rules, kind.seats, f"{kind_name} {number}".encode())
        while match.waiting and len(match.deals) == 1:
            view = match.view(match.waiting[0])
            if kind.fits(view):
                yield match, view.seat
                break
            match.apply(view.seat, plausible_move(view, rng))
