"""Sets up and takes down what the bots of one referee share: a server, a clock and the cores."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from arena.process.forker import Forker
from arena.referee.links.clock import Clock
from arena.referee.links.server import BotServer
from arena.referee.links.turns import Cores
from arena.system.current import SYSTEM
from arena.system.process_tags import new_mark


@dataclass(frozen=True, kw_only=True)
class BotHost:
    server: BotServer
    clock: Clock
    cores: Cores  # a launched bot holds one while it starts or thinks
    process_mark: str  # by which the bots' processes are found and killed
    forker: Forker | None  # without one, every bot is launched in the plain way


@asynccontextmanager
async def open_host(*, cores: int, group_mark: str = "", forker: Forker | None = None) -> AsyncIterator[BotHost]:
    """`kill_marked(group_mark)` finds its bots too."""
    SYSTEM.prepare_for_many_bots()
    process_mark = group_mark + new_mark()
    clock = Clock()
    server = BotServer(clock)
    shared_cores = Cores(cores)
    ticking = asyncio.create_task(clock.run())
    try:
        yield BotHost(server=server, clock=clock, cores=shared_cores, process_mark=process_mark, forker=forker)
    finally:
        SYSTEM.kill_marked(process_mark)
        shared_cores.close()
        ticking.cancel()
        await server.close()
