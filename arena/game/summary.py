"""The outcome of a recorded deal, read from its turns. It is far quicker than playing the deal again."""

from arena.game.deal_bytes import DealRecord
from arena.game.layout import Layout
from arena.game.moves import BOMB, REDEAL, Kind
from arena.game.outcome import DealOutcome, Ending
from arena.game.tricks import tricks_of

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
    tricks = tricks_of(deal.turns, layout.players)
    marriages = [trick.marriage for trick in tricks if trick.marriage]
    points = [0] * layout.seats
    winners = []
    for trick in tricks:
        assert trick.winner is not None, "the deal was played to its end"
        winners.append(trick.winner)
        points[trick.winner] += trick.points
        if trick.marriage and trick.trump:
            points[trick.marriage.seat] += trick.trump.marriage

    last_move = deal.turns[-1].move
    if last_move is BOMB:
        ending = Ending.BOMBED
    elif last_move is REDEAL:
        ending = Ending.REDEALT
    else:
        ending = Ending.of_contract(contract, points[declarer])
    return DealOutcome(
        ending,
        declarer,
        contract,
        points=tuple(points),
        claimed=any(trick.claimed for trick in tricks),
        trick_winners=tuple(winners),
        marriages=tuple(marriages),
        talon=deal.talon,
    )
