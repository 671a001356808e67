"""A guest in a seat."""

import asyncio
import time
from collections.abc import Callable

from arena.errors import InputError
from arena.game.moves import OBJECT
from arena.game.record import FaultKind
from arena.game.view import DealResult, MatchResult
from arena.referee.play import Failure, Question


class Person:
    hears_deals = False
    skips_forced_moves = False

    def __init__(self, guest: str, move_s: float, claim_s: float, on_change: Callable[[], None]) -> None:
        self.guest = guest
        self.question: Question | None = None
        self.deadline = 0.0  # by time.monotonic
        self.last_seen = time.monotonic()  # its page's stream renews this every few seconds
        self._move_s = move_s
        self._claim_s = claim_s
        self._on_change = on_change
        self._timer: asyncio.TimerHandle | None = None

    def away_s(self) -> float:
        return time.monotonic() - self.last_seen

    def ask(self, question: Question) -> None:
        limit_s = self._claim_s if question.is_vote else self._move_s
        self.question = question
        self.deadline = time.monotonic() + limit_s
        self._timer = asyncio.get_running_loop().call_later(limit_s, self._time_out, question)
        self._on_change()

    def tell(self, match_id: int, result: DealResult | MatchResult) -> None:
        self._close_question()

    def answer(self, decision_id: int, notation: str) -> None:
        """A move that is stale or not legal is only refused: a person may click twice."""
        question = self.question
        if not question or question.id != decision_id:
            raise InputError("it is not your move")
        move = next((move for move in question.view.legal if str(move) == notation), None)
        if move is None:
            raise InputError("that move is not legal")
        self._close_question()
        question.asker.answered(question, move, seconds=0.0)

    def _time_out(self, question: Question) -> None:
        self._close_question()
        if question.is_vote:
            question.asker.answered(question, OBJECT, seconds=0.0)
        else:
            question.asker.failed(question, Failure(FaultKind.TIMEOUT, "ran out of time"))

    def _close_question(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.question = None
        self._on_change()
