"""A position for every kind of decision, found by seeded play."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from arena.game.bidding import HIGHEST_WITHOUT_MARRIAGE
from arena.game.cards import marriages
from arena.game.match import Match
from arena.game.moves import BOMB, CLAIM, PASS, Kind, Move
from arena.game.rules import PRESETS, SEAT_COUNTS, Rules
from arena.game.scoring import PENALTY_AT, SeatState
from arena.game.sheet import Sheet
from arena.game.view import Phase, View

_ONLINE = Rules.of("online")
_CLASSIC = Rules.of("classic")
_POLISH = Rules.of("polish")
_RUSSIAN = Rules.of("russian")
_LATE_DEAL = 13  # seat 0 deals it, at any number of seats
_LAST_BEFORE_PENALTY = PENALTY_AT - 1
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

    def insists_on(self, rules: Rules) -> bool:
        """A bot that was written before the later presets must still pass, unless one of them is asked for."""
        return self.rules is not None or rules in (_ONLINE, _CLASSIC)


ANY_CONTEST = Contest()


@dataclass(frozen=True)
class DecisionKind:
    rules: Rules  # these two apply unless the contest has its own
    seats: int
    fits: Callable[[View], bool]
    arises: Callable[[Sheet], bool] = lambda sheet: True  # whether it can, in a deal that begins with this sheet
    standing: Callable[[Rules], SeatState] | None = None  # of every seat, if it comes only late in a match

    def sheet(self) -> Sheet:
        if not self.standing:
            return Sheet.first(self.rules, self.seats)
        deal = min(_LATE_DEAL, self.rules.deal_limit)
        return Sheet(self.rules, deal, dealer=0, seats=(self.standing(self.rules),) * self.seats)


def _with(*switches: str) -> Callable[[Sheet], bool]:
    """Any one of them will do."""
    return lambda sheet: any(getattr(sheet.rules, switch) for switch in switches)


def _has_discards(sheet: Sheet) -> bool:
    return sheet.layout.discards > 0


def _has_gifts(sheet: Sheet) -> bool:
    return not _has_discards(sheet)


def _in_phase(phase: Phase) -> Callable[[View], bool]:
    return lambda view: view.phase is phase


def _is_second(kind: Kind) -> Callable[[View], bool]:
    return lambda view: view.phase is Phase.EXCHANGE and view.history[-1].move.kind is kind


def _can_bomb(view: View) -> bool:
    return BOMB in view.legal


def _can_bid_on_a_marriage(view: View) -> bool:
    return view.phase is Phase.AUCTION and view.legal[-1].amount > HIGHEST_WITHOUT_MARRIAGE


def _is_outbid_with_a_marriage(view: View) -> bool:
    """A good hand, for which the bids that a bot has in mind may be gone."""
    return view.phase is Phase.AUCTION and view.contract >= HIGHEST_WITHOUT_MARRIAGE and bool(marriages(view.hand))


def _cannot_raise(view: View) -> bool:
    return view.phase is Phase.FINAL_RAISE and len(view.legal) == 1


def _defends(view: View) -> bool:
    return view.phase is Phase.TRICKS and view.seat != view.declarer and len(view.legal) > 1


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
    "a late bid": DecisionKind(_ONLINE, seats=4, fits=_is_outbid_with_a_marriage),
    "a forced pass": DecisionKind(
        _CLASSIC,
        seats=3,
        fits=lambda view: view.legal == (PASS,),
        arises=_with("high_bid_needs_marriage", "marriages_cap_bids"),
    ),
    "a gift or a bomb": DecisionKind(
        _ONLINE, seats=4, fits=_can_bomb, arises=lambda sheet: sheet.rules.bombs and _has_gifts(sheet)
    ),
    "the second gift": DecisionKind(
        _ONLINE, seats=3, fits=_is_second(Kind.GIVE), arises=lambda sheet: sheet.layout.players > 2
    ),
    "four nines": DecisionKind(_CLASSIC, seats=4, fits=_in_phase(Phase.FOUR_NINES), arises=_with("four_nines")),
    "a final raise": DecisionKind(_CLASSIC, seats=4, fits=_in_phase(Phase.FINAL_RAISE), arises=_with("final_raise")),
    "the first lead": DecisionKind(_ONLINE, seats=4, fits=_is_lead),
    "a marriage": DecisionKind(_ONLINE, seats=4, fits=_can_marry),
    "following with trumps": DecisionKind(_ONLINE, seats=3, fits=_follows_with_trumps),
    "a claim in mid-trick": DecisionKind(_ONLINE, seats=4, fits=_can_claim_in_mid_trick, arises=_with("claims")),
    "a vote on a claim": DecisionKind(_ONLINE, seats=4, fits=_in_phase(Phase.VOTE), arises=_with("claims")),
    "the last card": DecisionKind(_CLASSIC, seats=4, fits=lambda view: len(view.hand) == 1),
}
_AT_TWO_SEATS = {
    "a gift at two seats": DecisionKind(_CLASSIC, seats=2, fits=_in_phase(Phase.EXCHANGE), arises=_has_gifts),
    "a card at two seats": DecisionKind(_ONLINE, seats=2, fits=lambda view: len(view.trick) == 1),
}
_LOCKED = DecisionKind(
    _POLISH,
    seats=3,
    fits=_in_phase(Phase.AUCTION),
    arises=lambda sheet: sheet.is_locked(0),
    standing=lambda rules: SeatState(total=rules.lock),
)
_ON_THE_LAST_TRY = DecisionKind(
    _RUSSIAN,
    seats=3,
    fits=_in_phase(Phase.AUCTION),
    arises=lambda sheet: sheet.is_on_barrel(0),
    standing=lambda rules: SeatState(total=rules.barrel, tries=_LAST_BEFORE_PENALTY),
)
_UNDER_HOUSE_RULES = {
    "the first discard": DecisionKind(_POLISH, seats=2, fits=_in_phase(Phase.EXCHANGE), arises=_has_discards),
    "the second discard": DecisionKind(_RUSSIAN, seats=2, fits=_is_second(Kind.DISCARD), arises=_has_discards),
    "unseen discards": DecisionKind(_POLISH, seats=2, fits=_defends, arises=_has_discards),
    "a capped bid": DecisionKind(_POLISH, seats=3, fits=_can_bid_on_a_marriage, arises=_with("marriages_cap_bids")),
    "a capped raise": DecisionKind(
        _POLISH,
        seats=4,
        fits=_cannot_raise,
        arises=lambda sheet: sheet.rules.marriages_cap_bids and sheet.rules.final_raise,
    ),
    "a bid when locked": _LOCKED,
    "a defence when locked": replace(_LOCKED, fits=_defends),
    "a bid on the barrel": _ON_THE_LAST_TRY,
    "no bomb on the barrel": replace(_ON_THE_LAST_TRY, fits=_in_phase(Phase.EXCHANGE)),
    "a defence on two bolts": DecisionKind(
        _RUSSIAN,
        seats=4,
        fits=_defends,
        arises=_with("bolts"),
        standing=lambda rules: SeatState(bolts=_LAST_BEFORE_PENALTY),
    ),
    "a third bomb": DecisionKind(
        _RUSSIAN,
        seats=3,
        fits=_can_bomb,
        arises=lambda sheet: sheet.rules.bombs and sheet.rules.rospisat,
        standing=lambda rules: SeatState(bombs=_LAST_BEFORE_PENALTY),
    ),
}
DECISION_KINDS = _AT_ANY_TABLE | _AT_TWO_SEATS | _UNDER_HOUSE_RULES


def plausible_move(view: View, rng: Random) -> Move:
    """Random, but with low bids and few claims, so that deals get played out."""
    if view.phase in (Phase.AUCTION, Phase.FINAL_RAISE):
        return rng.choice(view.legal[:2])
    weights = [_CLAIM_WEIGHT if move == CLAIM else 1 for move in view.legal]
    (move,) = rng.choices(view.legal, weights)
    return move


def decision_kinds(contest: Contest) -> list[str]:
    """Those that arise in such a contest."""
    names = _AT_ANY_TABLE | _UNDER_HOUSE_RULES if contest.seats else DECISION_KINDS
    return [name for name in names if next(positions(name, contest), None)]


def positions(kind_name: str, contest: Contest = ANY_CONTEST) -> Iterator[tuple[Match, int]]:
    """Matches, each stopped in the first deal that it plays, where a seat has this kind of decision, with that seat.

    There are none if the contest has no such decision.
    """
    kind = DECISION_KINDS[kind_name]
    kind = replace(kind, rules=contest.rules or kind.rules, seats=contest.seats or kind.seats)
    sheet = kind.sheet()
    if not kind.arises(sheet):
        return
    last_found = 0
    for number in count():
        if number > last_found + _DEALS_SEARCHED:
            return
        rng = Random(number)
        match = Match.from_key(kind.rules, kind.seats, f"{kind_name} {number}".encode(), sheet)
        while match.waiting and len(match.deals) == 1:
            view = match.view(match.waiting[0])
            if kind.fits(view):
                last_found = number
                yield match, view.seat
                break
            match.apply(view.seat, plausible_move(view, rng))
