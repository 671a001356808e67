"""Score margins over the deals that the matches of a series share."""

from collections.abc import Collection, Sequence
from statistics import fmean

from arena.game.deal_bytes import DealRecord
from arena.game.moves import REDEAL
from arena.game.record import MatchRecord

DealersTurn = Sequence[DealRecord]  # a deal, after any that were redone


def dealers_turns(record: MatchRecord) -> list[DealersTurn]:
    """Those that were scored. With duplicate deals, the same turn of each match begins with the same cards."""
    turns: list[DealersTurn] = []
    current: list[DealRecord] = []
    for deal in record.deals:
        current.append(deal)
        if deal.scores is not None and deal.turns[-1].move is not REDEAL:
            turns.append(current)
            current = []
    return turns


def shared_turns(records: Sequence[MatchRecord]) -> list[list[DealersTurn]]:
    """By match, the dealers' turns that all of them reached."""
    of_each = [dealers_turns(record) for record in records]
    shared = min(map(len, of_each))
    return [turns[:shared] for turns in of_each]


def margin(turn: DealersTurn, seat: int) -> float:
    """The seat's score, less the mean of the others'."""
    scores = turn[-1].scores
    assert scores is not None
    return scores[seat] - fmean(score for other, score in enumerate(scores) if other != seat)


def mean_margin(
    records: Sequence[MatchRecord], shared: Sequence[Sequence[DealersTurn]], bots: Collection[str]
) -> float:
    """Of these bots, for a match."""
    return fmean(
        sum(margin(turn, seat) for turn in turns)
        for record, turns in zip(records, shared, strict=True)
        for seat, name in enumerate(record.seats)
        if name in bots
    )
