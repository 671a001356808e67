"""The outline of a recorded deal, read from its moves without replaying them."""

from typing import Literal, NamedTuple

from arena.game.moves import Kind, Turn
from arena.game.packing import DealRecord

_NAMING, _MARRY = (Kind.BID, Kind.CONTRACT), Kind.MARRY


class Outline(NamedTuple):
    declarer: int
    contract: int
    outcome: Literal["made", "failed", "bomb", "redeal", "unfinished"]
    marriages: list[Turn]


def outline(deal: DealRecord) -> Outline:
    highest, marriages = deal.turns[0], []
    for turn in deal.turns:
        kind = turn.move.kind
        if kind is _MARRY:
            marriages.append(turn)
        elif kind in _NAMING:
            highest = turn
    declarer, contract, last = highest.seat, highest.move.amount, deal.turns[-1].move.kind
    if deal.scores is None:
        return Outline(declarer, contract, "unfinished", marriages)
    if last in (Kind.BOMB, Kind.REDEAL):
        return Outline(declarer, contract, "bomb" if last is Kind.BOMB else "redeal", marriages)
    return Outline(declarer, contract, "made" if deal.scores[declarer] > 0 else "failed", marriages)
