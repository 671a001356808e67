"""Puts together what a referee needs to have one launched bot play."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from arena.process.program import Program
from arena.protocol.limits import Limits
from arena.referee.links.host import BotHost, open_host
from arena.referee.links.launched import MAX_STARTS, LaunchedLink
from arena.referee.links.observer import BotObserver
from arena.referee.players.bot_player import BotPlayer


class Session:
    """`player.serve` starts the bot, and restarts it. Whoever speaks the protocol itself uses only `link`."""

    def __init__(
        self,
        host: BotHost,
        program: Program,
        limits: Limits,
        observer: BotObserver,
        *,
        name: str = "the bot",
        max_starts: int = MAX_STARTS,
    ) -> None:
        self.host = host
        self.link = LaunchedLink(
            host, program, start_s=limits.start, observer=observer, name=name, max_starts=max_starts
        )
        self.player = BotPlayer(self.link, host.clock, limits, observer)


@asynccontextmanager
async def lone_session(
    program: Program, limits: Limits, observer: BotObserver, *, max_starts: int = MAX_STARTS
) -> AsyncIterator[Session]:
    """For a bot that has a referee to itself. It is gone at the end of the block."""
    async with open_host(cores=1) as host:
        session = Session(host, program, limits, observer, max_starts=max_starts)
        try:
            yield session
        finally:
            await session.link.close(wait_s=0)
