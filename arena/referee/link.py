"""How the referee gets a bot's stream, and gets a new one after a fault."""

from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager

from arena.referee.play import Failure
from arena.referee.stream import Stream


class Unavailable(Exception):
    """The bot cannot be had, and is withdrawn."""

    def __init__(self, reason: str, output: str = "") -> None:
        super().__init__(reason)
        self.reason, self.output = reason, output


class Link(ABC):
    core: AbstractAsyncContextManager[object]  # held while the bot thinks
    present = True  # whether new matches should start for this bot

    @abstractmethod
    async def connect(self, idle: bool) -> Stream:
        """A new stream. `idle` says that the last one ended before it was sent any frame."""

    @abstractmethod
    async def drop(self, stream: Stream, failure: Failure) -> Failure:
        """End a stream that failed. Returns the failure with all that is now known of it."""

    async def excuses(self, failure: Failure) -> bool:
        """Whether the open decisions should just be asked again."""
        return False

    @abstractmethod
    async def close(self, wait_s: float) -> None:
        """Let the bot go, giving it `wait_s` to leave by itself."""
