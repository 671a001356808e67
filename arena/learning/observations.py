"""A view as numbers, for a model. docs/learning.md gives the layout, which trained models depend on."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game.cards import DECK, Card, Suit, cards_of
from arena.game.knowledge import known_aside, played_by_seat, possible_cards
from arena.game.moves import DISCARD, HIGHEST_BID, MOVES, Kind, Move
from arena.game.rules import ALWAYS_WRITTEN, SWITCHES, Rules
from arena.game.view import Phase, View
from arena.learning.actions import action_for

_TRUMPS = (None, *Suit)
# The lengths of an observation's parts. Trained models depend on them, and on the order below.
_SHARED = 6 * len(DECK) + len(Phase) + len(_TRUMPS) + 2
_PER_SEAT = 2 * len(DECK) + 8
_HOUSE_SHARED = len(DECK)
_HOUSE_PER_SEAT = 5
_MOVES_WITHOUT_DISCARDS = MOVES[: DISCARD[DECK[0]].number]
_HOUSE_SWITCHES = SWITCHES.keys() - ALWAYS_WRITTEN
_COUNTED_TO = 3  # bolts, tries and the bombs of rospisat start again at the third


def _has_house_rules(rules: Rules) -> bool:
    """Only these get the discards and the longer observation, so that a model for other rules keeps its shape."""
    return any(getattr(rules, name) for name in _HOUSE_SWITCHES)


def _plane(cards: Iterable[Card]) -> list[float]:
    """For each card of the deck, 1 if it is among these."""
    plane = [0.0] * len(DECK)
    for card in cards:
        plane[card - 1] = 1
    return plane


def observation(view: View) -> NDArray[np.float32]:
    """The view as numbers from -1 to 1. Seats run clockwise from the observer's own."""
    values = _shared_values(view)
    possible = possible_cards(view)
    played = played_by_seat(view)
    seats = [(view.seat + step) % view.seats for step in range(view.seats)]
    for seat in seats:
        values += _plane(cards_of(played[seat])) + _plane(possible[seat]) + _seat_values(view, seat)
    if _has_house_rules(view.rules):
        values += _plane(known_aside(view))
        for seat in seats:
            values += _house_values(view, seat)
    return np.clip(np.array(values, np.float32), -1, 1)


def _shared_values(view: View) -> list[float]:
    gifts = [move.card for _, move in view.history if move.kind is Kind.GIVE and move.card]
    return [
        *_plane(view.hand),
        *_plane(view.talon),
        *_plane(view.shown),
        *_plane(gifts),
        *_plane(view.trick[:1]),
        *_plane(view.trick[1:]),
        *[view.phase is phase for phase in Phase],
        *[view.trump == trump for trump in _TRUMPS],
        view.contract / HIGHEST_BID,
        view.deal / view.rules.deal_limit,
    ]


def _seat_values(view: View, seat: int) -> list[float]:
    moves = [turn.move for turn in view.history if turn.seat == seat]
    has_passed = any(move.kind is Kind.PASS for move in moves)
    highest_bid = max((move.amount for move in moves), default=0)
    return [
        seat == view.dealer,
        seat == view.declarer,
        seat in view.active,
        view.sheet.seats[seat].bombs > 0,
        has_passed,
        highest_bid / HIGHEST_BID,
        view.points[seat] / HIGHEST_BID,
        view.totals[seat] / view.rules.target,
    ]


def _house_values(view: View, seat: int) -> list[float]:
    counts = (view.bolts[seat], view.barrel_tries[seat], view.bombs[seat] % _COUNTED_TO)
    return [
        view.sheet.is_locked(seat),
        view.sheet.is_on_barrel(seat),
        *[count / (_COUNTED_TO - 1) for count in counts],
    ]


def observation_length(rules: Rules, seats: int) -> int:
    house = _HOUSE_SHARED + seats * _HOUSE_PER_SEAT if _has_house_rules(rules) else 0
    return _SHARED + seats * _PER_SEAT + house


def actions(rules: Rules) -> tuple[Move, ...]:
    """The move that each action stands for."""
    return MOVES if _has_house_rules(rules) else _MOVES_WITHOUT_DISCARDS


def observe(view: View, *, relative_gifts: bool = False) -> dict[str, NDArray[Any]]:
    mask = np.zeros(len(actions(view.rules)), np.int8)
    mask[[action_for(view, move, relative_gifts=relative_gifts) for move in view.legal]] = 1
    return {"observation": observation(view), "action_mask": mask}
