"""The score sheet as a deal begins, and the step to the next one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from arena.game.layout import Layout
from arena.game.outcome import BOMBED, REDEALT, DealOutcome
from arena.game.rules import Rules
from arena.game.scoring import SCORING_RULES, SeatState

_BY_SEAT = {"totals": "total", "bombs": "bombs", "bolts": "bolts", "barrel_tries": "tries"}  # as a view names them


class ScorePart(NamedTuple):
    """One part of a seat's score for a deal."""

    reason: str
    points: int


@dataclass(frozen=True)
class Sheet:
    """All that one deal inherits from the match. It is public."""

    rules: Rules = field(hash=False)  # they are slow to hash, and the same on every sheet of a run
    deal: int  # counts from 1, redeals included
    dealer: int
    seats: tuple[SeatState, ...]
    # These follow from the rest. Bots read them at most decisions, so they are worked out once.
    totals: tuple[int, ...] = field(init=False, compare=False, repr=False)  # by seat
    layout: Layout = field(init=False, compare=False, repr=False)
    active: tuple[int, ...] = field(init=False, compare=False, repr=False)  # seats with cards, from the dealer's left

    def __post_init__(self) -> None:
        layout = Layout.of(len(self.seats), self.rules.two_talons)
        totals = tuple([state.total for state in self.seats])
        vars(self).update(totals=totals, layout=layout, active=layout.active(self.dealer))  # the class is frozen

    @staticmethod
    def first(rules: Rules, seats: int) -> "Sheet":
        return Sheet(rules, deal=1, dealer=0, seats=(SeatState(),) * seats)

    def changed(self, **changes: Any) -> "Sheet":
        """By the names that a view has for its parts."""
        seats = self.seats
        for name, value in changes.items():
            if name in _BY_SEAT:
                if len(value) != len(seats):
                    raise ValueError(f"{name} needs a number for each of the {len(seats)} seats, not {value!r}")
                seats = tuple(seat._replace(**{_BY_SEAT[name]: each}) for seat, each in zip(seats, value, strict=True))
            elif name not in ("rules", "deal", "dealer"):
                raise TypeError(f"a view has no field {name!r} that can be changed")
        return replace(self, seats=seats, **{name: changes[name] for name in changes.keys() - _BY_SEAT.keys()})

    @property
    def bombs(self) -> tuple[int, ...]:
        """By seat, the bombs used."""
        return tuple([state.bombs for state in self.seats])

    @property
    def bolts(self) -> tuple[int, ...]:
        """By seat, the bolts towards the next penalty."""
        return tuple([state.bolts for state in self.seats])

    @property
    def tries(self) -> tuple[int, ...]:
        """By seat, the tries used on the barrel."""
        return tuple([state.tries for state in self.seats])

    def is_locked(self, seat: int) -> bool:
        """Whether the seat has reached the lock, and so gains only as the declarer."""
        return 0 < self.rules.lock <= self.totals[seat] < self.rules.target

    def is_on_barrel(self, seat: int) -> bool:
        return 0 < self.rules.barrel == self.totals[seat] < self.rules.target

    def may_bomb(self, seat: int) -> bool:
        return self.rules.bombs and not self.is_on_barrel(seat)

    def defenders(self, declarer: int) -> tuple[int, ...]:
        """Clockwise from the declarer."""
        at = self.active.index(declarer)
        return self.active[at + 1 :] + self.active[:at]

    def after(self, outcome: DealOutcome) -> "Sheet":
        """The sheet with which the next deal begins."""
        if outcome.ending is REDEALT:
            return Sheet(self.rules, self.deal + 1, self.dealer, seats=self.seats)
        seats = []
        for seat, state in enumerate(self.seats):
            for rule in SCORING_RULES:
                state = rule(state, seat, outcome, self)
            seats.append(state)
        next_dealer = (self.dealer + 1) % len(seats)
        return Sheet(self.rules, self.deal + 1, next_dealer, seats=tuple(seats))

    def reasons(self, outcome: DealOutcome, seat: int) -> list[ScorePart]:
        """Why the seat's score is what it is: a part for each rule that changed its total."""
        if outcome.ending is REDEALT:
            return []
        parts = []
        state = self.seats[seat]
        for rule, reason in SCORING_RULES.items():
            before = state.total
            state = rule(state, seat, outcome, self)
            if state.total != before:
                parts.append(ScorePart(reason, state.total - before))
        return parts

    def scores_up_to(self, later: "Sheet") -> tuple[int, ...]:
        """By seat, the change in its total."""
        return tuple([later.totals[seat] - total for seat, total in enumerate(self.totals)])

    def bomb_scores(self, declarer: int) -> tuple[int, ...]:
        """The scores if the declarer bombed."""
        outcome = DealOutcome(BOMBED, declarer, contract=0, points=[0] * len(self.seats))
        return self.scores_up_to(self.after(outcome))


def places_of(totals: Sequence[int], winner: int | None = None) -> tuple[int, ...]:
    """Highest first, equal totals sharing a place; `winner` comes first whatever its total."""
    standings = [(seat == winner, total) for seat, total in enumerate(totals)]
    best_first = sorted(standings, reverse=True)
    return tuple(best_first.index(standing) + 1 for standing in standings)
