"""The record of a finished match, and its JSON form: one line of `arena export`."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from arena.game.cards import Card
from arena.game.moves import Move, Turn
from arena.game.packing import DealRecord, pack, unpack
from arena.game.rules import Rules
from arena.game.view import End

FORMAT = 1


class FaultKind(StrEnum):
    TIMEOUT = "timeout"
    CRASH = "crash"
    ILLEGAL = "illegal"
    PROTOCOL = "protocol"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Fault:
    """Why a seat forfeited. Records are published, so `detail` holds no word that a bot wrote."""

    seat: int
    kind: FaultKind
    detail: str

    @staticmethod
    def from_json(data: dict[str, Any] | None) -> "Fault | None":
        return Fault(data["seat"], FaultKind(data["kind"]), data["detail"]) if data else None

    def places(self, seats: int) -> tuple[int, ...]:
        return tuple(seats if seat == self.seat else 1 for seat in range(seats))


@dataclass(frozen=True)
class MatchRecord:
    """A finished match. Tuples run by seat."""

    id: str
    series: str
    rules: Rules
    seats: tuple[str, ...]  # the bots' names
    packed: bytes  # `deals`, unpacked on demand
    totals: tuple[int, ...]
    places: tuple[int, ...]
    end: End
    fault: Fault | None
    attempt: int = 0  # with remote bots, which start of the tournament dealt these cards

    @staticmethod
    def unplayed(match_id: str, series: str, rules: Rules, names: Sequence[str], fault: Fault) -> "MatchRecord":
        totals, places = (0,) * len(names), fault.places(len(names))
        return MatchRecord(match_id, series, rules, tuple(names), pack([]), totals, places, End.FORFEIT, fault)

    @staticmethod
    def from_json(data: dict[str, Any]) -> "MatchRecord":
        deals = [
            DealRecord(
                deal["dealer"],
                tuple(tuple(map(Card.parse, hand)) for hand in deal["hands"]),
                tuple(map(Card.parse, deal["talon"])),
                tuple(Turn.of(seat, Move.parse(move)) for seat, move in deal["moves"]),
                deal["scores"] and tuple(deal["scores"]),
            )
            for deal in data["deals"]
        ]
        outcome = (tuple(data["totals"]), tuple(data["places"]), End(data["end"]), Fault.from_json(data["fault"]))
        heading = (data["id"], data["series"], Rules(**data["rules"]), tuple(data["seats"]))
        return MatchRecord(*heading, pack(deals), *outcome, data.get("attempt", 0))

    @cached_property
    def deals(self) -> tuple[DealRecord, ...]:
        return unpack(self.packed)

    def to_json(self) -> dict[str, Any]:
        deals = [
            {
                "dealer": deal.dealer,
                "hands": [list(map(str, hand)) for hand in deal.hands],
                "talon": list(map(str, deal.talon)),
                "moves": [[turn.seat, str(turn.move)] for turn in deal.turns],
                "scores": deal.scores and list(deal.scores),
            }
            for deal in self.deals
        ]
        fault = self.fault and {"seat": self.fault.seat, "kind": self.fault.kind.value, "detail": self.fault.detail}
        return {
            "format": FORMAT,
            "id": self.id,
            "series": self.series,
            "rules": asdict(self.rules),
            "seats": list(self.seats),
            "deals": deals,
            "totals": list(self.totals),
            "places": list(self.places),
            "end": self.end.value,
            "fault": fault,
        } | ({"attempt": self.attempt} if self.attempt else {})

    def to_line(self) -> str:
        return json.dumps(self.to_json(), ensure_ascii=False)
