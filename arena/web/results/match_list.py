"""The lines of a list of matches. They are tuples, which JSON keeps small: a report holds one for every match."""

from collections.abc import Callable
from typing import NamedTuple

from arena.game.record import MatchRecord
from arena.store.rows import Result, result_of

PAGE_SIZE = 50  # matches


class MatchFilter(NamedTuple):
    bot: int | None = None  # the number of its page
    version: int | None = None  # of that bot, on a ladder
    result: Result | None = None


class SeatEntry(NamedTuple):
    bot: int  # the number of its page
    result: Result
    score: int | str  # its total, or the kind of fault by which it forfeited
    version: int  # 0 unless it is on a ladder


class MatchLine(NamedTuple):
    id: str
    has_replay: bool
    seats: list[SeatEntry]


def line_of(
    record: MatchRecord, page_of: Callable[[str], int], version_of: Callable[[str], int], *, has_replay: bool
) -> MatchLine:
    seats = []
    for seat, name in enumerate(record.seats):
        score: int | str = record.totals[seat]
        if record.fault and record.fault.seat == seat:
            score = str(record.fault.kind)
        seats.append(
            SeatEntry(bot=page_of(name), result=result_of(record, seat), score=score, version=version_of(name))
        )
    return MatchLine(id=record.id, has_replay=has_replay, seats=seats)
