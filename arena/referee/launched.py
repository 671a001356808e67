"""A bot that the referee starts and restarts."""

import asyncio
import contextlib
import errno
import secrets
from collections.abc import Callable
from dataclasses import replace

import grpc

from arena.errors import ArenaError
from arena.game.record import FaultKind
from arena.launcher.process import Process
from arena.launcher.program import Program
from arena.referee.link import Link, Unavailable
from arena.referee.play import Failure
from arena.referee.stream import Stream
from arena.referee.venue import Venue

STARTS = 3  # failures in a row before a bot is withdrawn
_OUR_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN, errno.ENOSPC)  # no fault of the bot's
_POLL_S, _IDLE_S = 0.01, 0.25
_DYING_S = 1.0  # a process that closed its stream has this long to print its traceback and exit


class LaunchedLink(Link):
    def __init__(
        self, venue: Venue, program: Program, start_s: float, log: Callable[[str], None], starts: int = STARTS
    ) -> None:
        self.core = venue.cores
        self._venue, self._program, self._start_s, self._log, self._starts = venue, program, start_s, log, starts
        self._process: Process | None = None
        self._failures = 0

    def flush_log(self) -> None:
        if self._process and (text := self._process.read_output()):
            self._log(text)

    async def connect(self, idle: bool) -> Stream:
        self._failures = self._failures + 1 if idle else 0
        reason = "left right after its Hello"
        while self._failures < self._starts:
            try:
                return await self._start()
            except Unavailable as error:
                self._failures, reason = self._failures + 1, error.reason
                await self._kill()
        if self._starts > 1:
            reason = f"failed to start {self._starts} times in a row: it {reason}"
        raise Unavailable(reason, self._process.last_lines() if self._process else "")

    async def _start(self) -> Stream:
        venue, token = self._venue, secrets.token_hex(16)
        arrived: asyncio.Future[Stream] = asyncio.get_running_loop().create_future()

        def enter(stream: Stream) -> None:
            venue.gate.forget(token)
            arrived.set_result(stream)

        venue.gate.expect(token, enter)
        try:
            # Starting takes a core like thinking does, or it would slow a bot that is on the clock. A bot that
            # only sleeps gives the core back.
            async with venue.cores:
                variables = {"ARENA_ADDRESS": venue.address, "ARENA_TOKEN": token}
                self._process = process = Process(self._program, variables, venue.family, [venue.folder])
                deadline = venue.clock.now() + self._start_s
                while not await self._await_hello(arrived, process, deadline) and process.used_cpu():
                    pass
            while not await self._await_hello(arrived, process, deadline):
                pass
            return arrived.result()
        except OSError as error:
            if error.errno in _OUR_SHORTAGES:
                raise ArenaError(f"this machine cannot start another bot: {error.strerror}; try fewer --jobs") from None
            raise Unavailable(f"could not be launched ({error.strerror})") from None
        finally:
            venue.gate.forget(token)

    async def _await_hello(self, arrived: asyncio.Future[Stream], process: Process, deadline: float) -> bool:
        for _ in range(round(_IDLE_S / _POLL_S)):
            if arrived.done():
                break
            if ending := process.ending():
                raise Unavailable(f"{ending} before its Hello")
            if self._venue.clock.now() > deadline:
                raise Unavailable(f"sent no Hello within the start limit of {self._start_s:g} s")
            await asyncio.wait([arrived], timeout=_POLL_S)
        return arrived.done()

    async def drop(self, stream: Stream, failure: Failure) -> Failure:
        assert self._process is not None
        if failure.kind is FaultKind.CRASH:
            await self._await_exit(_DYING_S)
        if failure.kind is FaultKind.CRASH or (failure.kind is FaultKind.TIMEOUT and self._process.status):
            ending = self._process.ending()
            failure = Failure(FaultKind.CRASH, ending) if ending else Failure(FaultKind.PROTOCOL, "closed its stream")
        await self._kill()
        stream.close(grpc.StatusCode.ABORTED, failure.detail)
        return replace(failure, output=self._process.last_lines())

    async def close(self, wait_s: float, sweep: bool = False) -> None:
        """Without `sweep`, children that left its process group live until the venue closes."""
        await self._await_exit(wait_s)
        await self._kill(sweep)

    async def _await_exit(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with self._venue.clock.limit(seconds):
                while seconds and self._process and self._process.status is None:
                    await asyncio.sleep(_POLL_S)

    async def _kill(self, sweep: bool = True) -> None:
        if self._process:
            await asyncio.to_thread(self._process.kill, sweep)
            self.flush_log()
