"""Thousand as a PettingZoo AEC environment. Get one from `arena.sdk.pettingzoo_env`."""

from collections.abc import Iterable
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from arena.game.cards import DECK, Card, Suit, cards_of
from arena.game.match import Match
from arena.game.moves import DISCARD, HIGHEST_BID, MOVES, Kind
from arena.game.record import Fault, FaultKind
from arena.game.rules import Rules
from arena.game.view import Phase, View
from arena.sdk.knowledge import known_aside, played_by_seat, possible_cards

_TRUMPS = (None, *Suit)
# The lengths of an observation's parts. Trained models depend on them, and on the order below.
_SHARED = 6 * len(DECK) + len(Phase) + len(_TRUMPS) + 2
_PER_SEAT = 2 * len(DECK) + 8
_HOUSE_SHARED = len(DECK)
_HOUSE_PER_SEAT = 5
_MOVES_WITHOUT_DISCARDS = MOVES[: DISCARD[DECK[0]].number]
_HOUSE_SWITCHES = ("marriages_cap_bids", "two_talons", "lock", "sitter_ace", "barrel", "bolts", "rospisat", "reset_555")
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
    counts = (view.bolts[seat], view.tries[seat], view.bombs[seat] % _COUNTED_TO)
    return [
        view.sheet.is_locked(seat),
        view.sheet.is_on_barrel(seat),
        *[count / (_COUNTED_TO - 1) for count in counts],
    ]


def _observation_length(rules: Rules, seats: int) -> int:
    house = _HOUSE_SHARED + seats * _HOUSE_PER_SEAT if _has_house_rules(rules) else 0
    return _SHARED + seats * _PER_SEAT + house


def _reward(own_place: int, places: tuple[int, ...]) -> float:
    behind = [place for place in places if place > own_place]
    ahead = [place for place in places if place < own_place]
    opponents = len(places) - 1
    return (len(behind) - len(ahead)) / opponents


class ThousandEnv(AECEnv):  # type: ignore[misc]
    """An episode is a match. Rewards come at its end, from 1 for first place to -1 for last."""

    metadata = {"name": "thousand_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # noqa: RUF012
    encode = staticmethod(observation)

    def __init__(self, seats: int, rules: Rules, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode = render_mode
        self._rules = rules
        self.moves = MOVES if _has_house_rules(rules) else _MOVES_WITHOUT_DISCARDS  # by action
        self._rng = Random()
        self.match = Match.from_key(rules, seats, b"")
        self.possible_agents = [f"seat_{seat}" for seat in range(seats)]
        self.action_spaces = {agent: spaces.Discrete(len(self.moves)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (_observation_length(rules, seats),), np.float32),
                action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = Random(int(seed))
        self.agents = self.possible_agents.copy()
        self.match = Match.from_key(self._rules, len(self.agents), self._rng.randbytes(16))
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.match.waiting[0]]

    def view(self, agent: str) -> View:
        """What a bot in that seat would be sent."""
        return self.match.view(self.possible_agents.index(agent))

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        view = self.view(agent)
        mask = np.zeros(len(self.moves), np.int8)
        mask[[move.number for move in view.legal]] = 1
        return {"observation": observation(view), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        match = self.match
        seat = self.possible_agents.index(self.agent_selection)
        if action is not None and 0 <= action < len(self.moves) and self.moves[action] in match.legal(seat):
            match.apply(seat, self.moves[action])
        else:
            match.forfeit(Fault(seat, FaultKind.ILLEGAL, "chose a masked action"))
        if match.waiting:
            self.agent_selection = self.possible_agents[match.waiting[0]]
            return
        for agent, place in zip(self.agents, match.places, strict=True):
            self.rewards[agent] = _reward(place, match.places)
            self.terminations[agent] = True
        self._accumulate_rewards()

    def render(self) -> str:
        return str(self.view(self.agent_selection))

    def close(self) -> None:
        """There is nothing to release."""
