"""What one seat may know: of a deal in play, of a finished deal and of a finished match."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from random import Random
from typing import Any

from arena.game.cards import Card, Suit, spell
from arena.game.moves import Move, Turn
from arena.game.rules import Rules
from arena.game.sheet import Sheet


class Phase(IntEnum):
    """The step that a deal has reached."""

    UNKNOWN = 0  # a step from a newer referee
    AUCTION = 1
    EXCHANGE = 2  # giving cards, or the bomb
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


@dataclass(slots=True, eq=False, repr=False)
class View:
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
    _rng: Random | None = None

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

    def __reduce__(self) -> tuple[type["View"], tuple[Any, ...]]:
        known = (self.hand, self.talon, self.shown, self.trick, self.points, self.legal, self.history, self.seed)
        return View, (self.sheet, self.seat, self.phase, self.declarer, self.contract, self.trump, *known)

    def __repr__(self) -> str:
        """The position, as logs and errors show it."""
        step = self.phase.name.lower().replace("_", " ")
        lines = {
            "position": f"deal {self.deal}, {step}, seat {self.seat} of {self.seats}, {self.rules.preset} rules",
            "totals": spell(self.totals),
            "contract": f"{self.contract} by seat {self.declarer}",
            "moves": ", ".join(map(str, self.history)),
            "talon": spell(self.talon),
            "shown": spell(self.shown),
            "trumps": str(self.trump or ""),
            "trick": spell(self.trick),
            "hand": spell(self.hand),
            "legal": ", ".join(map(str, self.legal)),
        }
        return "\n".join(f"{label:9}{text}" for label, text in lines.items() if text)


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
