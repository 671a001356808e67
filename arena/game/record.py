"""The record of a finished match, and its JSON form: one line of `arena export`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from arena.game.cards import Card
from arena.game.deal_bytes import DealRecord, pack, unpack
from arena.game.moves import Move, Turn
from arena.game.rules import Rules
from arena.game.view import End, View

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

    def to_json(self) -> dict[str, Any]:
        return {"seat": self.seat, "kind": self.kind.value, "detail": self.detail}

    def places(self, seats: int) -> tuple[int, ...]:
        """The seat that forfeited is last, and the others share first place."""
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
    attempt: int = 0  # it changes the cards, where those of attempt 0 may have been seen

    @staticmethod
    def unplayed(match_id: str, series: str, rules: Rules, names: Sequence[str], fault: Fault) -> "MatchRecord":
        return MatchRecord(
            id=match_id,
            series=series,
            rules=rules,
            seats=tuple(names),
            packed=pack([]),
            totals=(0,) * len(names),
            places=fault.places(len(names)),
            end=End.FORFEIT,
            fault=fault,
        )

    @staticmethod
    def from_json(data: dict[str, Any]) -> "MatchRecord":
        return MatchRecord(
            id=data["id"],
            series=data["series"],
            # `play_match` takes values that no tournament does, such as Rules(target=10**6).
            rules=Rules.from_json(data["rules"], check_values=False),
            seats=tuple(data["seats"]),
            packed=pack([_deal_from_json(deal) for deal in data["deals"]]),
            totals=tuple(data["totals"]),
            places=tuple(data["places"]),
            end=End(data["end"]),
            fault=Fault.from_json(data["fault"]),
            attempt=data.get("attempt", 0),
        )

    @cached_property
    def deals(self) -> tuple[DealRecord, ...]:
        return unpack(self.packed)

    def decisions(self) -> Iterator[tuple[View, Move]]:
        """Each move that a seat made, forced ones too, with the view that it had."""
        from arena.game.replay import Replay  # it rests on matches, which make records

        if self.deals:
            replay = Replay(self)
            yield from ((replay.match.view(turn.seat), turn.move) for turn in replay)

    @property
    def ended_by_withdrawal(self) -> bool:
        return self.fault is not None and self.fault.kind is FaultKind.WITHDRAWN

    def to_json(self) -> dict[str, Any]:
        data = {
            "format": FORMAT,
            "id": self.id,
            "series": self.series,
            "rules": self.rules.to_json(),
            "seats": list(self.seats),
            "deals": [_deal_to_json(deal) for deal in self.deals],
            "totals": list(self.totals),
            "places": list(self.places),
            "end": self.end.value,
            "fault": self.fault.to_json() if self.fault else None,
        }
        if self.attempt:
            data["attempt"] = self.attempt
        return data

    def to_line(self) -> str:
        return json.dumps(self.to_json(), ensure_ascii=False)


def _deal_from_json(data: dict[str, Any]) -> DealRecord:
    return DealRecord(
        dealer=data["dealer"],
        hands=tuple(tuple(map(Card.parse, hand)) for hand in data["hands"]),
        talon=tuple(map(Card.parse, data["talon"])),
        turns=tuple(Turn(seat, Move.parse(move)) for seat, move in data["moves"]),
        scores=tuple(data["scores"]) if data["scores"] else None,
    )


def _deal_to_json(deal: DealRecord) -> dict[str, Any]:
    aside = {"aside": list(map(str, deal.aside))} if deal.aside else {}
    return {
        "dealer": deal.dealer,
        "hands": [list(map(str, hand)) for hand in deal.hands],
        "talon": list(map(str, deal.talon)),
        **aside,
        "moves": [[turn.seat, str(turn.move)] for turn in deal.turns],
        "scores": list(deal.scores) if deal.scores else None,
    }
