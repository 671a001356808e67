"""The outcome of a recorded deal, read from its turns. It is far quicker than playing the deal again."""

from arena.game.deal_bytes import DealRecord
from arena.game.layout import Layout
from arena.game.moves import BOMB, REDEAL, Kind
from arena.game.outcome import DealOutcome, Ending
from arena.game.tricks import tally

_LEADS = (Kind.PLAY, Kind.MARRY)


def outcome_of(deal: DealRecord) -> DealOutcome | None:
    """None if a forfeit cut the deal short."""
    if deal.scores is None:
        return None
    highest = deal.turns[0]  # the last bid or raise
    for turn in deal.turns:
        move = turn.move
        if move.amount:
            highest = turn
        elif move.kind in _LEADS:
            break
    declarer = highest.seat
    contract = highest.move.amount

    layout = Layout.of(len(deal.hands))
    tricks = tally(deal.turns, layout.seats, layout.players)
    last_move = deal.turns[-1].move
    if last_move is BOMB:
        ending = Ending.BOMBED
    elif last_move is REDEAL:
        ending = Ending.REDEALT
    else:
        ending = Ending.of_contract(contract, tricks.points[declarer])
    outcome = DealOutcome(ending, declarer, contract, tuple(tricks.points))  # keywords would slow the rankings
    outcome.claimed = tricks.claimed
    outcome.trick_winners = tuple(tricks.winners)
    outcome.marriages = tuple(tricks.marriages)
    outcome.talon = deal.talon
    return outcome
