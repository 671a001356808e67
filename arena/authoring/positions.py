"""A position for every kind of decision, found by seeded play."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from arena.game.match import Match
from arena.game.moves import BOMB, CLAIM, PASS, Kind, Move
from arena.game.rules import PRESETS, SEAT_COUNTS, Rules
from arena.game.view import Phase, View

_ONLINE = Rules.of("online")
_CLASSIC = Rules.of("classic")
_CLAIM_WEIGHT = 0.1  # against 1 for any other move
_DEALS_SEARCHED = 1500  # in a row; the rarest decision, four nines, comes in about one deal of 200


@dataclass(frozen=True)
class Contest:
    """What a bot is written for. None stands for every preset, or for every number of seats."""

    rules: Rules | None = None
    seats: int | None = None

    @property
    def rule_sets(self) -> list[Rules]:
        return [self.rules] if self.rules else list(PRESETS.values())

    @property
    def seat_counts(self) -> tuple[int, ...]:
        return (self.seats,) if self.seats else SEAT_COUNTS


ANY_CONTEST = Contest()


@dataclass(frozen=True)
class DecisionKind:
    rules: Rules  # these two apply unless the contest has its own
    seats: int
    fits: Callable[[View], bool]
    switch: str | None = None  # without which it does not arise; this only saves searching for it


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


_AT_ANY_TABLE = {
    "a bid": DecisionKind(_ONLINE, seats=4, fits=_in_phase(Phase.AUCTION)),
    "a forced pass": DecisionKind(
        _CLASSIC, seats=3, fits=lambda view: view.legal == (PASS,), switch="high_bid_needs_marriage"
    ),
    "a gift or a bomb": DecisionKind(_ONLINE, seats=4, fits=lambda view: BOMB in view.legal, switch="bombs"),
    "the second gift": DecisionKind(_ONLINE, seats=3, fits=_is_second_gift),
    "four nines": DecisionKind(_CLASSIC, seats=4, fits=_in_phase(Phase.FOUR_NINES), switch="four_nines"),
    "a final raise": DecisionKind(_CLASSIC, seats=4, fits=_in_phase(Phase.FINAL_RAISE), switch="final_raise"),
    "the first lead": DecisionKind(_ONLINE, seats=4, fits=_is_lead),
    "a marriage": DecisionKind(_ONLINE, seats=4, fits=_can_marry),
    "following with trumps": DecisionKind(_ONLINE, seats=3, fits=_follows_with_trumps),
    "a claim in mid-trick": DecisionKind(_ONLINE, seats=4, fits=_can_claim_in_mid_trick, switch="claims"),
    "a vote on a claim": DecisionKind(_ONLINE, seats=4, fits=_in_phase(Phase.VOTE), switch="claims"),
    "the last card": DecisionKind(_CLASSIC, seats=4, fits=lambda view: len(view.hand) == 1),
}
_AT_TWO_SEATS = {
    "a gift at two seats": DecisionKind(_CLASSIC, seats=2, fits=_in_phase(Phase.EXCHANGE)),
    "a card at two seats": DecisionKind(_ONLINE, seats=2, fits=lambda view: len(view.trick) == 1),
}
DECISION_KINDS = _AT_ANY_TABLE | _AT_TWO_SEATS


def plausible_move(view: View, rng: Random) -> Move:
    """Random, but with low bids and few claims, so that deals get played out."""
    if view.phase in (Phase.AUCTION, Phase.FINAL_RAISE):
        return rng.choice(view.legal[:2])
    weights = [_CLAIM_WEIGHT if move == CLAIM else 1 for move in view.legal]
    (move,) = rng.choices(view.legal, weights)
    return move


def decision_kinds(contest: Contest) -> list[str]:
    """Those that arise in such a contest."""
    names = _AT_ANY_TABLE if contest.seats else DECISION_KINDS
    return [name for name in names if next(positions(name, contest), None)]


def positions(kind_name: str, contest: Contest = ANY_CONTEST) -> Iterator[tuple[Match, int]]:
    """Matches, each stopped in its first deal where a seat has this kind of decision, with that seat.

    There are none if the contest has no such decision.
    """
    kind = DECISION_KINDS[kind_name]
    kind = replace(kind, rules=contest.rules or kind.rules, seats=contest.seats or kind.seats)
    if kind.switch and not getattr(kind.rules, kind.switch):
        return
    last_found = 0
    for number in count():
        if number > last_found + _DEALS_SEARCHED:
            return
        rng = Random(number)
        match = Match.from_key(kind.rules, kind.seats, f"{kind_name} {number}".encode())
        while match.waiting and len(match.deals) == 1:
            view = match.view(match.waiting[0])
            if kind.fits(view):
                last_found = number
                yield match, view.seat
                break
            match.apply(view.seat, plausible_move(view, rng))
