"""A referee process: reads heats and their fixtures, writes events, and ends when its input closes.

`start_referee` starts it.
"""

import asyncio
import contextlib
import gc
import os
import threading

from arena.errors import ArenaError
from arena.process.child import Parent
from arena.process.forker import Forker
from arena.referee.links.host import open_host
from arena.referee.worker.heat import HeatReferee
from arena.referee.worker.messages import Ended, Heat, Order, Pause, Refused
from arena.system.current import SYSTEM


class _Referee:
    """Plays one heat after another. Only the bots need to forget, so only they are started anew for each."""

    def __init__(self, parent: Parent, forker: Forker) -> None:
        self._parent = parent
        self._forker = forker
        self._orders: asyncio.Queue[Order] = asyncio.Queue()
        self._serving: asyncio.Task[None] | None = None

    async def serve(self) -> None:
        self._serving = asyncio.current_task()
        threading.Thread(target=self._read_orders, args=[asyncio.get_running_loop()], daemon=True).start()
        with contextlib.suppress(asyncio.CancelledError):
            while True:
                order = await self._orders.get()
                if isinstance(order, Heat):  # anything else is left over from a heat that was refused
                    await self._run_heat(order)
                    self._parent.send(Ended())
                    gc.collect()

    def _read_orders(self, loop: asyncio.AbstractEventLoop) -> None:
        """Runs in its own thread, since reading blocks."""
        with contextlib.suppress(RuntimeError):  # the loop has closed
            for order in self._parent.messages():
                loop.call_soon_threadsafe(self._orders.put_nowait, order)
            loop.call_soon_threadsafe(self._stop)

    def _stop(self) -> None:
        """Cancels once, so as not to cut the tidying up short. `Task.cancelling` cannot tell: timeouts cancel too."""
        serving, self._serving = self._serving, None
        if serving:
            serving.cancel()

    async def _run_heat(self, heat: Heat) -> None:
        SYSTEM.pin_to_cores(heat.pinned)
        self._forker.expect(heat.programs.values())
        async with open_host(cores=heat.cores, group_mark=self._parent.mark, forker=self._forker) as host:
            referee = HeatReferee(heat, host, self._parent.send)
            feeding = asyncio.create_task(self._feed(referee))
            try:
                await referee.run()
            except* ArenaError as errors:
                self._parent.send(Refused(str(errors.exceptions[0])))
            finally:
                feeding.cancel()

    async def _feed(self, referee: HeatReferee) -> None:
        while True:
            order = await self._orders.get()
            assert not isinstance(order, Heat), "the next heat is sent only after this one has ended"
            if isinstance(order, Pause):
                referee.pause(order.is_on)
            else:
                referee.add(order)


def main() -> None:
    parent = Parent()
    # Matches being played are many small objects with no cycles; frequent collections would only walk them.
    gc.freeze()
    gc.set_threshold(50_000)
    with contextlib.closing(Forker(parent.mark)) as forker:
        SYSTEM.run_event_loop(_Referee(parent, forker).serve())
    os._exit(0)  # the thread that reads orders still holds standard input, which a normal exit would wait for


if __name__ == "__main__":
    main()
