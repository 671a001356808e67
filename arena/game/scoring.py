"""The scoring rules, in the order in which they apply. See docs/adding-a-rule.md.

Each takes one seat's `state` as the rules above it left it, and returns the next. `sheet` is as the deal began.
No rule is applied to a redeal.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from arena.game.outcome import BOMBED, FAILED, MADE, PLAYED_OUT, DealOutcome

if TYPE_CHECKING:
    from arena.game.sheet import Sheet


class SeatState(NamedTuple):
    """What a seat carries from one deal to the next. Each field is also one of SeatState in game.proto."""

    total: int = 0
    bombs: int = 0  # how many it has used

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
    step = sheet.rules.round_to
    steps = (taken + step // 2) // step  # halves go up
    return state.plus(steps * step)


@scoring_rule("a bomb")
def bomb(state: SeatState, seat: int, outcome: DealOutcome, sheet: Sheet) -> SeatState:
    if outcome.ending is not BOMBED:
        return state
    if seat == outcome.declarer:
        return state._replace(bombs=state.bombs + 1)
    is_free = sheet.seats[outcome.declarer].bombs == 0
    return state if is_free else state.plus(bomb_payment(len(sheet.seats)))
