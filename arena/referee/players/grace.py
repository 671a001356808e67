"""A bot's grace: the time for which it may hold up each match, by being away or by an overrun that was excused."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.referee.play import Question
from arena.referee.players.blame import Overdraft, blame_overdrafts


@dataclass
class Setback:
    """The time from a failure until the bot has a stream again."""

    began_at: float
    frame: Sequence[Question]  # the decisions that were open
    frame_s: float  # for how long they had been open
    cost_a_match: bool = False
    asked_at: dict[Question, float] = field(default_factory=dict)  # of the decisions that came up meanwhile


@dataclass
class _Account:
    used_s: float = 0.0
    times_spared: int = 0


class Grace:
    def __init__(self, budget_s: float, *, counts_time_away: bool) -> None:
        """The time that a launched bot takes to restart does not count: it has forgotten everything by then."""
        self._budget_s = budget_s
        self._counts_time_away = counts_time_away
        self._accounts: dict[int, _Account] = {}  # by match id, for the unfinished matches that have drawn

    def left(self, question: Question) -> float:
        account = self._accounts.get(question.match_id, _Account())
        return self._budget_s - account.used_s

    def draw(self, question: Question, seconds: float) -> _Account:
        question.grace_s += seconds
        account = self._accounts.setdefault(question.match_id, _Account())
        account.used_s += seconds
        return account

    def end_match(self, match_id: int) -> None:
        self._accounts.pop(match_id, None)

    def settle(self, setback: Setback, waiting: Sequence[Question], now: float) -> list[Question]:
        """Draw for each decision that the setback held up. Returns those whose matches are forfeited."""
        was_open = set(setback.frame)
        overdrafts = []
        for question in waiting:
            seconds = setback.frame_s if question in was_open else 0.0
            if self._counts_time_away:
                seconds += now - setback.asked_at.get(question, setback.began_at)
            if seconds <= 0:
                continue
            account = self.draw(question, seconds)
            if account.used_s > self._budget_s:
                overdrafts.append(Overdraft(question, used_s=account.used_s, times_spared=account.times_spared))
                account.times_spared += 1  # if it is not spared, its account ends with the match
        return blame_overdrafts(overdrafts, cost_a_match=setback.cost_a_match)
