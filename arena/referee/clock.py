"""A clock that stands still while the referee does, so that a stalled referee costs a bot nothing."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

TICK_S = 0.01
_LONGEST_GAP_S = 0.015  # of a longer gap between ticks, only this much counts


class Clock:
    def __init__(self, source: Callable[[], float] = time.monotonic) -> None:
        self._source = source
        self._source_at_tick = source()
        self._time_at_tick = 0.0
        self._deadlines: dict[asyncio.Timeout, float] = {}
        self._also_over_when: dict[asyncio.Timeout, Callable[[], bool]] = {}

    def now(self) -> float:
        since_tick = self._source() - self._source_at_tick
        return self._time_at_tick + min(since_tick, _LONGEST_GAP_S)

    def tick(self) -> None:
        # A deadline fires a tick after it has passed, so that a reply which is already here gets read first.
        due = [timeout for timeout, deadline in self._deadlines.items() if deadline <= self._time_at_tick]
        self._time_at_tick = self.now()
        self._source_at_tick = self._source()
        for timeout in due:
            del self._deadlines[timeout]
            timeout.reschedule(0)  # a moment in the past, so it fires at once
        for timeout, is_over in self._also_over_when.items():
            if timeout in self._deadlines and is_over():
                self._deadlines[timeout] = self._time_at_tick

    async def run(self) -> None:
        while True:
            await asyncio.sleep(TICK_S)
            self.tick()

    @asynccontextmanager
    async def limit(self, seconds: float, *, used_s: Callable[[], float] | None = None) -> AsyncIterator[None]:
        """Like `asyncio.timeout`, on this clock. The time is also up once `used_s`, a second measure, reaches it."""
        async with asyncio.timeout(None) as timeout:
            self._deadlines[timeout] = self.now() + seconds
            if used_s:
                self._also_over_when[timeout] = lambda: used_s() >= seconds
            try:
                yield
            finally:
                self._deadlines.pop(timeout, None)
                self._also_over_when.pop(timeout, None)
