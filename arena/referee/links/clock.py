"""A clock that stands still while the referee does, so that a stalled referee costs a bot nothing."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

TICK_S = 0.01
_LONGEST_GAP_S = 0.015  # of a longer gap between ticks, only this much counts


@dataclass(slots=True, eq=False)
class Alarm:
    """It is set for the length of a `with` block."""

    deadline: float
    ring: Callable[[], None]
    is_over_anyway: Callable[[], bool]
    set_alarms: list["Alarm"]  # its clock's
    has_rung: bool = False

    def __enter__(self) -> "Alarm":
        self.set_alarms.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        self.set_alarms.remove(self)


def _nothing_used() -> float:
    return 0.0


class Clock:
    def __init__(self, source: Callable[[], float] = time.perf_counter) -> None:
        self._source = source
        self._source_at_tick = source()
        self._time_at_tick = 0.0
        self._alarms: list[Alarm] = []

    def now(self) -> float:
        since_tick = self._source() - self._source_at_tick
        return self._time_at_tick + min(since_tick, _LONGEST_GAP_S)

    def tick(self) -> None:
        last_tick = self._time_at_tick
        self._time_at_tick = self.now()
        self._source_at_tick = self._source()
        for alarm in self._alarms:
            if alarm.has_rung:
                continue
            # It rings a tick after its time has passed, so that a reply which is already here gets read first.
            if alarm.deadline <= last_tick:
                alarm.has_rung = True
                alarm.ring()
            elif alarm.is_over_anyway():
                alarm.deadline = self._time_at_tick

    async def run(self) -> None:
        while True:
            await asyncio.sleep(TICK_S)
            self.tick()

    def alarm(self, seconds: float, *, ring: Callable[[], None], used_s: Callable[[], float] = _nothing_used) -> Alarm:
        """The time is also up once `used_s`, a second measure, reaches it."""
        return Alarm(self.now() + seconds, ring, lambda: used_s() >= seconds, self._alarms)

    @asynccontextmanager
    async def limit(self, seconds: float, *, used_s: Callable[[], float] = _nothing_used) -> AsyncIterator[None]:
        """Like `asyncio.timeout`, on this clock."""
        async with asyncio.timeout(None) as timeout:
            with self.alarm(seconds, ring=lambda: timeout.reschedule(0), used_s=used_s):  # 0 is past: it fires at once
                yield
