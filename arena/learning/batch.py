"""Thousands of matches that are stepped at once, on the compiled engine. Get one from `arena.sdk.batch_env`."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.engine import batch
from arena.engine.compiling import Record
from arena.engine.luck import new_luck
from arena.engine.ready import make_ready
from arena.engine.state import states_on
from arena.game.cards import cards_of
from arena.game.deal import Deal
from arena.game.layout import Dealt
from arena.game.match import Match
from arena.game.moves import MOVES
from arena.game.record import Fault, FaultKind, MatchRecord
from arena.game.rules import SEAT_COUNTS, Rules
from arena.game.scoring import SeatState
from arena.game.sheet import Sheet
from arena.game.view import View
from arena.learning.observations import actions, observation_length
from arena.learning.rewards import checked_reward

Seen = dict[str, NDArray[Any]]


class BatchEnv:
    def __init__(
        self,
        matches: int,
        *,
        seats: int,
        rules: Rules,
        seed: int | None,
        reward: str,
        keep_records: bool,
        relative_gifts: bool,
        threads: int,
    ) -> None:
        if seats not in SEAT_COUNTS:
            raise ValueError(f"Thousand takes 2, 3 or 4 seats, not {seats}")
        if matches < 1 or threads < 1:
            raise ValueError("give at least one match, and at least one thread")
        self.rules = rules
        self.seats = seats
        self.records: list[MatchRecord] = []
        self.deal_ended = np.zeros(matches, bool)  # by match, in the last step
        self._pays_each_deal = checked_reward(reward) == "deal"
        self._keeps_records = keep_records
        self._relative_gifts = bool(relative_gifts)
        self._states = states_on(Sheet.first(rules, seats), matches)
        self._logs = np.zeros(matches, batch.LOG)
        self._last_logs = np.zeros(matches, batch.LOG)
        self._finished_deals: list[list[Record]] = []  # by match; it is empty until the first reset
        self._seed_with(seed)
        self._shares = [slice(*ends) for ends in pairwise(matches * part // threads for part in range(threads + 1))]
        self._recorded = 0
        make_ready()

    def _seed_with(self, seed: int | None) -> None:
        lucks = new_luck(seed, len(self._states) + 1)
        self._lucks, self._luck_of_choices = lucks[:-1], lucks[-1:]

    def reset(self, seed: int | None = None) -> Seen:
        """Begins new matches."""
        if seed is not None:
            self._seed_with(seed)
        batch.begin_matches(self._states, self._logs, self._lucks)
        self._finished_deals = [[] for _ in self._states]
        seen = self._room_for_observations()
        self._observe(slice(None), seen)
        return seen

    def step(self, actions: Sequence[int] | NDArray[Any]) -> tuple[Seen, NDArray[np.float32], NDArray[np.bool_]]:
        """Returns what is seen next, the rewards by match and seat, and whether each match has ended."""
        chosen = self._checked(actions)
        seen = self._room_for_observations()
        rewards = np.zeros((len(chosen), self.seats), np.float32)
        events = np.zeros(len(chosen), np.int64)

        def step_share(share: slice) -> None:
            arrays = (self._states, self._logs, self._lucks, chosen, rewards, events, self._last_logs)
            arguments: list[Any] = [*(array[share] for array in arrays), self._relative_gifts, self._pays_each_deal]
            batch.step_all(*arguments)
            self._observe(share, seen)

        own_share, *other_shares = self._shares
        others = [_helpers(len(other_shares)).submit(step_share, share) for share in other_shares]
        step_share(own_share)
        for other in others:
            other.result()
        if self._keeps_records:
            self._keep_records(events)
        self.deal_ended = events != batch.GOES_ON
        return seen, rewards, events >= batch.MATCH_ENDED

    def random_actions(self) -> NDArray[np.int64]:
        """A legal one for each match."""
        self._check_has_begun()
        chosen: NDArray[np.int64] = batch.choose_at_random(self._states, self._relative_gifts, self._luck_of_choices)
        return chosen

    def view(self, match: int) -> View:
        """Of the seat that is to move there."""
        self._check_has_begun()
        state, log = self._states[match], self._logs[match]
        counters = (state[name][: self.seats].tolist() for name in ("totals", "bombs_used", "bolts_held", "tries"))
        sheet = Sheet(self.rules, int(state["deal"]), int(state["dealer"]), seats=tuple(map(SeatState, *counters)))
        deal = Deal(sheet, *self._dealt_in(log))
        _play_log(deal, log)
        return deal.view(deal.waiting[0])

    def _check_has_begun(self) -> None:
        if not self._finished_deals:
            raise RuntimeError("call reset() to begin the matches")

    def _checked(self, actions: Sequence[int] | NDArray[Any]) -> NDArray[np.int64]:
        self._check_has_begun()
        given = np.asarray(actions)
        if given.shape != self._states.shape or given.dtype.kind not in "iu":
            raise ValueError(
                f"expected {len(self._states)} whole numbers, one for each match, not {given.dtype}{given.shape}"
            )
        return np.array(given, np.int64)

    def _room_for_observations(self) -> Seen:
        """New each time, so that a caller can keep them."""
        matches = len(self._states)
        return {
            "observation": np.empty((matches, observation_length(self.rules, self.seats)), np.float32),
            "action_mask": np.empty((matches, len(actions(self.rules))), np.int8),
            "seat": np.empty(matches, np.int64),
        }

    def _observe(self, share: slice, seen: Seen) -> None:
        arrays = (seen[key][share] for key in ("observation", "action_mask", "seat"))
        batch.observe_all(self._states[share], self._relative_gifts, *arrays)

    def _dealt_in(self, log: Record) -> Dealt:
        return [cards_of(hand) for hand in log["hands"][: self.seats].tolist()], cards_of(int(log["talon"]))

    def _keep_records(self, events: NDArray[np.int64]) -> None:
        for match in np.flatnonzero(events):
            self._finished_deals[match].append(self._last_logs[match].copy())
            if events[match] >= batch.MATCH_ENDED:
                self.records.append(self._record_of(self._finished_deals[match]))
                self._finished_deals[match] = []

    def _record_of(self, logs: list[Record]) -> MatchRecord:
        """The readable rules play it again, so its scores are theirs."""
        dealt = map(self._dealt_in, logs)
        match = Match(self.rules, dealing=lambda _number, _redeals: next(dealt), keys=[0] * self.seats)
        for log in logs:
            _play_log(match, log)
        if not match.end:
            match.forfeit(Fault(match.waiting[0], FaultKind.ILLEGAL, "chose a masked action"))
        self._recorded += 1
        series = f"r{self._recorded}t1"
        return match.record(f"{series}m1", series, names=[f"seat_{seat}" for seat in range(self.seats)])


@cache
def _helpers(count: int) -> ThreadPoolExecutor:
    """They are kept, since starting a thread takes about as long as a step."""
    return ThreadPoolExecutor(count)


def _play_log(game: Deal | Match, log: Record) -> None:
    for number in log["moves"][: log["turns"]].tolist():
        game.apply(game.waiting[0], MOVES[number])
