"""Thousand as a PettingZoo AEC environment. Get one from `arena.sdk.pettingzoo_env`."""

from random import Random
from typing import Any

from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from arena.game.match import Match
from arena.game.record import Fault, FaultKind
from arena.game.rules import Rules
from arena.game.view import View
from arena.learning.actions import legal_move_for
from arena.learning.observations import actions, observe
from arena.learning.rewards import checked_reward, rewards_after
from arena.learning.spaces import observation_space


class ThousandEnv(AECEnv):  # type: ignore[misc]
    """An episode is a match."""

    metadata = {"name": "thousand_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        seats: int,
        rules: Rules,
        render_mode: str | None,
        reward: str = "match",
        *,
        skip_forced_moves: bool = False,
        relative_gifts: bool = False,
    ) -> None:
        super().__init__()
        self._skips_forced_moves = skip_forced_moves
        self._relative_gifts = relative_gifts
        self.render_mode = render_mode
        self._rules = rules
        self._reward = checked_reward(reward)
        self.moves = actions(rules)  # by action
        self._rng = Random()
        self.match = Match.from_key(rules, seats, b"")
        self.possible_agents = [f"seat_{seat}" for seat in range(seats)]
        self.action_spaces = {agent: spaces.Discrete(len(self.moves)) for agent in self.possible_agents}
        self.observation_spaces = {agent: observation_space(rules, seats) for agent in self.possible_agents}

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
        return observe(self.view(agent), relative_gifts=self._relative_gifts)

    def action_masks(self) -> NDArray[Any]:
        """Of the agent that is to move. By this name, sb3-contrib's MaskablePPO asks for the legal actions."""
        return self.observe(self.agent_selection)["action_mask"].astype(bool)

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        match = self.match
        seat = self.possible_agents.index(self.agent_selection)
        finished_deal = None
        if move := legal_move_for(action, match.view(seat), relative_gifts=self._relative_gifts):
            finished_deal = match.apply(seat, move)
            # A deal's first bid is a choice, so no second deal can end here.
            while self._skips_forced_moves and match.waiting and len(legal := match.legal(match.waiting[0])) == 1:
                finished_deal = match.apply(match.waiting[0], legal[0])
        else:
            match.forfeit(Fault(seat, FaultKind.ILLEGAL, "chose a masked action"))
        self._cumulative_rewards[self.agent_selection] = 0.0  # `last` has given it what it had
        self.rewards = dict(zip(self.agents, rewards_after(match, finished_deal, self._reward), strict=True))
        self._accumulate_rewards()
        if match.waiting:
            self.agent_selection = self.possible_agents[match.waiting[0]]
        else:
            self.terminations = dict.fromkeys(self.agents, True)

    def render(self) -> str:
        return str(self.view(self.agent_selection))

    def close(self) -> None:
        """There is nothing to release."""
