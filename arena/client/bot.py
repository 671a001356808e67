"""The class that a Python bot extends."""

from collections.abc import Sequence
from typing import ClassVar, Self

from arena.game.moves import Move
from arena.game.view import DealResult, MatchResult, View
from arena.protocol import MAX_DECISIONS


class Bot:
    """One seat in one match. Override `choose`, or `choose_many`.

    Each match gets its own instance, so state on `self` is safe, but it is lost if the bot is restarted.
    Load models at module level: that counts as start-up, while `__init__` counts towards a move.
    """

    max_decisions: ClassVar[int] = MAX_DECISIONS  # the most that this bot takes in one frame
    skip_forced_moves: ClassVar[bool] = False  # if set, it is not asked when only one move is legal
    quick_votes: ClassVar[bool] = False  # if set, a vote may come among other decisions, with their time limit

    def choose(self, view: View) -> Move:
        """Return one of `view.legal`."""
        if not overrides(type(self), "choose_many"):
            raise TypeError(f"{type(self).__name__} must define choose(self, view) or choose_many(cls, bots, views)")
        return self.choose_many([self], [view])[0]

    @classmethod
    def choose_many(cls, bots: Sequence[Self], views: Sequence[View]) -> Sequence[Move]:
        """Answer a whole frame at once, say with one pass of a network: `bots[i]` plays the match of `views[i]`."""
        return [bot.choose(view) for bot, view in zip(bots, views, strict=True)]

    def deal_ended(self, result: DealResult) -> None:
        """Called after each deal, also one that this seat sat out."""

    def match_ended(self, result: MatchResult) -> None:
        """Called last, however the match ended."""


def overrides(bot_class: type[Bot], method: str) -> bool:
    definer = next(owner for owner in bot_class.__mro__ if method in vars(owner))
    return definer is not Bot
