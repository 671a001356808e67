"""The scoring rules, in the order in which they apply. See docs/adding-a-rule.md.

Each takes one seat's `state` as the rules above it left it, and returns the next. `sheet` is as the deal began.
No rule is applied to a redeal.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from arena.game.bidding import marriage_points
from arena.game.cards import Rank, mask_of
from arena.game.outcome import BOMBED, FAILED, MADE, PLAYED_OUT, DealOutcome

if TYPE_CHECKING:
    from arena.game.sheet import Sheet

PENALTY = 120  # for the third bolt, the third try on the barrel, and each third bomb under `rospisat`
PENALTY_AT = 3
ROSPISAT_PAYMENT = 60  # to each defender
RESET_TOTAL = 555


class SeatState(NamedTuple):
    """What a seat carries from one deal to the next. Each field is also one of SeatState in game.proto."""

    total: int = 0
    bombs: int = 0  # how many it has used
    bolts: int = 0  # since the last penalty
    tries: int = 0  # used on the barrel

    def plus(self, points: int) -> SeatState:
        return tuple.__new__(SeatState, (self.total + points, *self[1:]))  # `_replace` takes twice as long


Rule = Callable[[SeatState, int, DealOutcome, "Sheet"], SeatState]
SCORING_RULES: dict[Rule, str] = {}  # each rule, and the reason that it gives for a change in a total


def scoring_rule(reason: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        SCORING_RULES[rule] = reason
        return rule

    return register


def bomb_payment(seats: int) -> int:
    """What a bomb that is not free pays each other seat."""
    return 40 if seats == 4 else 60


def rounded(taken: int, step: int) -> int:
    """What a defender's points are worth. Halves go up."""
    return (taken + step // 2) // step * step


@scoring_rule("the contract")
def contract(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    if seat != outcome.declarer:
        return state
    if outcome.ending is MADE:
        return state.plus(outcome.contract)
    if outcome.ending is FAILED:
        return state.plus(-outcome.contract)
    return state


@scoring_rule("points taken in defence")
def defence(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    taken = outcome.points[seat]
    if seat == outcome.declarer or outcome.ending not in PLAYED_OUT or not taken:
        return state
    return state.plus(rounded(taken, sheet.rules.round_to))


@scoring_rule("the talon")
def sitters_talon(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    if not sheet.rules.sitter_ace or seat in sheet.active or outcome.ending is BOMBED:
        return state
    aces = [card for card in outcome.talon if card.rank is Rank.ACE]
    return state.plus(len(aces) * sheet.rules.sitter_ace + marriage_points(mask_of(outcome.talon)))


@scoring_rule("a bomb")
def bomb(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    if outcome.ending is not BOMBED:
        return state
    if seat == outcome.declarer:
        return state._replace(bombs=state.bombs + 1)
    if sheet.rules.rospisat:
        return state.plus(ROSPISAT_PAYMENT) if seat in sheet.active else state
    is_free = sheet.seats[outcome.declarer].bombs == 0
    return state if is_free else state.plus(bomb_payment(len(sheet.seats)))


@scoring_rule("third bomb")
def third_bomb(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    has_bombed = outcome.ending is BOMBED and seat == outcome.declarer
    if has_bombed and sheet.rules.rospisat and state.bombs % PENALTY_AT == 0:
        return state.plus(-PENALTY)
    return state


@scoring_rule("locked")
def lock(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    if sheet.rules.lock and sheet.is_locked(seat) and seat != outcome.declarer:
        return state._replace(total=sheet.totals[seat])
    return state


@scoring_rule("on the barrel")
def no_gain_on_barrel(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    if sheet.rules.barrel and sheet.is_on_barrel(seat) and seat != outcome.declarer:
        return state._replace(total=sheet.totals[seat])
    return state


@scoring_rule("third bolt")
def bolt(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    if not sheet.rules.bolts or outcome.ending is BOMBED or sheet.is_on_barrel(seat):
        return state
    if seat not in sheet.active or seat in outcome.trick_winners:
        return state
    if state.bolts + 1 < PENALTY_AT:
        return state._replace(bolts=state.bolts + 1)
    return state._replace(total=state.total - PENALTY, bolts=0)


@scoring_rule("stopped at the barrel")
def barrel(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    rules = sheet.rules
    if rules.barrel and rules.barrel <= state.total < rules.target:
        return state._replace(total=rules.barrel)
    return state


@scoring_rule("third try on the barrel")
def barrel_try(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    if not sheet.rules.barrel or not sheet.is_on_barrel(seat):
        return state
    if state.total != sheet.rules.barrel:
        return state._replace(tries=0)
    if seat not in sheet.active:
        return state
    if state.tries + 1 < PENALTY_AT:
        return state._replace(tries=state.tries + 1)
    return state._replace(total=state.total - PENALTY, tries=0)


@scoring_rule("a total of 555")
def reset_555(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    if sheet.rules.reset_555 and abs(state.total) == RESET_TOTAL and state.total < sheet.rules.target:
        return state._replace(total=0)
    return state
