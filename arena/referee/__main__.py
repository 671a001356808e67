"""A referee process: reads a heat and its fixtures, writes events, and ends when its input closes.

`RefereeProcess` starts it as `python -m arena.referee PROCESS_MARK [--verbose]`.
"""

import asyncio
import contextlib
import gc
import logging
import os
import pickle
import sys
import threading
from collections.abc import Callable
from typing import BinaryIO

from arena.errors import ArenaError
from arena.launcher.cores import pin_to_cores
from arena.launcher.process import allow_many_files
from arena.referee.heat import HeatReferee
from arena.referee.host import open_host
from arena.referee.messages import Ended, Event, Heat, Refused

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


def _read_orders(
    orders: BinaryIO, loop: asyncio.AbstractEventLoop, referee: HeatReferee, stop: Callable[[], None]
) -> None:
    """Runs in its own thread, since reading blocks."""
    with contextlib.suppress(RuntimeError):  # the loop has closed
        with contextlib.suppress(*_INPUT_CLOSED):
            while True:
                fixtures = pickle.load(orders)
                loop.call_soon_threadsafe(referee.add, fixtures)
        loop.call_soon_threadsafe(stop)


async def _run_heat(heat: Heat, process_mark: str, orders: BinaryIO, events: BinaryIO) -> None:
    loop = asyncio.get_running_loop()
    task = asyncio.current_task()
    assert task is not None

    def stop() -> None:
        if not task.cancelling():
            task.cancel()

    def send(event: Event) -> None:
        try:
            _write(events, event)
        except BrokenPipeError:
            stop()

    with contextlib.suppress(asyncio.CancelledError):
        async with open_host(cores=heat.cores, process_mark=process_mark) as host:
            referee = HeatReferee(heat, host, send)
            threading.Thread(target=_read_orders, args=[orders, loop, referee, stop], daemon=True).start()
            try:
                await referee.run()
            except* ArenaError as errors:
                send(Refused(str(errors.exceptions[0])))
        send(Ended())


def main() -> None:
    process_mark, *flags = sys.argv[1:]
    orders = sys.stdin.buffer
    events = sys.stdout.buffer
    sys.stdout = sys.stderr  # a stray print must not land among the events
    if "--verbose" in flags:
        logger = logging.getLogger("arena")
        logger.setLevel(logging.DEBUG)
        logger.addHandler(_LogToParent(events))
    try:
        heat = pickle.load(orders)
    except _INPUT_CLOSED:
        return
    allow_many_files()
    pin_to_cores(heat.pinned)
    # Matches being played are many small objects with no cycles; frequent collections would only walk them.
    gc.freeze()
    gc.set_threshold(50_000)
    asyncio.run(_run_heat(heat, process_mark, orders, events))
    os._exit(0)  # the thread that reads orders still holds standard input, which a normal exit would wait for


if __name__ == "__main__":
    main()
