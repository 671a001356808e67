"""A bot as a player: gathers its decisions into frames, and carries on after a failure."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from arena.game.moves import OBJECT
from arena.game.record import FaultKind
from arena.game.view import DealResult, MatchResult
from arena.protocol.encode import WANTS_VALUES, encode_decision, encode_frame
from arena.protocol.limits import Limits
from arena.referee.links.clock import Clock
from arena.referee.links.core_queue import AT_ONCE
from arena.referee.links.link import Link, Unavailable
from arena.referee.links.observer import BotObserver
from arena.referee.links.stream import Stream
from arena.referee.play import Failure, Question, is_lone_vote
from arena.referee.players.backlog import QuestionBacklog, ResultBacklog
from arena.referee.players.blame import Charge, Incident, Ruling, blame, may_be_excused
from arena.referee.players.frame_sizer import FrameSizer
from arena.referee.players.grace import Grace, Setback
from arena.referee.players.replies import CheckedReply, check_reply, check_unasked, no_reply

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Exchange:
    """A frame's decisions, and what came back."""

    frame: list[Question]
    reply: CheckedReply
    seconds: float


class BotPlayer:
    def __init__(self, link: Link, clock: Clock, limits: Limits, observer: BotObserver) -> None:
        self.link = link
        self.stream: Stream | None = None
        self.hears_deals = True
        self.skips_forced_moves = False
        self.recovering = False  # it has failed, and the observer has not been told yet
        self.decisions_answered = 0
        self.seconds_taken = 0.0
        self._clock = clock
        self._limits = limits
        self._observer = observer
        self._questions = QuestionBacklog()
        self._results = ResultBacklog()
        self._sizer = FrameSizer(limits.move)
        self._grace = Grace(limits.grace, counts_time_away=link.outlives_failures)
        self._setback: Setback | None = None
        self._suspect: Charge | None = None
        self._withdrawal: Failure | None = None
        self._leaving = False
        self._wake = asyncio.Event()
        link.frame_urgency = self._frame_urgency

    def ask(self, question: Question) -> None:
        if self._withdrawal:
            question.asker.failed(question, self._withdrawal)
            return
        # Encoded now, while the view is still in the processor's cache.
        question.encoded = encode_decision(question.id, question.match_id, question.view)
        self._questions.add(question)
        if self._setback:
            self._setback.asked_at[question] = self._clock.now()
        self._wake.set()

    def tell(self, match_id: int, result: DealResult | MatchResult) -> None:
        if self._withdrawal:
            return
        if isinstance(result, DealResult):
            self._results.add_deal(match_id, result)
        else:
            self._results.add_match(match_id, result)
            self._grace.end_match(match_id)
            self._wake.set()

    def leave(self) -> None:
        """Have `serve` return once the last results are delivered."""
        self._leaving = True
        self._wake.set()

    async def serve(self, *, eager: bool = False) -> None:
        """Connect when there is a decision to make, or at once if `eager`, and again after each failure."""
        last_unused = False
        try:
            while eager or await self._wait_until(lambda: bool(self._questions)):
                waiting_since = self._clock.now()
                stream = await self.link.connect(last_unused=last_unused)
                if self.stream:  # a restart, by which a bot can slow a run as much as by thinking
                    self.seconds_taken += self._clock.now() - waiting_since
                self._end_setback()
                failed = await self._play_on(stream)
                if failed is None:
                    stream.close()
                    return
                last_unused = stream.frames_sent == 0
                await self._recover(stream, failed)
        except Unavailable as error:
            self._withdraw(error)

    async def _wait_until(self, ready: Callable[[], bool]) -> bool:
        """Returns False if the player is to leave instead."""
        while not ready():
            if self._leaving:
                return False
            self._wake.clear()
            await self._wake.wait()
        return True

    async def _play_on(self, stream: Stream) -> _Exchange | None:
        """Returns the exchange that failed, or None when it is time to leave."""
        self.stream = stream
        self.hears_deals = not stream.skip_deal_results
        self.skips_forced_moves = stream.skip_forced_moves
        self._questions.quick_votes = stream.quick_votes
        stream.on_message = self._wake.set

        def has_work() -> bool:
            return bool(self._questions) or self._results.due or not stream.inbox.empty()

        last_answered: Sequence[Question] = ()
        while await self._wait_until(has_work):
            exchange = await self._exchange(stream, last_answered)
            self.seconds_taken += exchange.seconds
            if exchange.reply.failure:
                return exchange
            answered = len(exchange.reply.moves)
            last_answered = exchange.frame[:answered]
            if unanswered := exchange.frame[answered:]:
                self._questions.put_back(unanswered)
            self._deliver_moves(exchange)
        return None

    async def _exchange(self, stream: Stream, last_answered: Sequence[Question]) -> _Exchange:
        """Send a frame and check the reply, unless the bot has spoken or left without being asked."""
        async with self.link.core:
            if not stream.inbox.empty():
                reply = check_unasked(stream.inbox.get_nowait(), last_answered)
                return _Exchange(frame=[], reply=reply, seconds=0.0)
            frame, limit_s = self._send_frame(stream)
            sent_at = self._clock.now()
            with self._clock.alarm(limit_s, ring=self._wake.set, used_s=self.link.computed_s) as alarm:
                while stream.inbox.empty() and not alarm.has_rung:
                    self._wake.clear()
                    await self._wake.wait()
            if alarm.has_rung:
                return _Exchange(frame, CheckedReply(failure=no_reply(limit_s)), limit_s)
            message = stream.inbox.get_nowait()
            seconds = self._clock.now() - sent_at
        log.debug("%s replied to a frame in %.4f s (decisions: %d)", self.link.name, seconds, len(frame))
        return _Exchange(frame, check_reply(message, frame, last_answered), seconds)

    def _frame_urgency(self) -> float:
        """A frame that cannot get any fuller gains nothing by waiting."""
        return AT_ONCE if self._questions.fills_frame(self._frame_size()) else len(self._questions)

    def _frame_size(self) -> int:
        assert self.stream is not None
        return min(self._sizer.size, self.stream.max_decisions, self._limits.frame)

    def _send_frame(self, stream: Stream) -> tuple[list[Question], float]:
        """Returns the frame's decisions and its time limit."""
        # A match's results must not come after its next decision.
        frame = [] if self._results.overflows_frame else self._questions.take_frame(self._frame_size())
        limit_s = self._limits.claim if is_lone_vote(frame) else self._limits.move
        parts = self._results.take_frame() + [question.encoded for question in frame]
        if frame and frame[0].values is not None:
            parts.append(WANTS_VALUES)
        stream.send(encode_frame(parts, limit_s))
        self._results.note_asked(frame)
        return frame, limit_s

    def _deliver_moves(self, exchange: _Exchange) -> None:
        frame, moves, culprit = exchange.frame, exchange.reply.moves, exchange.reply.culprit
        if not moves:
            return
        self.decisions_answered += len(moves)
        self._sizer.record(asked=len(frame), answered=len(moves), seconds=exchange.seconds)
        suspect = self._suspect
        if suspect and suspect.question is frame[0]:  # it is asked last, so no other decision failed by itself
            self._suspect = None
            suspect.question.asker.failed(suspect.question, suspect.failure)
            return
        seconds_each = exchange.seconds / len(moves)
        for question, move in zip(frame, moves, strict=False):
            if question is not culprit:
                question.asker.answered(question, move, seconds_each)

    async def _recover(self, stream: Stream, exchange: _Exchange) -> None:
        frame, reply = exchange.frame, exchange.reply
        assert reply.failure is not None
        setback = self._begin_setback(exchange)
        self.recovering = True
        failure = await self.link.drop(stream, reply.failure)
        self.recovering = False
        self._results.forget_connection()
        log.debug("%s %s (%s; open decisions: %d)", self.link.name, failure.detail, failure.kind, len(frame))
        oldest = frame[0] if frame else None
        self._observer.bot_failed(failure, reply.culprit or oldest)
        came_back = False
        if may_be_excused(failure, frame):
            grace_left_s = max(0.0, self._grace.left(frame[0]) - exchange.seconds)
            came_back = await self.link.comes_back(within_s=grace_left_s)
            if not came_back and not self.link.present:
                self._grace.draw(frame[0], exchange.seconds + grace_left_s)
                failure = replace(failure, detail=f"{failure.detail}, and {self._grace_is_spent}")
        incident = Incident(
            failure=failure,
            frame=frame,
            answered=len(reply.moves),
            culprit=reply.culprit,
            came_back=came_back,
            away=not self.link.present,
        )
        ruling = blame(incident, self._suspect)
        setback.cost_a_match = ruling.forfeit is not None
        if failure.kind is FaultKind.TIMEOUT and not ruling.forfeit and not self.link.outlives_failures:
            self._observer.overrun_excused()
        self._carry_out(ruling, exchange)

    @property
    def _grace_is_spent(self) -> str:
        return f"used up its grace of {self._limits.grace:g} s for this match"

    def _begin_setback(self, exchange: _Exchange) -> Setback:
        assert exchange.reply.failure is not None
        # A launched bot's other failures cost a match and win it nothing.
        overran = exchange.reply.failure.kind is FaultKind.TIMEOUT
        frame_s = exchange.seconds if overran or self.link.outlives_failures else 0.0
        self._setback = Setback(began_at=self._clock.now(), frame=exchange.frame, frame_s=frame_s)
        return self._setback

    def _end_setback(self) -> None:
        """The bot is back, so it is known how much grace its waiting matches have used."""
        setback, self._setback = self._setback, None
        if setback is None:
            return
        for question in self._grace.settle(setback, self._questions.waiting(), now=self._clock.now()):
            failure = Failure(FaultKind.TIMEOUT, f"{self._grace_is_spent}, by overruns or time away")
            self._questions.remove(question)
            if self._suspect and self._suspect.question is question:
                self._suspect = None
            self._observer.bot_failed(failure, question)
            question.asker.failed(question, failure)

    def _carry_out(self, ruling: Ruling, exchange: _Exchange) -> None:
        self._suspect = ruling.suspect
        self._questions.put_back(ruling.ask_again)
        self._questions.put_back_alone(ruling.ask_alone)
        if ruling.excused:
            for question in ruling.ask_alone:
                question.drops += 1
        elif ruling.ask_alone:
            self._sizer.start_over()
        self._deliver_moves(exchange)
        if vote := ruling.objection:
            vote.asker.answered(vote, OBJECT, exchange.seconds)
        if charge := ruling.forfeit:
            charge.question.asker.failed(charge.question, charge.failure)

    def _withdraw(self, error: Unavailable) -> None:
        log.debug("%s is withdrawn: it %s", self.link.name, error.reason)
        self._withdrawal = Failure(FaultKind.WITHDRAWN, error.reason, output=error.output)
        self.skips_forced_moves = False  # it forfeits at its next turn, whatever that is
        self._observer.bot_withdrawn(error)
        self._results.forget_connection()
        for question in self._questions.take_all():
            question.asker.failed(question, self._withdrawal)
