"""How the referee gets a bot's stream, and gets a new one after a failure."""

from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager

from arena.referee.links.core_queue import Urgency, at_once
from arena.referee.links.stream import Stream
from arena.referee.play import Failure


class Unavailable(Exception):
    """The bot cannot be started or reached, and is withdrawn."""

    def __init__(self, reason: str, output: str = "", *, is_offence: bool = False) -> None:
        super().__init__(reason)
        self.is_offence = is_offence  # it was killed for harming the others
        self.reason = reason
        self.output = output


class Link(ABC):
    name: str  # the bot's, for the debug log
    core: AbstractAsyncContextManager[object]  # held while the bot thinks
    frame_urgency: Urgency = staticmethod(at_once)  # of the next frame, while the bot waits for a core
    present = True  # whether new matches should start for this bot
    outlives_failures = False  # whether the bot can go on thinking while it has no stream

    @abstractmethod
    async def connect(self, *, last_unused: bool = False) -> Stream:
        """A new stream. `last_unused` says that the last one ended before it was sent any frame."""

    @abstractmethod
    async def drop(self, stream: Stream, failure: Failure) -> Failure:
        """End a stream that failed. Returns the failure with all that is now known of it."""

    def computed_s(self) -> float:
        """The processor time of the present turn, where that counts against the time limit."""
        return 0.0

    async def comes_back(self, within_s: float) -> bool:
        """Wait to see whether a bot that lost its connection returns by itself."""
        return False

    @abstractmethod
    async def close(self, wait_s: float) -> None:
        """Let the bot go, giving it `wait_s` to leave by itself."""
