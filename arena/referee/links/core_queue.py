"""Whose turn it is when a core falls free.

A frame costs far more than a decision in it. So the bot with the fullest frame goes first, while the others fill up.
"""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass

Urgency = Callable[[], float]  # how many decisions a turn would take now, or AT_ONCE
AT_ONCE = math.inf
_MOST_ROUNDS = 3  # that a bot sits out, where a round is a turn for each bot in the queue


def at_once() -> float:
    return AT_ONCE


@dataclass(slots=True, eq=False)
class _Waiter:
    urgency: Urgency
    last_turn: int  # by which it has waited long enough, however little it has to do
    called: asyncio.Future[None]


class CoreQueue:
    """A semaphore that serves the most urgent first, and equals in the order of their coming."""

    def __init__(self, cores: int) -> None:
        self._free = cores
        self._turns = 0
        self._waiters: list[_Waiter] = []

    async def acquire(self, urgency: Urgency = at_once) -> None:
        if self._free and not self._waiters:
            self._free -= 1
            return
        last_turn = self._turns + _MOST_ROUNDS * (len(self._waiters) + 1)
        waiter = _Waiter(urgency, last_turn, called=asyncio.get_running_loop().create_future())
        self._waiters.append(waiter)
        try:
            await waiter.called
        except asyncio.CancelledError:
            if not waiter.called.cancelled():  # the core had just been given to it
                self.release()
            raise

    def release(self) -> None:
        """The next is chosen a moment later, when this turn's moves have led to new decisions."""
        self._free += 1
        if self._waiters:
            asyncio.get_running_loop().call_soon(self._call_next)

    def _call_next(self) -> None:
        while self._free and self._waiters:
            chosen = max(self._waiters, key=self._priority)
            self._waiters.remove(chosen)
            if not chosen.called.cancelled():
                self._free -= 1
                self._turns += 1
                chosen.called.set_result(None)

    def _priority(self, waiter: _Waiter) -> float:
        return AT_ONCE if self._turns >= waiter.last_turn else waiter.urgency()
