"""The matches as a flat table, with a row for each seat in each deal."""

import csv
from collections.abc import Iterable, Iterator
from typing import TextIO

from arena.competition.stored import Stored
from arena.game.cards import spell
from arena.game.deal_bytes import DealRecord
from arena.game.moves import Kind
from arena.game.outcome import DealOutcome
from arena.game.record import MatchRecord
from arena.game.summary import outcome_of

COLUMNS = (
    *("match", "series", "deal", "seat", "bot", "version", "dealer", "role", "hand", "talon", "bid", "declarer"),
    *("contract", "ending", "points", "tricks", "marriages", "score", "total", "place"),
)

Row = dict[str, object]


def write_deal_rows(competition: Stored, records: Iterable[MatchRecord], out: TextIO) -> None:
    columns = [column for column in COLUMNS if column != "version" or column in competition.entrant_columns]
    print(",".join(columns), file=out)
    # All text is quoted: where the separator is a semicolon, an unquoted one would start a new cell.
    writer = csv.DictWriter(out, columns, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for record in records:
        writer.writerows(_rows_of(record, competition))


def _rows_of(record: MatchRecord, competition: Stored) -> Iterator[Row]:
    totals = [0] * len(record.seats)
    for number, deal in enumerate(record.deals, 1):
        outcome = outcome_of(deal)
        for seat, entrant in enumerate(record.seats):
            row: Row = {"match": record.id, "series": record.series, "deal": number, "seat": seat}
            row |= competition.cells_for(entrant) | _before_play(deal, seat) | _played(deal, outcome, seat)
            if deal.scores:
                totals[seat] += deal.scores[seat]
                row["score"] = deal.scores[seat]
            yield row | {"total": totals[seat], "place": record.places[seat]}


def _before_play(deal: DealRecord, seat: int) -> Row:
    bids = [move.amount for mover, move in deal.turns if mover == seat and move.kind is Kind.BID]
    return {
        "dealer": deal.dealer,
        "hand": spell(deal.hands[seat]),
        "talon": spell(deal.talon),
        "bid": max(bids, default=0),
    }


def _played(deal: DealRecord, outcome: DealOutcome | None, seat: int) -> Row:
    if outcome is None:
        return {"ending": "forfeited"}
    role = "declarer" if seat == outcome.declarer else "defender"
    return {
        "role": role if deal.hands[seat] else "sitter",
        "declarer": outcome.declarer,
        "contract": outcome.contract,
        "ending": str(outcome.ending),
        "points": outcome.points[seat],
        "tricks": list(outcome.trick_winners).count(seat),
        "marriages": sum(marriage.seat == seat for marriage in outcome.marriages),
    }
