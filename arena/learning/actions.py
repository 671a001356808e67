"""An action is a move's place in `MOVES`. With relative gifts, its receiver counts clockwise from the giver."""

from arena.game.moves import GIVE, MOVES, Move
from arena.game.view import View


def action_for(view: View, move: Move, *, relative_gifts: bool = False) -> int:
    if move.number >= len(MOVES):
        raise ValueError(f"no action stands for '{move}', which no seat can choose")
    if relative_gifts and move.card and move.to is not None:
        return GIVE[(move.to - view.seat) % view.seats][move.card].number
    return move.number


def move_for(action: int, view: View | None = None, *, relative_gifts: bool = False) -> Move:
    move = MOVES[action]
    if not relative_gifts:
        return move
    if view is None:
        raise TypeError("relative gifts need the view too: move_for(action, view, relative_gifts=True)")
    if move.card and move.to is not None and move.to < view.seats:
        return GIVE[(move.to + view.seat) % view.seats][move.card]
    return move


def legal_move_for(action: int | None, view: View, *, relative_gifts: bool) -> Move | None:
    """None if the mask rules it out."""
    if action is None or not 0 <= action < len(MOVES):
        return None
    move = move_for(action, view, relative_gifts=relative_gifts)
    return move if move in view.legal else None
