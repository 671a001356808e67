"""A referee process: reads a heat and its fixtures, writes events, and ends when its input closes."""

import asyncio
import contextlib
import gc
import os
import pickle
import sys
import threading
from collections.abc import Callable
from typing import BinaryIO

from arena.errors import ArenaError
from arena.game.fixture import Fixture
from arena.launcher.process import allow_many_files, keep_to
from arena.referee.heat import HeatReferee
from arena.referee.messages import Ended, Event, Heat, Refused
from arena.referee.venue import open_venue


async def _referee(heat: Heat, family: str, orders: BinaryIO, events: BinaryIO) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task is not None

    def stop() -> None:
        if not task.cancelling():
            task.cancel()

    def report(event: Event) -> None:
        try:
            events.write(pickle.dumps(event))
            events.flush()
        except BrokenPipeError:
            stop()

    def read(add: Callable[[list[Fixture] | None], None]) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            with contextlib.suppress(EOFError, pickle.UnpicklingError):
                while True:
                    loop.call_soon_threadsafe(add, pickle.load(orders))
            loop.call_soon_threadsafe(stop)

    with contextlib.suppress(asyncio.CancelledError):
        async with open_venue(heat.cores, family) as venue:
            referee = HeatReferee(heat, venue, report)
            threading.Thread(target=read, args=[referee.add], daemon=True).start()
            try:
                await referee.run()
            except* ArenaError as errors:
                report(Refused(str(errors.exceptions[0])))
        report(Ended())


def main() -> None:
    orders, events = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # a stray print must not land among the events
    try:
        heat = pickle.load(orders)
    except (EOFError, pickle.UnpicklingError):
        return
    allow_many_files()
    keep_to(heat.pinned)
    # Matches in flight are many small objects with no cycles; frequent collections would only walk them.
    gc.freeze()
    gc.set_threshold(50_000)
    asyncio.run(_referee(heat, sys.argv[1], orders, events))
    os._exit(0)  # the thread that reads orders still holds standard input, which a normal exit would wait for


if __name__ == "__main__":
    main()
