"""A bot as a player: gathers its decisions into frames, and pins each failure to one of them."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

from arena.game.moves import OBJECT
from arena.game.record import FaultKind
from arena.game.view import DealResult, MatchResult, Phase
from arena.protocol.encode import encode_deal_result, encode_decision, encode_frame, encode_match_result
from arena.protocol.limits import Limits
from arena.referee.clock import Clock
from arena.referee.link import Link, Unavailable
from arena.referee.play import Failure, Question
from arena.referee.replies import Verdict, check_reply
from arena.referee.stream import Stream

DROPS = 3  # connections that a remote bot may lose on one decision
_FRAME_SHARE = 0.25  # of the move limit: what a frame is sized to take
_GROWTH = 4  # the most that a frame grows on the last
_MAX_RESULTS = 2048  # in one frame; with 1024 decisions, that stays under gRPC's default limit of 4 MiB
_VOTE = Phase.VOTE


class BotPlayer:
    def __init__(
        self,
        link: Link,
        clock: Clock,
        limits: Limits,
        withdrawn: Callable[[Unavailable], None],
        troubled: Callable[[Failure, Question | None], None],
    ) -> None:
        """`troubled` hears of every failure, also one that costs no match, with the likeliest decision."""
        self.link = link
        self.stream: Stream | None = None
        self.recovering, self.hears_deals = False, True
        self._troubled = troubled
        self.answered = 0
        self.withdrawal: Failure | None = None
        self._clock, self._limits, self._withdrawn = clock, limits, withdrawn
        self._queue: list[Question] = []
        self._alone: deque[Question] = deque()  # votes, and the decisions of a frame that failed
        self._unexplained: tuple[Question, Failure] | None = None  # who pays if none of those fails alone
        self._earlier: Sequence[Question] = ()
        self._results: list[bytes] = []
        # Live matches that this connection has been asked in, and those that only an earlier one was. A restarted
        # bot hears no result of the latter: its hooks could not know the match, and might fail on another's frame.
        self._known: set[int] = set()
        self._forgotten: set[int] = set()
        self._results_due = self._leaving = False
        self._size = 1
        self._work = asyncio.Event()

    def ask(self, question: Question) -> None:
        if self.withdrawal:
            question.asker.failed(question, self.withdrawal)
            return
        # Now, while the view is still in the processor's cache.
        question.encoded = encode_decision(question.id, question.match_id, question.view)
        if not self._queue:
            self._work.set()
        (self._alone if question.view.phase is _VOTE else self._queue).append(question)

    def tell(self, match_id: int, result: DealResult | MatchResult) -> None:
        forgotten = match_id in self._forgotten
        if isinstance(result, MatchResult):
            self._known.discard(match_id)
            self._forgotten.discard(match_id)
        if self.withdrawal or forgotten:
            return
        if isinstance(result, DealResult):
            self._results.append(encode_deal_result(match_id, result))  # it rides with the next decision
        else:
            self._results.append(encode_match_result(match_id, result))
            self._results_due = True
            self._work.set()

    def leave(self) -> None:
        """Have `serve` return once the last results are delivered."""
        self._leaving = True
        self._work.set()

    async def serve(self, eager: bool = False) -> None:
        """Connect when there is work, or at once if `eager`, and again after each failure."""
        idle = False
        try:
            while eager or await self._await_work(lambda: bool(self._queue or self._alone)):
                self.stream = stream = await self.link.connect(idle)
                self.hears_deals = not stream.skip_deal_results
                stream.on_message = self._work.set
                self._earlier, idle = (), True
                while await self._await_work(lambda: self._has_frame() or not stream.inbox.empty()):  # noqa: B023
                    frame, verdict, seconds = await self._exchange(stream)
                    idle = idle and seconds is None
                    if verdict.failure:
                        await self._recover(stream, frame, verdict, seconds or 0.0)
                        break
                    self._accept(frame, verdict, seconds or 0.0)
                else:
                    stream.close()
                    return
        except Unavailable as error:
            self._withdraw(error)

    def _has_frame(self) -> bool:
        return bool(self._queue or self._alone or self._results_due)

    async def _await_work(self, ready: Callable[[], bool]) -> bool:
        while not ready():
            if self._leaving:
                return False
            self._work.clear()
            await self._work.wait()
        return True

    async def _exchange(self, stream: Stream) -> tuple[list[Question], Verdict, float | None]:
        """Send a frame and check the reply. The time is None if the bot spoke, or left, before being asked."""
        async with self.link.core:
            if not stream.inbox.empty():
                verdict = check_reply(stream.inbox.get_nowait(), (), self._earlier)
                return (
                    [],
                    verdict if verdict.failure else Verdict((), Failure(FaultKind.PROTOCOL, "replied twice")),
                    None,
                )
            frame = self._take_frame(stream)
            limit = self._limits.claim if frame and frame[0].view.phase is _VOTE else self._limits.move
            parts, self._results = self._results[:_MAX_RESULTS], self._results[_MAX_RESULTS:]
            self._results_due = bool(self._results)
            parts += [question.encoded for question in frame]
            stream.send(encode_frame(parts, limit))
            self._known.update([question.match_id for question in frame])
            if self._forgotten:
                self._forgotten -= self._known
            began = self._clock.now()
            try:
                async with self._clock.limit(limit):
                    reply = await stream.inbox.get()
            except TimeoutError:
                return frame, Verdict((), Failure(FaultKind.TIMEOUT, f"gave no answer within {limit:g} s")), limit
            seconds = self._clock.now() - began
        return frame, check_reply(reply, frame, self._earlier), seconds

    def _take_frame(self, stream: Stream) -> list[Question]:
        if len(self._results) > _MAX_RESULTS:
            return []  # a match's results must not come after its next decision
        if self._alone:
            return [self._alone.popleft()]
        size = min(self._size, stream.max_decisions, self._limits.frame)
        frame, self._queue = self._queue[:size], self._queue[size:]
        return frame

    def _accept(self, frame: list[Question], verdict: Verdict, seconds: float) -> None:
        done = len(verdict.moves)
        self._earlier = frame[:done]
        self._queue[:0] = [question for question in frame[done:] if question is not verdict.culprit]
        if not done:
            return
        self.answered += done
        if done >= self._size or done < len(frame) or seconds > self._limits.move * _FRAME_SHARE:
            manages = done * self._limits.move * _FRAME_SHARE / max(seconds, 1e-6)
            self._size = max(1, int(min(manages, done * _GROWTH)))
        if self._unexplained and self._unexplained[0] is frame[0]:
            self._blame(*self._unexplained)
            return
        share, culprit = seconds / done, verdict.culprit
        for question, move in zip(frame, verdict.moves, strict=False):
            if question is not culprit:
                question.asker.answered(question, move, share)

    async def _recover(self, stream: Stream, frame: list[Question], verdict: Verdict, seconds: float) -> None:
        assert verdict.failure is not None
        self.recovering = True
        failure = await self.link.drop(stream, verdict.failure)
        self.recovering = False
        self._forgotten |= self._known
        self._known, self._results, self._results_due = set(), [], False
        self._troubled(failure, verdict.culprit or next(iter(frame), None))
        if verdict.culprit:
            if self._unexplained and self._unexplained[0] is verdict.culprit:
                self._unexplained = None
            self._accept(frame, verdict, seconds)
            verdict.culprit.asker.failed(verdict.culprit, failure)
        elif not frame:
            return
        elif failure.kind is FaultKind.TIMEOUT and frame[0].view.phase is _VOTE:
            frame[0].asker.answered(frame[0], OBJECT, seconds)
        elif frame[0].drops + 1 < DROPS and await self.link.excuses(failure):
            for question in frame:
                question.drops += 1
            self._alone.extendleft(reversed(frame))
        elif len(frame) == 1 or (failure.kind is FaultKind.CRASH and not self.link.present):
            self._queue[:0] = frame[1:]
            self._blame(frame[0], failure)
        else:
            # The oldest goes last: by then it is known whether another decision explains the failure.
            self._alone.extendleft([frame[0], *reversed(frame[1:])])
            self._size = 1
            if failure.kind is not FaultKind.TIMEOUT:
                detail = f"{failure.detail} with several decisions open, of which this was the oldest"
                self._unexplained = frame[0], replace(failure, detail=detail)

    def _blame(self, question: Question, failure: Failure) -> None:
        self._unexplained = None
        question.asker.failed(question, failure)

    def _withdraw(self, error: Unavailable) -> None:
        self.withdrawal = Failure(FaultKind.WITHDRAWN, error.reason, output=error.output)
        self._withdrawn(error)
        questions = [*self._alone, *self._queue]
        self._alone, self._queue, self._results = deque(), [], []
        for question in questions:
            question.asker.failed(question, self.withdrawal)
