"""Hears what happens to one bot, apart from its moves."""

from arena.referee.links.link import Unavailable
from arena.referee.play import Failure, Question


class BotObserver:
    """Ignores everything. A subclass overrides what it wants to hear."""

    def bot_printed(self, text: str) -> None:
        """A launched bot wrote to either of its output streams."""

    def bot_failed(self, failure: Failure, question: Question | None) -> None:
        """Any failure, also one that costs no match, with the likeliest decision."""

    def overrun_excused(self) -> None:
        """A launched bot was too slow and is restarted, but forfeits nothing for it."""

    def bot_withdrawn(self, error: Unavailable) -> None:
        """It cannot be reached, and forfeits all its matches from now on."""

    def presence_changed(self, present: bool) -> None:
        """A remote bot came or went."""
