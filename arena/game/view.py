"""What one seat may know: of a deal in play, of a finished deal and of a finished match."""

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
    """A note is no field of a view, since it is no part of the position."""

    __slots__ = ("_note",)
    _note: str

    def note(self, text: object) -> None:
        """Keep a line beside this decision, for the bot's author. A further call adds to it."""
        earlier = note_on(self)
        self._note = f"{earlier}; {text}" if earlier else str(text)


def note_on(view: _Noted) -> str:
    return getattr(view, "_note", "")


@dataclass(slots=True, repr=False)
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

    @property
    def seats(self) -> int:
        return len(self.sheet.totals)

    @property
    def deal(self) -> int:
        """The deal's number in the match, from 1, redeals included."""
        return self.sheet.deal

    @property
    def dealer(self) -> int:
        return self.sheet.dealer

    @property
    def active(self) -> tuple[int, ...]:
        """The seats that hold cards in this deal, clockwise from the dealer's left."""
        return self.sheet.active

    @property
    def totals(self) -> tuple[int, ...]:
        """By seat, before this deal."""
        return self.sheet.totals

    @property
    def bombs(self) -> tuple[int, ...]:
        """By seat, the bombs used before this deal."""
        return self.sheet.bombs

    @property
    def bolts(self) -> tuple[int, ...]:
        """By seat, the bolts towards the next penalty, before this deal."""
        return self.sheet.bolts

    @property
    def barrel_tries(self) -> tuple[int, ...]:
        """By seat, the tries used on the barrel before this deal."""
        return self.sheet.tries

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
