"""A row of numbers for each match: all that standings need, without the moves."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game.match_id import MatchId
from arena.game.outcome import BOMBED, MADE, REDEALT
from arena.game.packing import DealRecord
from arena.game.played import Played
from arena.game.scoring import rounded
from arena.game.summary import outcome_of

Ledger = NDArray[Any]
STYLE = ("deals", "auctions", "contracts", "made", "contract_sum", "marriages", "bombs", "defences", "defence_points")
_NOBODY = -1  # as the seat that forfeited


def row_type(seats: int) -> np.dtype[Any]:
    by_seat = (seats,)
    return np.dtype(
        [
            ("number", "i8"),
            ("series", "i8"),  # the number of its first match
            ("round", "i4"),
            ("table", "i4"),
            ("forfeiter", "i1"),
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


def _row(played: Played, index: dict[str, int]) -> tuple[Any, ...]:
    """In the order of `row_type`."""
    record = played.record
    styles = [dict.fromkeys(STYLE, 0) for _ in record.seats]
    for deal in record.deals:
        _count_deal(deal, styles, record.rules.round_to)
    match_id = MatchId.parse(record.id)
    earlier_in_series = match_id.rotation - 1
    return (
        played.number,
        played.number - earlier_in_series,
        match_id.round,
        match_id.table,
        record.fault.seat if record.fault else _NOBODY,
        [index[name] for name in record.seats],
        record.places,
        [time.decisions for time in played.times],
        [time.seconds for time in played.times],
        [time.longest for time in played.times],
        [time.processor for time in played.times],
        [time.grace for time in played.times],
        [list(style.values()) for style in styles],
    )


def _count_deal(deal: DealRecord, styles: list[dict[str, int]], round_to: int) -> None:
    """Adds the deal to each seat's counts. A redeal, or a deal that a forfeit cut short, counts for nothing."""
    outcome = outcome_of(deal)
    if outcome is None or outcome.ending is REDEALT:
        return
    bombed = outcome.ending is BOMBED
    for seat, style in enumerate(styles):
        if not deal.hands[seat]:
            continue
        style["deals"] += 1
        if seat != outcome.declarer and not bombed:
            style["defences"] += 1
            # Not its score, which the lock, the barrel or a bolt may have changed.
            style["defence_points"] += rounded(outcome.points[seat], round_to)
    declarers = styles[outcome.declarer]
    declarers["auctions"] += 1
    if bombed:
        declarers["bombs"] += 1
        return
    declarers["contracts"] += 1
    declarers["contract_sum"] += outcome.contract
    if outcome.ending is MADE:
        declarers["made"] += 1
    for marriage in outcome.marriages:
        styles[marriage.seat]["marriages"] += 1
