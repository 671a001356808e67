"""One seat against fixed bots, as a Gymnasium environment. Get one from `arena.sdk.gymnasium_env`."""

from collections.abc import Callable, Sequence
from typing import Any

import gymnasium
from numpy.typing import NDArray

from arena.client.bot import Bot
from arena.client.in_process import SeatedBots
from arena.game.deal import Deal
from arena.game.match import Match
from arena.game.record import Fault, FaultKind
from arena.game.rules import Rules
from arena.game.view import View
from arena.learning.actions import legal_move_for
from arena.learning.observations import actions, observe
from arena.learning.rewards import checked_reward, rewards_after
from arena.learning.spaces import observation_space

Observation = dict[str, NDArray[Any]]
_MOST_DEALINGS = 100


class OneSeatEnv(gymnasium.Env[Observation, Any]):
    """An episode is a match."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        opponents: Sequence[Callable[[], Bot]],
        rules: Rules,
        seat: int | None,
        reward: str,
        render_mode: str | None,
        *,
        skip_forced_moves: bool = False,
        relative_gifts: bool = False,
    ) -> None:
        self._skips_forced_moves = skip_forced_moves
        self._relative_gifts = relative_gifts
        self._seats = len(opponents) + 1
        if seat is not None and not 0 <= seat < self._seats:
            raise ValueError(f"there is no seat {seat} of {self._seats}; seats count from 0")
        self.match = Match.from_key(rules, self._seats, b"")
        self.seat = seat or 0  # the learner's, in this match
        self.moves = actions(rules)
        self.render_mode = render_mode
        self.action_space = gymnasium.spaces.Discrete(len(self.moves))
        self.observation_space = observation_space(rules, self._seats)
        self._opponents = list(opponents)
        self._fixed_seat = seat
        self._reward = checked_reward(reward)
        self._bots: SeatedBots | None = None
        self._unpaid = 0.0  # what the learner has earned since its last step

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Any]:
        super().reset(seed=seed)
        for _ in range(_MOST_DEALINGS):  # a short match can end before the learner has had a turn
            self.seat = int(self.np_random.integers(self._seats)) if self._fixed_seat is None else self._fixed_seat
            self.match = Match.from_key(self.match.rules, self._seats, self.np_random.bytes(16))
            clockwise = enumerate(self._opponents, self.seat + 1)
            self._bots = SeatedBots(self.match, {seat % self._seats: make() for seat, make in clockwise})
            self._unpaid = 0.0
            self._let_opponents_move()
            if not self.match.end:
                return self._observe(), self._info()
        raise ValueError(f"seat {self.seat} gets no turn in so short a match; take another seat, or more deals")

    def step(self, action: int) -> tuple[Observation, float, bool, bool, Any]:
        match = self.match
        if self._bots is None or match.end:
            raise gymnasium.error.ResetNeeded("call reset() to begin a match")
        if move := legal_move_for(action, self.view(), relative_gifts=self._relative_gifts):
            self._earn(self._bots.apply(self.seat, move))
        else:
            match.forfeit(Fault(self.seat, FaultKind.ILLEGAL, "chose a masked action"))
            self._earn(None)
        self._let_opponents_move()
        reward, self._unpaid = self._unpaid, 0.0
        return self._observe(), reward, match.end is not None, False, self._info()

    def _let_opponents_move(self) -> None:
        assert self._bots is not None
        while waiting := self.match.waiting:
            legal = self.match.legal(self.seat)
            if not legal:
                self._earn(self._bots.let_move(waiting[0]))
            elif len(legal) == 1 and self._skips_forced_moves:
                self._earn(self._bots.apply(self.seat, legal[0]))
            else:
                break
        if self.match.end:
            self._bots.tell_the_end()

    def _earn(self, finished_deal: Deal | None) -> None:
        if finished_deal or self.match.end:
            self._unpaid += rewards_after(self.match, finished_deal, self._reward)[self.seat]

    def _observe(self) -> Observation:
        return observe(self.view(), relative_gifts=self._relative_gifts)

    def _info(self) -> dict[str, int]:
        info = {"deal": self.match.deal.sheet.deal}
        return info | {"place": self.match.places[self.seat]} if self.match.end else info

    def view(self) -> View:
        """What a bot in the learner's seat would be sent."""
        return self.match.view(self.seat)

    def action_masks(self) -> NDArray[Any]:
        """By this name, sb3-contrib's MaskablePPO asks for the legal actions."""
        return self._observe()["action_mask"].astype(bool)

    def render(self) -> Any:
        return str(self.view())
