"""What each move is worth: the network's first glance, corrected by playing the moves out on likely deals."""

import numpy as np
from guesses import likely_deals
from network import MIND, judge, list_options, play_to_the_end
from worth import MOST, prospects, worth_of_a_point

from arena.engine.compiling import Record, blank, copy_into, entry
from arena.engine.play import apply
from arena.engine.state import STATE, VOTE
from arena.game.moves import MOVES
from arena.sdk import Move, Phase, View

_ROUNDS = 6
_DEALS_IN_A_ROUND = 5  # for each unit of effort
_DOUBT = (8.0, 14.0)  # points, in the tricks and before them: the usual error of the first glance
_HOPELESS = 2.5  # standard errors behind the best move, at which one is tried no more


def worths_of(networks: Record, view: View, effort: int, *, of_poor_moves_too: bool = False) -> dict[Move, float]:
    """In points, beside the move that the network likes best. With no effort, they are its first glance."""
    deals = likely_deals(networks, view, count=max(effort * _DEALS_IN_A_ROUND * _ROUNDS, 1))
    moves, glance = _first_glance(networks, deals)
    favourite = int(glance.argmax())
    glance -= glance[favourite]
    if of_poor_moves_too:
        far_too_high = [move.number for move in view.legal if move.amount and move.number not in moves]
        moves = np.append(moves, far_too_high).astype(np.int64)
        glance = np.append(glance, np.full(len(far_too_high), glance.min()))
    doubt = _DOUBT[0] if view.phase is Phase.TRICKS else _DOUBT[1]

    worths = glance.copy()
    errors = np.full(len(moves), doubt)
    outcomes = np.zeros((len(moves), len(deals)))
    is_tried = np.full(len(moves), effort > 0)
    for played in range(1, _ROUNDS + 1):
        if played > 1 or not of_poor_moves_too:
            is_tried &= worths + _HOPELESS * errors >= worths.max()
        if is_tried.sum() < 2:
            break
        is_tried[favourite] = True  # all are measured against it, on the same deals
        start, end = (len(deals) * done // _ROUNDS for done in (played - 1, played))
        outcomes[is_tried, start:end] = _play_out(networks, deals[start:end], moves[is_tried])
        gains = outcomes[is_tried, :end] - outcomes[favourite, :end]
        noise = (gains.var(axis=1) + doubt**2 / end) / end  # a few like outcomes prove little
        trust = doubt**2 / (doubt**2 + noise)
        worths[is_tried] = trust * gains.mean(axis=1) + (1 - trust) * glance[is_tried]
        errors[is_tried] = np.sqrt(trust * noise)
    return {MOVES[move]: worth for move, worth in zip(moves.tolist(), worths.tolist(), strict=True)}


@entry
def _first_glance(networks: Record, deals: Record) -> tuple[Record, Record]:
    """The moves and their worths. Any of the deals will do, since the network sees only what the seat does."""
    mind = blank(MIND)
    list_options(deals[0], mind)
    if deals[0].phase != VOTE:
        judge(networks[0], deals[0], mind)
    return mind.moves[: mind.count].copy(), mind.worths[: mind.count].astype(np.float64)


@entry
def _play_out(networks: Record, deals: Record, moves: Record) -> Record:
    """By move and deal, what the seat gains, in points."""
    mind = blank(MIND)
    trial = blank(STATE)
    seat = deals[0].mover
    before, point = prospects(deals[0], seat), worth_of_a_point(deals[0], seat)
    outcomes = np.zeros((len(moves), len(deals)))
    for deal in range(len(deals)):
        for index in range(len(moves)):
            copy_into(trial, deals[deal])
            apply(trial, moves[index])
            while trial.phase == VOTE:  # the other defender knows as much, and so votes alike
                apply(trial, moves[index])
            play_to_the_end(networks[0], trial, mind)
            outcomes[index, deal] = min(max((prospects(trial, seat) - before) / point, -MOST), MOST)
    return outcomes
