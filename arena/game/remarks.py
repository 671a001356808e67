"""What is written on a score sheet beside the numbers. The terminal and the pages both take these words."""

from collections.abc import Sequence

from arena.game.outcome import DealOutcome
from arena.game.scoring import PENALTY_AT, SCORING_RULES, contract, defence
from arena.game.sheet import Sheet
from arena.text import count

_SELF_EVIDENT = {SCORING_RULES[contract], SCORING_RULES[defence]}
_ORDINALS = {1: "first", 2: "second"}  # the third costs points, so it is among the reasons


def marks(sheet: Sheet) -> list[str]:
    """By seat, how it stands apart from its total, as in "barrel, try 2 of 3". Most are empty."""
    return [", ".join(_marks_of(sheet, seat)) for seat in range(len(sheet.seats))]


def _marks_of(sheet: Sheet, seat: int) -> list[str]:
    state = sheet.seats[seat]
    found = []
    if sheet.is_locked(seat):
        found.append("locked")
    if sheet.is_on_barrel(seat):
        found.append(f"barrel, try {state.tries + 1} of {PENALTY_AT}")
    if state.bolts:
        found.append(count(state.bolts, "bolt"))
    bombs_towards_penalty = state.bombs % PENALTY_AT
    if sheet.rules.rospisat and bombs_towards_penalty:
        found.append(count(bombs_towards_penalty, "bomb"))
    return found


def remarks(sheet: Sheet, outcome: DealOutcome, names: Sequence[str]) -> list[tuple[str, str]]:
    """For each seat whose score needs explaining, its name and words such as "third bolt, -120".

    `sheet` is as the deal began.
    """
    after = sheet.after(outcome)
    found = []
    for seat, name in enumerate(names):
        parts = _reasons(sheet, outcome, seat) + _new_marks(sheet, after, seat)
        if parts:
            found.append((name, "; ".join(parts)))
    return found


def _reasons(sheet: Sheet, outcome: DealOutcome, seat: int) -> list[str]:
    """All of them or none, so that what is shown adds up to the score."""
    entries = sheet.reasons(outcome, seat)
    if all(entry.reason in _SELF_EVIDENT for entry in entries):
        return []
    return [f"{entry.reason}, {entry.points:+}" for entry in entries]


def _new_marks(before: Sheet, after: Sheet, seat: int) -> list[str]:
    found = []
    if after.bolts[seat] > before.bolts[seat]:
        found.append(f"{_ORDINALS[after.bolts[seat]]} bolt")
    if after.tries[seat] > before.tries[seat]:
        found.append(f"{_ORDINALS[after.tries[seat]]} try used")
    if after.is_on_barrel(seat) and not before.is_on_barrel(seat):
        found.append("now on the barrel")
    if before.is_on_barrel(seat) and after.totals[seat] < before.totals[seat]:
        found.append("off the barrel")
    if after.is_locked(seat) and not before.is_locked(seat):
        found.append("now locked")
    return found
