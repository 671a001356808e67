"""How far something that is worked out from a competition's matches has read them."""

from collections.abc import Iterator
from typing import NamedTuple

from arena import __version__
from arena.game.played import Played
from arena.store.store import Store


class Bookmark(NamedTuple):
    arena: str  # the version that read them
    competition: str  # its `stamp`
    matches: int  # in the order in which they were stored, damaged ones included

    @staticmethod
    def at_the_end(store: Store) -> "Bookmark":
        return Bookmark(__version__, store.stamp(), store.count())

    def is_in(self, store: Store) -> bool:
        """Whether it is of this competition. It lies beyond the end if a backup was put back."""
        return self.competition == store.stamp() and self.matches <= store.count()

    def can_go_on(self, store: Store) -> bool:
        """Whether what was worked out so far still holds."""
        return self.arena == __version__ and self.is_in(store)

    def matches_since(self, earlier: "Bookmark | None", store: Store, damaged: set[str]) -> Iterator[Played]:
        """Up to this one. `damaged` gains the ids of those that cannot be read."""
        return store.arrivals(after=earlier.matches if earlier else 0, until=self.matches, damaged=damaged)
