"""What each seat did in a match's deals, counted for the rankings' view of a bot's style."""

from collections.abc import Sequence

from arena.game.outcome import BOMBED, MADE, REDEALT, DealOutcome
from arena.game.record import MatchRecord
from arena.game.scoring import rounded
from arena.game.summary import outcome_of

STYLE = ("deals", "auctions", "contracts", "made", "contract_sum", "marriages", "bombs", "defences", "defence_points")
Styles = tuple[tuple[int, ...], ...]  # by seat, the counts in the order of STYLE


class StyleCounter:
    def __init__(self, seats: int, round_to: int) -> None:
        self._counts = [dict.fromkeys(STYLE, 0) for _ in range(seats)]
        self._round_to = round_to

    def add(self, outcome: DealOutcome, players: Sequence[int]) -> None:
        """`players` are the seats that held cards. A redeal counts for nothing."""
        if outcome.ending is REDEALT:
            return
        bombed = outcome.ending is BOMBED
        for seat in players:
            counts = self._counts[seat]
            counts["deals"] += 1
            if seat != outcome.declarer and not bombed:
                counts["defences"] += 1
                # Not its score, which the lock, the barrel or a bolt may have changed.
                counts["defence_points"] += rounded(outcome.points[seat], self._round_to)
        declarers = self._counts[outcome.declarer]
        declarers["auctions"] += 1
        if bombed:
            declarers["bombs"] += 1
            return
        declarers["contracts"] += 1
        declarers["contract_sum"] += outcome.contract
        if outcome.ending is MADE:
            declarers["made"] += 1
        for marriage in outcome.marriages:
            self._counts[marriage.seat]["marriages"] += 1

    def styles(self) -> Styles:
        return tuple(tuple(counts.values()) for counts in self._counts)


def styles_in(record: MatchRecord) -> Styles:
    """Read from the moves. A deal that a forfeit cut short counts for nothing."""
    counter = StyleCounter(len(record.seats), record.rules.round_to)
    for deal in record.deals:
        if outcome := outcome_of(deal):
            counter.add(outcome, players=[seat for seat, hand in enumerate(deal.hands) if hand])
    return counter.styles()
