"""Sets up and takes down what bots play in: a clock, a gate and the cores."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from arena.launcher.process import kill_marked, new_mark
from arena.launcher.sockets import socket_folder
from arena.referee.clock import Clock
from arena.referee.gate import Gate


@dataclass(frozen=True)
class Venue:
    """What a referee's launched bots share."""

    gate: Gate
    clock: Clock
    folder: str  # of its socket
    address: str
    cores: asyncio.Semaphore
    family: str  # marks their processes


@asynccontextmanager
async def open_venue(cores: int, family: str | None = None) -> AsyncIterator[Venue]:
    clock, family = Clock(), family or new_mark()
    gate, ticking = Gate(clock), asyncio.create_task(clock.run())
    with socket_folder() as folder:
        try:
            yield Venue(gate, clock, folder, await gate.open_socket(folder), asyncio.Semaphore(cores), family)
        finally:
            kill_marked(family)
            ticking.cancel()
            await gate.close()
