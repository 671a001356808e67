"""What one seat may know: of a deal in play, of a finished deal and of a finished match."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, fields
from enum import IntEnum, StrEnum
from random import Random
from typing import Any

from arena.game.cards import Card, Suit, spell
from arena.game.deadline import DEADLINE
from arena.game.moves import Kind, Move, Turn
from arena.game.remarks import marks
from arena.game.rules import Rules
from arena.game.sheet import Sheet

_PARTS_WITH_A_CARD = (Kind.PLAY, Kind.MARRY, Kind.GIVE, Kind.DISCARD)


class Phase(IntEnum):
    """The step that a deal has reached."""

    UNKNOWN = 0  # a step from a newer referee
    AUCTION = 1
    EXCHANGE = 2  # giving or discarding cards, or the bomb
    FOUR_NINES = 3
    FINAL_RAISE = 4
    TRICKS = 5
    VOTE = 6  # on a claim
    OVER = 7


class End(StrEnum):
    """Why a match ended."""

    TARGET = "target"
    DEAL_LIMIT = "deal_limit"
    FORFEIT = "forfeit"
    UNKNOWN = "unknown"  # a reason from a newer referee


class _Noted:
    """What a bot says of a decision. These are no fields of a view, since they are no part of the position."""

    __slots__ = ("_note", "_values")
    _note: str
    _values: dict[Move, float]  # it is there only if they are wanted

    @property
    def wants_values(self) -> bool:
        """Whether this is a review, which reads what `values` is given."""
        return hasattr(self, "_values")

    def values(self, points_by_move: Mapping[Move, float]) -> None:
        """Say what moves are worth, in points of the deal's score. Only their differences count."""
        if self.wants_values:
            self._values.update((move, float(points)) for move, points in points_by_move.items())

    def note(self, text: object) -> None:
        """Keep a line beside this decision, for the bot's author. A further call adds to it."""
        earlier = note_on(self)
        self._note = f"{earlier}; {text}" if earlier else str(text)


def note_on(view: _Noted) -> str:
    return getattr(view, "_note", "")


def ask_for_values(view: _Noted) -> None:
    view._values = {}


def values_on(view: _Noted) -> dict[Move, float]:
    return view._values


@dataclass(slots=True, repr=False, init=False)
class View(_Noted):
    """One seat's whole knowledge of the deal. Tuples "by seat" have an item for every seat at the table."""

    sheet: Sheet
    seat: int
    phase: Phase
    declarer: int  # in the auction, the seat with the highest bid so far
    contract: int  # in the auction, that bid
    trump: Suit | None
    hand: tuple[Card, ...]
    talon: tuple[Card, ...]  # empty unless this seat has seen it
    shown: tuple[Card, ...]  # after a claim, what the declarer still holds
    trick: tuple[Card, ...]  # the cards on the table, in the order played
    points: tuple[int, ...]  # by seat: cards won and marriages declared in this deal
    legal: tuple[Move, ...]  # empty when the seat is not to move
    history: tuple[Turn, ...]  # the moves so far as this seat saw them, from the automatic `bid 100`
    seed: int = 0
    _rng: Random | None = field(default=None, compare=False)

    def __init__(
        self,
        sheet: Sheet,
        seat: int,
        phase: Phase,
        declarer: int,
        contract: int,
        trump: Suit | None,
        hand: tuple[Card, ...],
        talon: tuple[Card, ...],
        shown: tuple[Card, ...],
        trick: tuple[Card, ...],
        points: tuple[int, ...],
        legal: tuple[Move, ...],
        history: tuple[Turn, ...],
        seed: int = 0,
        _rng: Random | None = None,
        **of_the_sheet: Any,
    ) -> None:
        """`of_the_sheet` lets `dataclasses.replace` change such as `totals` too."""
        self.sheet = sheet.changed(**of_the_sheet) if of_the_sheet else sheet
        self.seat = seat
        self.phase = phase
        self.declarer = declarer
        self.contract = contract
        self.trump = trump
        self.hand = hand
        self.talon = talon
        self.shown = shown
        self.trick = trick
        self.points = points
        self.legal = legal
        self.history = history
        self.seed = seed
        self._rng = _rng

    @staticmethod
    def parse(text: str) -> "View":
        """From what `print(view)` shows, or a shorter form of it. An impossible position raises ValueError."""
        from arena.game.positions import parse_view  # it rests on sampling, which rests on views

        return parse_view(text)

    @property
    def time_left(self) -> float:
        """Seconds until the reply is due. It is infinite where there is no clock."""
        return DEADLINE.seconds_left()

    @property
    def rng(self) -> Random:
        """Random numbers seeded for this decision, so that a run can be repeated."""
        if self._rng is None:
            self._rng = Random(self.seed)
        return self._rng

    @property
    def rules(self) -> Rules:
        return self.sheet.rules

    @rules.setter
    def rules(self, rules: Rules) -> None:
        self.sheet = self.sheet.changed(rules=rules)

    @property
    def seats(self) -> int:
        return len(self.sheet.totals)

    @property
    def deal(self) -> int:
        """The deal's number in the match, from 1, redeals included."""
        return self.sheet.deal

    @deal.setter
    def deal(self, deal: int) -> None:
        self.sheet = self.sheet.changed(deal=deal)

    @property
    def dealer(self) -> int:
        return self.sheet.dealer

    @dealer.setter
    def dealer(self, dealer: int) -> None:
        self.sheet = self.sheet.changed(dealer=dealer)

    @property
    def active(self) -> tuple[int, ...]:
        """The seats that hold cards in this deal, clockwise from the dealer's left."""
        return self.sheet.active

    @property
    def totals(self) -> tuple[int, ...]:
        """By seat, before this deal."""
        return self.sheet.totals

    @totals.setter
    def totals(self, totals: tuple[int, ...]) -> None:
        self.sheet = self.sheet.changed(totals=totals)

    @property
    def bombs(self) -> tuple[int, ...]:
        """By seat, the bombs used before this deal."""
        return self.sheet.bombs

    @bombs.setter
    def bombs(self, bombs: tuple[int, ...]) -> None:
        self.sheet = self.sheet.changed(bombs=bombs)

    @property
    def bolts(self) -> tuple[int, ...]:
        """By seat, the bolts towards the next penalty, before this deal."""
        return self.sheet.bolts

    @bolts.setter
    def bolts(self, bolts: tuple[int, ...]) -> None:
        self.sheet = self.sheet.changed(bolts=bolts)

    @property
    def barrel_tries(self) -> tuple[int, ...]:
        """By seat, the tries used on the barrel before this deal."""
        return self.sheet.tries

    @barrel_tries.setter
    def barrel_tries(self, barrel_tries: tuple[int, ...]) -> None:
        self.sheet = self.sheet.changed(barrel_tries=barrel_tries)

    def __hash__(self) -> int:
        return hash((self.seat, self.seed, self.hand, self.history))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has its own `rng`, which goes on from where this one has got to."""
        values = {each.name: getattr(self, each.name) for each in fields(View)}
        values["_rng"] = copy(self._rng)
        return View, tuple(values.values())

    def __repr__(self) -> str:
        """The position, as logs and errors show it."""
        step = self.phase.name.lower().replace("_", " ")
        lines = {
            "position": f"deal {self.deal}, {step}, seat {self.seat} of {self.seats}, {self.rules.describe()}",
            "totals": spell(self.totals),
            "bombs": spell(self.bombs) if any(self.bombs) else "",
            "marks": "; ".join(f"seat {seat}: {mark}" for seat, mark in enumerate(marks(self.sheet)) if mark),
            "contract": f"{self.contract} by seat {self.declarer}",
            "moves": ", ".join(map(str, self.history)),
            "talon": spell(self.talon),
            "shown": spell(self.shown),
            "trumps": str(self.trump or ""),
            "trick": spell(self.trick),
            "hand": spell(self.hand),
            "legal": ", ".join(map(str, self.legal)),
            "seed": str(self.seed or ""),
        }
        return "\n".join(f"{label:9}{text}" for label, text in lines.items() if text)


def hand_sizes(view: View) -> list[int]:
    """By seat, how many cards it holds now."""
    layout = view.sheet.layout
    sizes = [layout.hand_size if seat in view.active else 0 for seat in range(layout.seats)]
    if view.phase is not Phase.AUCTION:
        sizes[view.declarer] += layout.talon_size
    for turn in view.history:
        move = turn.move
        if move.to is not None:
            sizes[move.to] += 1
        if move.kind in _PARTS_WITH_A_CARD:
            sizes[turn.seat] -= 1
    return sizes


@dataclass(frozen=True, slots=True)
class DealResult:
    """How a deal ended: the seat's last view of it, and the change in each seat's total."""

    view: View
    scores: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class MatchResult:
    """How a match ended. After a forfeit, the seat in last place is the one that forfeited."""

    seat: int
    totals: tuple[int, ...]
    places: tuple[int, ...]
    end: End
