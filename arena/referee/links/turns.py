"""Launched bots take turns on a referee's cores. A sandboxed one runs only in its turns, on one core."""

import asyncio
from contextlib import ExitStack

from arena.process.process import Process
from arena.referee.links.clock import Clock
from arena.referee.links.core_queue import CoreQueue, Urgency, at_once
from arena.system.pinning import claim_core, waited_for_core_s

# gRPC gives up on a peer that leaves a ping unanswered for a minute, so a bot must not stay stopped for that long.
BREATHE_EVERY_S = 10.0
_BREATH_S = 0.02


class Cores:
    def __init__(self, count: int) -> None:
        self.queue = CoreQueue(count)
        self._free: list[int] = []
        self._claims = ExitStack()

    async def take(self, *, preferred: int | None, urgency: Urgency = at_once) -> int:
        await self.queue.acquire(urgency)
        if not self._free:
            return self._claims.enter_context(claim_core())
        if preferred is not None and preferred in self._free:
            self._free.remove(preferred)
            return preferred
        return self._free.pop(0)

    def give_back(self, core: int) -> None:
        self._free.append(core)
        self.queue.release()

    def close(self) -> None:
        self._claims.close()


class TrustedTurn:
    """Entered for each turn of a bot that is trusted to keep to one core."""

    def __init__(self, cores: Cores, urgency: Urgency) -> None:
        self._queue = cores.queue
        self._urgency = urgency

    async def __aenter__(self) -> None:
        await self._queue.acquire(self._urgency)

    async def __aexit__(self, *_: object) -> None:
        self._queue.release()


class SandboxTurn:
    """Entered for each turn of one sandboxed bot: to start, to answer a frame, or to exit."""

    def __init__(self, cores: Cores, clock: Clock, urgency: Urgency = at_once) -> None:
        self.core: int | None = None  # of this turn, or the last
        self._cores = cores
        self._clock = clock
        self._urgency = urgency
        self._process: Process | None = None
        self._one_at_a_time = asyncio.Lock()
        self._breathing: asyncio.Task[None] | None = None
        self._began_at = 0.0
        self._processor_before_s = 0.0
        self._waited_before_s = 0.0

    def govern(self, process: Process) -> None:
        """The process was launched in this turn."""
        self.release()
        self._process = process
        self._breathing = asyncio.create_task(self._breathe())

    def release(self) -> None:
        """The process is being killed."""
        self._process = None
        if self._breathing:
            self._breathing.cancel()

    async def __aenter__(self) -> None:
        await self._one_at_a_time.acquire()
        last_core = self.core
        try:
            self.core = await self._cores.take(preferred=last_core, urgency=self._urgency)
        except BaseException:
            self._one_at_a_time.release()
            raise
        self._began_at = self._clock.now()
        if self._process and self._process.warden:
            if self.core != last_core:
                self._process.warden.move_to(self.core)
            self._processor_before_s = self._process.meter.watched_s()
            self._waited_before_s = waited_for_core_s()
            self._process.warden.resume()

    async def __aexit__(self, *_: object) -> None:
        assert self.core is not None
        if self._process and self._process.warden:
            self._process.warden.stop()
        self._cores.give_back(self.core)
        self._one_at_a_time.release()

    def computed_s(self) -> float:
        """The processor time of this turn. A bot can slow the clock by crowding the referee off its core, but not this.

        What it computes while the referee stands still for another reason is left out.
        """
        if self._process is None:
            return 0.0
        processor_s = self._process.meter.watched_s() - self._processor_before_s
        crowded_out_s = waited_for_core_s() - self._waited_before_s
        on_clock_s = self._clock.now() - self._began_at
        return min(processor_s, on_clock_s + crowded_out_s)

    async def breathe_out_of_turn(self) -> None:
        """For whoever holds every core, and so keeps this bot from having any turn."""
        if self._process and (warden := self._process.warden):
            warden.resume()
            try:
                await asyncio.sleep(_BREATH_S)
            finally:
                warden.stop()

    async def _breathe(self) -> None:
        while True:
            last_turn_at = self._began_at
            await asyncio.sleep(BREATHE_EVERY_S)
            if self._began_at == last_turn_at:
                async with self:
                    await asyncio.sleep(_BREATH_S)
