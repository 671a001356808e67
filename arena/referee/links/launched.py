"""A bot that the referee starts and restarts."""

import asyncio
import contextlib
import errno
import logging
from dataclasses import replace

import grpc

from arena.errors import ArenaError
from arena.game.record import FaultKind
from arena.process.process import Process
from arena.process.program import Program
from arena.referee.links.core_queue import AT_ONCE
from arena.referee.links.door import Door
from arena.referee.links.host import BotHost
from arena.referee.links.link import Link, Unavailable
from arena.referee.links.observer import BotObserver
from arena.referee.links.stream import Stream
from arena.referee.links.turns import SandboxTurn, TrustedTurn
from arena.referee.play import Failure

log = logging.getLogger(__name__)

MAX_STARTS = 3  # that fail in a row, before a bot is withdrawn
_MACHINE_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN, errno.ENOSPC)  # no fault of the bot's
_POLL_S = 0.01
_EXIT_POLL_S = 0.003
_IDLE_S = 0.25  # a starting bot that computes nothing for this long gives its core back
_DYING_S = 1.0  # a process that closed its stream has this long to print its traceback and exit


class LaunchedLink(Link):
    def __init__(
        self,
        host: BotHost,
        program: Program,
        *,
        start_s: float,
        observer: BotObserver,
        name: str = "the bot",
        max_starts: int = MAX_STARTS,
    ) -> None:
        self.name = name
        self.first_start_s: float | None = None  # how long its first process took to say Hello
        self._sandbox_turn = SandboxTurn(host.cores, host.clock, self._urgency) if program.sandbox else None
        self.core = self._sandbox_turn or TrustedTurn(host.cores, self._urgency)
        self._host = host
        self._program = program
        self._start_s = start_s
        self._observer = observer
        self._max_starts = max_starts
        self._process: Process | None = None
        self._door: Door | None = None
        self._failed_starts = 0
        self._processor_read_s: float | None = None  # the last reading, from a process's Hello to its end
        self._processor_left_s = 0.0

    def _urgency(self) -> float:
        has_said_hello = self._processor_read_s is not None
        return self.frame_urgency() if has_said_hello else AT_ONCE

    def computed_s(self) -> float:
        return self._sandbox_turn.computed_s() if self._sandbox_turn else 0.0

    async def breathe(self) -> None:
        if self._sandbox_turn:
            await self._sandbox_turn.breathe_out_of_turn()

    def take_processor_s(self, share: float) -> float:
        """That share of the processor time which has not been taken yet. Starting is not counted."""
        self._collect_processor_time()
        taken_s = self._processor_left_s * share
        self._processor_left_s -= taken_s
        return taken_s

    def _collect_processor_time(self) -> None:
        if self._process and self._processor_read_s is not None:
            reading_s = self._process.processor_s()
            self._processor_left_s += reading_s - self._processor_read_s
            self._processor_read_s = reading_s

    def flush_output(self) -> None:
        if self._process and (text := self._process.read_output()):
            self._observer.bot_printed(text)

    async def connect(self, *, last_unused: bool = False) -> Stream:
        if last_unused:
            self._failed_starts += 1
        else:
            self._failed_starts = 0
        reason = "left as soon as it had connected"
        while self._failed_starts < self._max_starts and not self._offence():
            try:
                return await self._start()
            except Unavailable as error:
                log.debug("%s %s", self.name, error.reason)
                self._failed_starts += 1
                reason = error.reason
                await self._kill()
        if offence := self._offence():
            reason = offence
        elif self._max_starts > 1:
            reason = f"failed to start {self._max_starts} times in a row: it {reason}"
        output = self._process.last_lines() if self._process else ""
        raise Unavailable(reason, output, is_offence=offence is not None)

    def _offence(self) -> str | None:
        """A bot that was killed for harming the others is not started again."""
        breach = self._process.breach if self._process else None
        return breach.reason if breach and breach.harms_others else None

    async def _start(self) -> Stream:
        try:
            door = self._door = await self._host.server.open_door()
            await self._launch(door)
        except OSError as error:
            if error.errno in _MACHINE_SHORTAGES:
                raise ArenaError(f"this machine cannot start another bot: {error.strerror}; try fewer --jobs") from None
            raise Unavailable(f"could not be launched ({error.strerror})") from None
        return door.arrival.result()

    async def _launch(self, door: Door) -> None:
        """Start the process, and wait for its Hello."""
        host = self._host
        arrival = door.arrival
        # Starting takes a core like thinking does, or it would slow a bot that is on the clock.
        async with self.core:
            turn = self._sandbox_turn
            core = turn.core if turn else None
            process = Process(
                self._program,
                door.variables,
                group_mark=host.process_mark,
                readable=door.address.folders,
                core=core,
                forker=host.forker,
            )
            self._process = process
            if turn:
                turn.govern(process)
            log.debug("launched %s as process %d", self.name, process.pid)
            launched_at = host.clock.now()
            deadline = launched_at + self._start_s
            while not arrival.done():
                await self._wait_briefly(door, process, deadline)
                # A sandboxed bot keeps its core, since it could start computing again.
                if not arrival.done() and not turn and not process.used_cpu():
                    break
        while not arrival.done():
            await self._wait_briefly(door, process, deadline)
        self._processor_read_s = process.processor_s(exact=True)
        start_s = host.clock.now() - launched_at
        if self.first_start_s is None:
            self.first_start_s = start_s
        log.debug("%s said Hello after %.2f s", self.name, start_s)

    async def _wait_briefly(self, door: Door, process: Process, deadline: float) -> None:
        """Wait up to `_IDLE_S` for the Hello, and raise if it can no longer come in time."""
        for _ in range(round(_IDLE_S / _POLL_S)):
            if door.arrival.done():
                return
            if door.abuse:
                raise Unavailable(f"{door.abuse} before it was ready to play")
            if ending := process.ending():
                raise Unavailable(f"{ending} before it was ready to play")
            if self._host.clock.now() > deadline:
                raise Unavailable(f"did not connect within the start limit of {self._start_s:g} s")
            await asyncio.wait([door.arrival], timeout=_POLL_S)
        await door.check_crowding()

    async def drop(self, stream: Stream, failure: Failure) -> Failure:
        assert self._process is not None
        stream_ended = failure.kind is FaultKind.CRASH
        if stream_ended:
            await self._await_exit(_DYING_S)
        died_in_silence = failure.kind is FaultKind.TIMEOUT and self._process.status not in (None, 0)
        if stream_ended or died_in_silence:
            if ending := self._process.ending():
                failure = Failure(FaultKind.CRASH, ending)
            else:
                failure = Failure(FaultKind.PROTOCOL, "closed its stream")
        if self._door and self._door.abuse:
            failure = Failure(FaultKind.PROTOCOL, self._door.abuse)
        await self._kill()
        stream.close(grpc.StatusCode.ABORTED, failure.detail)
        return replace(failure, output=self._process.last_lines())

    async def close(self, wait_s: float, *, find_strays: bool = False) -> None:
        """Without `find_strays`, children that left its process group live until the host closes."""
        if wait_s:
            await self._await_exit(wait_s)
        await self._kill(find_strays=find_strays)

    async def _await_exit(self, seconds: float) -> None:
        if self._process is None or self._process.status is not None:
            return
        with contextlib.suppress(TimeoutError):
            async with self._sandbox_turn or contextlib.nullcontext(), self._host.clock.limit(seconds):
                while self._process.status is None:
                    await asyncio.sleep(_EXIT_POLL_S)

    async def _kill(self, *, find_strays: bool = True) -> None:
        self._collect_processor_time()
        self._processor_read_s = None
        if self._sandbox_turn:
            self._sandbox_turn.release()
        if self._process:
            await asyncio.to_thread(self._process.kill, find_strays=find_strays)
            self.flush_output()
        if self._door:
            await self._door.close()
