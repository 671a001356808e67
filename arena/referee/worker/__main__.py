"""A referee process: reads heats and their fixtures, writes events, and ends when its input closes.

`spawn_referee` starts it as `python -m arena.referee.worker PROCESS_MARK [--verbose]`.
"""

import asyncio
import contextlib
import gc
import logging
import os
import pickle
import sys
import threading
from typing import BinaryIO

import uvloop

from arena.errors import ArenaError
from arena.process.forker import Forker
from arena.process.process import allow_many_files
from arena.referee.links.host import open_host
from arena.referee.worker.heat import HeatReferee
from arena.referee.worker.messages import Ended, Event, Heat, Order, Refused
from arena.system.cores import pin_to_cores

_INPUT_CLOSED = (EOFError, pickle.UnpicklingError)  # the second, if it closed in the middle of an order


def _write(pipe: BinaryIO, message: Event | logging.LogRecord) -> None:
    pipe.write(pickle.dumps(message))  # one write, so that another thread's cannot come in between
    pipe.flush()


class _LogToParent(logging.Handler):
    """Sends log records among the events. `RefereeProcess` takes them out again."""

    def __init__(self, events: BinaryIO) -> None:
        super().__init__()
        self._events = events

    def emit(self, record: logging.LogRecord) -> None:
        as_text = {"msg": self.format(record), "args": None, "exc_info": None, "exc_text": None}  # these may not pickle
        with contextlib.suppress(BrokenPipeError):
            _write(self._events, logging.makeLogRecord(vars(record) | as_text))


class _Referee:
    """Plays one heat after another. Only the bots need to forget, so only they are started anew for each."""

    def __init__(self, process_mark: str, forker: Forker, events: BinaryIO) -> None:
        self._process_mark = process_mark
        self._forker = forker
        self._events = events
        self._orders: asyncio.Queue[Order] = asyncio.Queue()
        self._serving: asyncio.Task[None] | None = None

    async def serve(self, orders: BinaryIO) -> None:
        self._serving = asyncio.current_task()
        threading.Thread(target=self._read_orders, args=[orders, asyncio.get_running_loop()], daemon=True).start()
        with contextlib.suppress(asyncio.CancelledError):
            while True:
                order = await self._orders.get()
                if isinstance(order, Heat):  # anything else is left over from a heat that was refused
                    await self._run_heat(order)
                    self._send(Ended())
                    gc.collect()

    def _read_orders(self, orders: BinaryIO, loop: asyncio.AbstractEventLoop) -> None:
        """Runs in its own thread, since reading blocks."""
        with contextlib.suppress(RuntimeError):  # the loop has closed
            with contextlib.suppress(*_INPUT_CLOSED):
                while True:
                    loop.call_soon_threadsafe(self._orders.put_nowait, pickle.load(orders))
            loop.call_soon_threadsafe(self._stop)

    def _stop(self) -> None:
        """Cancels once, so as not to cut the tidying up short. `Task.cancelling` cannot tell: timeouts cancel too."""
        serving, self._serving = self._serving, None
        if serving:
            serving.cancel()

    def _send(self, event: Event) -> None:
        try:
            _write(self._events, event)
        except BrokenPipeError:
            self._stop()

    async def _run_heat(self, heat: Heat) -> None:
        pin_to_cores(heat.pinned)
        self._forker.expect(heat.programs.values())
        async with open_host(cores=heat.cores, group_mark=self._process_mark, forker=self._forker) as host:
            referee = HeatReferee(heat, host, self._send)
            feeding = asyncio.create_task(self._feed(referee))
            try:
                await referee.run()
            except* ArenaError as errors:
                self._send(Refused(str(errors.exceptions[0])))
            finally:
                feeding.cancel()

    async def _feed(self, referee: HeatReferee) -> None:
        while True:
            fixtures = await self._orders.get()
            assert not isinstance(fixtures, Heat), "the next heat is sent only after this one has ended"
            referee.add(fixtures)


def main() -> None:
    process_mark, *flags = sys.argv[1:]
    orders = sys.stdin.buffer
    events = sys.stdout.buffer
    sys.stdout = sys.stderr  # a stray print must not land among the events
    if "--verbose" in flags:
        logger = logging.getLogger("arena")
        logger.setLevel(logging.DEBUG)
        logger.addHandler(_LogToParent(events))
    allow_many_files()
    # Matches being played are many small objects with no cycles; frequent collections would only walk them.
    gc.freeze()
    gc.set_threshold(50_000)
    with contextlib.closing(Forker(process_mark)) as forker:
        # With asyncio's own loop, a short tournament takes a sixth more processor time.
        uvloop.run(_Referee(process_mark, forker, events).serve(orders))
    os._exit(0)  # the thread that reads orders still holds standard input, which a normal exit would wait for


if __name__ == "__main__":
    main()
