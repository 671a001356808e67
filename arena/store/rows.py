"""From a played match to the rows that store it, and back."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, Literal

from arena.game.deal_bytes import check_packed
from arena.game.notes import Note
from arena.game.played import Evidence, Played, ThinkTime
from arena.game.record import Fault, MatchRecord
from arena.game.rules import Rules
from arena.game.view import End

Result = Literal["won", "lost", "forfeited", "void"]
_TIME_DIGITS = 6  # microseconds


class DamagedRow(Exception):
    """A stored match cannot be read."""


def result_of(record: MatchRecord, seat: int) -> Result:
    if record.fault:
        return "forfeited" if record.fault.seat == seat else "void"
    return "won" if record.places[seat] == 1 else "lost"


def match_row(played: Played, entrant_ids: Mapping[str, int]) -> dict[str, object]:
    record = played.record
    return {
        "number": played.number,
        "id": record.id,
        "series": record.series,
        "attempt": record.attempt,
        "seats": [entrant_ids[name] for name in record.seats],
        "totals": record.totals,
        "places": record.places,
        "end": record.end.value,
        "fault": asdict(record.fault) if record.fault else None,
        "times": [_time_list(time) for time in played.times],
        "evidence": asdict(played.evidence) if played.evidence else None,
        "deals": record.packed,
    }


def _time_list(time: ThinkTime) -> list[float]:
    """In the order of ThinkTime's fields. An older row is shorter, and the rest take their defaults."""
    all_seconds = (time.seconds, time.longest, time.processor, time.grace)
    return [time.decisions, *(round(seconds, _TIME_DIGITS) for seconds in all_seconds)]


def seat_rows(played: Played, entrant_ids: Mapping[str, int]) -> list[dict[str, object]]:
    return [
        {"entrant": entrant_ids[name], "number": played.number, "result": result_of(played.record, seat)}
        for seat, name in enumerate(played.record.seats)
    ]


def pack_notes(notes: Sequence[Note]) -> bytes:
    return zlib.compress(json.dumps(notes, ensure_ascii=False).encode())


def unpack_notes(packed: bytes) -> list[Note]:
    try:
        return [Note(*note) for note in json.loads(zlib.decompress(packed))]
    except (zlib.error, ValueError, TypeError) as error:
        raise DamagedRow(str(error)) from None


def played_from(row: Any, names: Sequence[str], rules: Rules) -> Played:
    try:
        check_packed(row.deals)
        played = _played_from(row, names, rules)
    except (ValueError, TypeError, LookupError) as error:
        raise DamagedRow(str(error)) from None
    record = played.record
    if not len(record.seats) == len(record.totals) == len(record.places) == len(played.times):
        raise DamagedRow("its results do not fit its seats")
    return played


def _played_from(row: Any, names: Sequence[str], rules: Rules) -> Played:
    record = MatchRecord(
        id=row.id,
        series=row.series,
        rules=rules,
        seats=tuple(names[entrant_id] for entrant_id in row.seats),
        packed=row.deals,
        totals=tuple(row.totals),
        places=tuple(row.places),
        end=End(row.end),
        fault=Fault.from_json(row.fault),
        attempt=row.attempt,
    )
    return Played(
        number=row.number,
        record=record,
        times=tuple(ThinkTime(*time) for time in row.times),
        evidence=Evidence(**row.evidence) if row.evidence else None,
    )
