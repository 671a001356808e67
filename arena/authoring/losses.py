"""What a review's mistakes cost, by the values that the reviewing bot gave."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from arena.game.moves import Move
from arena.game.record import MatchRecord
from arena.game.view import Phase, View

SMALLEST_MISTAKE = 3.0  # points
SECOND_OPINIONS = 2  # each with a seed of its own
ROLES = ("bidder", "declarer", "defender")
_MOST_LISTED = 20

Values = Mapping[Move, float]


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """Of one decision."""

    match: str
    decision: int
    move: int  # how many the seat had seen in that deal
    view: View
    played: Move
    best: Move
    values: Values  # beside the move that was played
    loss: float  # 0 unless it is a mistake

    @property
    def role(self) -> str:
        if self.view.phase is Phase.AUCTION:
            return "bidder"
        return "declarer" if self.view.seat == self.view.declarer else "defender"

    def to_json(self) -> dict[str, Any]:
        choices = {"played": str(self.played), "chosen": str(self.best)}
        return {"match": self.match, "decision": self.decision, **choices, "loss": round(self.loss, 1)}


def better_move(values: Values, played: Move) -> Move | None:
    """The best one, if the move that was played looks like a mistake beside it."""
    best = max(values, key=values.__getitem__)
    return best if values[best] - values[played] >= SMALLEST_MISTAKE else None


def confirmed_loss(second_opinions: Sequence[Values], played: Move, better: Move) -> float:
    """The first opinion is left out: it chose `better` partly for its luck, and so overstates the loss."""
    if not all(played in values and better in values for values in second_opinions):
        return 0.0
    gaps = [values[better] - values[played] for values in second_opinions]
    return fmean(gaps) if min(gaps) >= SMALLEST_MISTAKE else 0.0


def mean_values(opinions: Sequence[Values], played: Move) -> Values:
    """Beside the move that was played."""
    whole = [values for values in opinions if played in values]
    moves = dict.fromkeys(move for values in whole for move in values)
    return {move: fmean(values[move] - values[played] for values in whole if move in values) for move in moves}


@dataclass
class Losses:
    judged: int = 0  # decisions
    deals: int = 0  # in which the seat held cards
    by_phase: Counter[str] = field(default_factory=Counter)  # in thousandths of a point, like the next
    by_role: Counter[str] = field(default_factory=Counter)
    mistakes: int = 0
    costliest: list[Judgement] = field(default_factory=list)

    def add_match(self, record: MatchRecord, seat: int, judgements: Sequence[Judgement]) -> None:
        self.judged += len(judgements)
        self.deals += sum(bool(deal.hands[seat]) for deal in record.deals)
        mistakes = [each for each in judgements if each.loss]
        for each in mistakes:
            # In whole thousandths, so that the sums do not depend on which match ends first.
            self.by_phase[each.view.phase.name.lower()] += round(1000 * each.loss)
            self.by_role[each.role] += round(1000 * each.loss)
        self.mistakes += len(mistakes)
        found = [*self.costliest, *mistakes]
        self.costliest = sorted(found, key=lambda each: (-each.loss, each.match, each.decision))[:_MOST_LISTED]

    def for_a_deal(self, thousandths: int) -> float:
        return round(thousandths / 1000 / self.deals, 3)

    @property
    def loss(self) -> float:
        return self.for_a_deal(self.by_phase.total())

    def to_json(self, phases: Sequence[str]) -> dict[str, Any]:
        return {
            "loss": self.loss,
            "loss_by_phase": {phase: self.for_a_deal(self.by_phase[phase]) for phase in phases},
            "loss_by_role": {role: self.for_a_deal(self.by_role[role]) for role in ROLES},
            "costliest": [each.to_json() for each in self.costliest],
        }
