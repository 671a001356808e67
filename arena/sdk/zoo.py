"""Thousand as a PettingZoo AEC environment. Get one from `arena.sdk.pettingzoo_env`."""

from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from arena.game.cards import Card
from arena.game.match import Match
from arena.game.moves import HIGHEST_BID, MOVES, Kind
from arena.game.record import Fault, FaultKind
from arena.game.rules import Rules
from arena.game.view import Phase, View
from arena.sdk.knowledge import possible_cards

_ACTIONS = {move: action for action, move in enumerate(MOVES)}
_SHARED, _PER_SEAT = 6 * 24 + len(Phase) + 5 + 2, 2 * 24 + 8


def _cards(cards: tuple[Card, ...] | list[Card]) -> list[float]:
    plane = [0.0] * 24
    for card in cards:
        plane[card - 1] = 1
    return plane


def observation(view: View) -> NDArray[np.float32]:
    """The view as numbers from -1 to 1. Seats run clockwise from the observer's own."""
    gifts = [move.card for _, move in view.history if move.kind is Kind.GIVE and move.card]
    values = [
        x for cards in (view.hand, view.talon, view.shown, gifts, view.trick[:1], view.trick[1:]) for x in _cards(cards)
    ]
    values += [view.phase is phase for phase in Phase] + [(view.trump or 0) == suit for suit in range(5)]
    values += [view.contract / HIGHEST_BID, view.deal / view.rules.deal_limit]
    possible = possible_cards(view)
    for seat in (*range(view.seat, view.seats), *range(view.seat)):
        moves = [turn.move for turn in view.history if turn.seat == seat]
        values += _cards([move.card for move in moves if move.card and move.to is None]) + _cards(possible[seat])
        values += [seat == view.dealer, seat == view.declarer, seat in view.active, view.bombs[seat] > 0]
        values += [
            any(move.kind is Kind.PASS for move in moves),
            max((move.amount for move in moves), default=0) / HIGHEST_BID,
        ]
        values += [view.points[seat] / HIGHEST_BID, view.totals[seat] / view.rules.target]
    return np.clip(np.array(values, np.float32), -1, 1)


class ThousandEnv(AECEnv):  # type: ignore[misc]
    """An episode is a match. Rewards come at its end, from 1 for first place to -1 for last."""

    metadata = {"name": "thousand_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # noqa: RUF012
    moves = MOVES  # by action
    encode = staticmethod(observation)

    def __init__(self, seats: int, rules: Rules, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode, self._rules, self._rng = render_mode, rules, Random()
        self.match = Match.from_key(rules, seats, b"")
        self.possible_agents = [f"seat_{seat}" for seat in range(seats)]
        self.action_spaces = {agent: spaces.Discrete(len(MOVES)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (_SHARED + seats * _PER_SEAT,), np.float32),
                action_mask=spaces.Box(0, 1, (len(MOVES),), np.int8),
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
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.match.waiting[0]]

    def view(self, agent: str) -> View:
        """What a bot in that seat would be sent."""
        return self.match.view(self.possible_agents.index(agent))

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        view, mask = self.view(agent), np.zeros(len(MOVES), np.int8)
        mask[[_ACTIONS[move] for move in view.legal]] = 1
        return {"observation": observation(view), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        match, seat = self.match, self.possible_agents.index(self.agent_selection)
        if action is not None and 0 <= action < len(MOVES) and MOVES[action] in match.legal(seat):
            match.apply(seat, MOVES[action])
        else:
            match.forfeit(Fault(seat, FaultKind.ILLEGAL, "chose a masked action"))
        if match.waiting:
            self.agent_selection = self.possible_agents[match.waiting[0]]
            return
        for agent, own in zip(self.agents, match.places, strict=True):
            self.rewards[agent] = sum((own < place) - (own > place) for place in match.places) / (len(self.agents) - 1)
            self.terminations[agent] = True
        self._accumulate_rewards()

    def render(self) -> str:
        return str(self.view(self.agent_selection))

    def close(self) -> None:
        """There is nothing to release."""
