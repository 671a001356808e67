"""A guest in a seat."""

import asyncio
from collections.abc import Callable

from arena.errors import InputError
from arena.game.moves import OBJECT, Move
from arena.game.record import FaultKind
from arena.game.view import DealResult, MatchResult
from arena.referee.links.clock import Clock
from arena.referee.play import Failure, Question


class Person:
    """Their time runs on the referee's clock, which stands still while the server does.

    It also waits until their page has shown the match, at its start and after a restart of the server.
    """

    hears_deals = False
    skips_forced_moves = False

    def __init__(
        self, guest: str, *, clock: Clock, move_s: float, claim_s: float, on_change: Callable[[], None]
    ) -> None:
        self.guest = guest
        self.question: Question | None = None
        self.has_seen_the_match = False
        self.awaited_since: float | None = None  # by the clock, until their page has shown the match
        self.missed_vote_in = 0  # the number of a deal
        self.seconds_kept: float | None = None  # for the next question, which was open when the server stopped
        self._clock = clock
        self._move_s = move_s
        self._claim_s = claim_s
        self._on_change = on_change
        self._limit_s = move_s
        self._deadline = 0.0
        self._last_seen = clock.now()
        self._timer: asyncio.TimerHandle | None = None
        self._moves_made: dict[int, str] = {}  # by decision

    def mark_present(self) -> None:
        self._last_seen = self._clock.now()

    def away_s(self) -> float:
        return self._clock.now() - self._last_seen

    def seconds_left(self) -> float:
        return self._deadline - self._clock.now() if self.awaited_since is None else self._limit_s

    def wait_for_their_page(self) -> None:
        self.awaited_since = self._clock.now()

    def awaited_s(self) -> float:
        return 0.0 if self.awaited_since is None else self._clock.now() - self.awaited_since

    def has_arrived(self) -> None:
        if self.awaited_since is not None:
            self.awaited_since = None
            self.has_seen_the_match = True
            self._start_clock()

    def ask(self, question: Question) -> None:
        self._limit_s = self.seconds_kept or (self._claim_s if question.is_vote else self._move_s)
        self.seconds_kept = None
        self.question = question
        self._start_clock()

    def _start_clock(self) -> None:
        if self.question and self.awaited_since is None:
            self._deadline = self._clock.now() + self._limit_s
            self._watch_clock(self.question)
        self._on_change()

    def tell(self, match_id: int, result: DealResult | MatchResult) -> None:
        self.close_question()

    def answer(self, decision_id: int, notation: str) -> None:
        """A move that is stale or not legal is only refused. One that is sent again is made once."""
        if self._moves_made.get(decision_id) == notation:
            return
        question = self.question
        if not question or question.id != decision_id:
            raise InputError("it is not your move")
        move = next((move for move in question.view.legal if str(move) == notation), None)
        if move is None:
            raise InputError("that move is not legal")
        self._moves_made[decision_id] = notation
        self.has_arrived()
        self.close_question()
        self._make(move, question)

    def _make(self, move: Move, question: Question) -> None:
        question.asker.answered(question, move, seconds=0.0)
        self._on_change()  # after a first vote, no new question tells of the change

    def _watch_clock(self, question: Question) -> None:
        """The loop's timers run on through a stall, so time may be left when one fires."""
        seconds_left = self.seconds_left()
        if seconds_left > 0:
            self._timer = asyncio.get_running_loop().call_later(seconds_left, self._watch_clock, question)
        else:
            self._time_out(question)

    def _time_out(self, question: Question) -> None:
        self.close_question()
        if question.is_vote:
            self.missed_vote_in = question.view.deal
            self._make(OBJECT, question)
        else:
            question.asker.failed(question, Failure(FaultKind.TIMEOUT, "ran out of time"))

    def close_question(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.question = None
        self._on_change()
