"""Writes a finished deal on the sheet, as `arena.game.scoring` does."""

from arena.engine.cards import ACES, marriage_points, size_of
from arena.engine.compiling import Record, inner
from arena.engine.state import BOMBED, OVER, PLAYED_OUT, REDEALT, is_active, is_locked, is_on_barrel
from arena.game.scoring import PENALTY, PENALTY_AT, RESET_TOTAL, ROSPISAT_PAYMENT


@inner
def end_deal(state: Record, ending: int) -> None:
    state.phase = OVER
    state.ending = ending
    is_free_bomb = state.bombs_used[state.declarer] == 0
    state.is_over = state.deal >= state.deal_limit
    for seat in range(state.seats):
        total = state.totals[seat] if ending == REDEALT else _total_after(state, seat, is_free_bomb)
        state.scores[seat] = total - state.totals[seat]
        state.totals[seat] = total
        state.is_over |= total >= state.target


@inner
def _total_after(state: Record, seat: int, is_free_bomb: bool) -> int:
    """It also moves the seat's counters."""
    was_on_barrel = is_on_barrel(state, seat)
    total: int = state.totals[seat]
    if seat == state.declarer:
        total += _declarers_score(state)
    elif not was_on_barrel and not is_locked(state, seat):
        total += _others_score(state, seat, is_free_bomb)

    took_no_trick = state.ending == PLAYED_OUT and is_active(state, seat) and not state.have_tricks >> seat & 1
    if state.bolts and took_no_trick and not was_on_barrel:
        state.bolts_held[seat] = (state.bolts_held[seat] + 1) % PENALTY_AT
        total -= 0 if state.bolts_held[seat] else PENALTY
    if 0 < state.barrel <= total < state.target:
        total = state.barrel
    if was_on_barrel and total != state.barrel:
        state.tries[seat] = 0
    elif was_on_barrel and is_active(state, seat):
        state.tries[seat] = (state.tries[seat] + 1) % PENALTY_AT
        total -= 0 if state.tries[seat] else PENALTY
    if state.reset_555 and abs(total) == RESET_TOTAL and total < state.target:
        total = 0
    return total


@inner
def _declarers_score(state: Record) -> int:
    declarer = state.declarer
    if state.ending == BOMBED:
        state.bombs_used[declarer] += 1
        return -PENALTY if state.rospisat and state.bombs_used[declarer] % PENALTY_AT == 0 else 0
    return int(state.contract if state.points[declarer] >= state.contract else -state.contract)


@inner
def _others_score(state: Record, seat: int, is_free_bomb: bool) -> int:
    if state.ending == BOMBED and state.rospisat:
        return ROSPISAT_PAYMENT if is_active(state, seat) else 0
    if state.ending == BOMBED:
        return 0 if is_free_bomb else 40 if state.seats == 4 else 60
    if is_active(state, seat):
        return int((state.points[seat] + state.round_to // 2) // state.round_to * state.round_to)
    if state.sitter_ace:
        return int(size_of(state.talon & ACES) * state.sitter_ace + marriage_points(state.talon))
    return 0


@inner
def is_ahead(state: Record, seat: int, other: int) -> bool:
    """Whether the seat has the better place, in a match that is over."""
    declarer_has_won = state.declarer_wins_first and state.totals[state.declarer] >= state.target
    if declarer_has_won and (seat == state.declarer or other == state.declarer):
        return bool(other != state.declarer)
    return bool(state.totals[seat] > state.totals[other])
