"""A row of numbers for each match: all that standings need, without the moves."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game.played import Played
from arena.game.summary import outline

Ledger = NDArray[Any]
STYLE = ("deals", "auctions", "contracts", "made", "contract_sum", "marriages", "bombs", "defences", "defence_points")
_DEALS, _AUCTIONS, _CONTRACTS, _MADE, _CONTRACT_SUM, _MARRIAGES, _BOMBS, _DEFENCES, _DEFENCE_POINTS = range(len(STYLE))


def row_type(seats: int) -> np.dtype[Any]:
    by_seat = [("bots", "i2"), ("places", "i1"), ("decisions", "i4"), ("seconds", "f4"), ("longest", "f4")]
    whole = [("number", "i8"), ("series", "i8"), ("forfeiter", "i1")]
    return np.dtype([*whole, *[(*field, (seats,)) for field in by_seat], ("style", "i4", (seats, len(STYLE)))])


def ledger_of(matches: Iterable[Played], names: Sequence[str], seats: int) -> Ledger:
    index = {name: number for number, name in enumerate(names)}
    return np.fromiter((_row(played, index) for played in matches), row_type(seats))


def _row(played: Played, index: dict[str, int]) -> tuple[Any, ...]:
    record, times = played.record, played.times
    style = [[0] * len(STYLE) for _ in record.seats]
    for deal in record.deals:
        declarer, contract, outcome, marriages = outline(deal)
        if deal.scores is None or outcome == "redeal":
            continue
        for seat, hand in enumerate(deal.hands):
            style[seat][_DEALS] += bool(hand)
            if hand and seat != declarer and outcome != "bomb":
                style[seat][_DEFENCES] += 1
                style[seat][_DEFENCE_POINTS] += deal.scores[seat]
        own = style[declarer]
        own[_AUCTIONS] += 1
        if outcome == "bomb":
            own[_BOMBS] += 1
        else:
            own[_CONTRACTS] += 1
            own[_MADE] += outcome == "made"
            own[_CONTRACT_SUM] += contract
        for turn in marriages:
            style[turn.seat][_MARRIAGES] += 1
    # A series is named by the number of its first match, and an id ends in the match's place within it.
    series = played.number - int(record.id.rpartition("m")[2]) + 1
    return (
        *(played.number, series, record.fault.seat if record.fault else -1),
        [index[name] for name in record.seats],
        record.places,
        *zip(*[(time.decisions, time.seconds, time.longest) for time in times], strict=True),
        style,
    )
