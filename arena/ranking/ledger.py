"""A row of numbers for each match: all that standings need, without the moves."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game.match_id import MatchId
from arena.game.played import Played
from arena.game.style import STYLE, styles_in
from arena.ranking.outlook import no_outlook, outlook_of

Ledger = NDArray[Any]
# In place of the seat that forfeited:
WHOLE = -1  # the match was played to its end
EXCUSED = -2  # it was cut short, and nobody is charged for that


def row_type(seats: int) -> np.dtype[Any]:
    by_seat = (seats,)
    return np.dtype(
        [
            ("number", "i8"),
            ("series", "i8"),  # the number of its first match
            ("round", "i4"),
            ("table", "i4"),
            ("forfeiter", "i1"),
            ("ended_by_withdrawal", "?"),
            ("share_played", "f4"),  # this and the next are the `Outlook` of a forfeited match
            ("leads", "f4", by_seat),
            ("bots", "i2", by_seat),
            ("places", "i1", by_seat),
            ("decisions", "i4", by_seat),
            ("seconds", "f4", by_seat),
            ("longest", "f4", by_seat),
            ("processor", "f4", by_seat),
            ("grace", "f4", by_seat),
            ("style", "i4", (seats, len(STYLE))),
        ]
    )


def ledger_of(matches: Iterable[Played], names: Sequence[str], seats: int) -> Ledger:
    index = {name: number for number, name in enumerate(names)}
    return np.fromiter((_row(played, index) for played in matches), row_type(seats))


def as_a_ladder_counts(ledger: Ledger) -> Ledger:
    """A version that is taken out of play is not charged for its unfinished matches. Others are drawn instead."""
    counted = ledger.copy()
    counted["forfeiter"][ledger["ended_by_withdrawal"]] = EXCUSED
    return counted


def _row(played: Played, index: dict[str, int]) -> tuple[Any, ...]:
    """In the order of `row_type`."""
    record = played.record
    match_id = MatchId.parse(record.id)
    earlier_in_series = match_id.rotation - 1
    outlook = outlook_of(record) if record.fault else no_outlook(len(record.seats))
    return (
        played.number,
        played.number - earlier_in_series,
        match_id.round,
        match_id.table,
        record.fault.seat if record.fault else WHOLE,
        record.ended_by_withdrawal,
        outlook.share_played,
        outlook.leads,
        [index[name] for name in record.seats],
        record.places,
        [time.decisions for time in played.times],
        [time.seconds for time in played.times],
        [time.longest for time in played.times],
        [time.processor for time in played.times],
        [time.grace for time in played.times],
        played.styles or styles_in(record),
    )
