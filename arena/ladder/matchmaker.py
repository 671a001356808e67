"""Chooses a ladder's next tables."""

import random
from collections import Counter
from collections.abc import Sequence

from arena.game.played import Played
from arena.ladder.ladder import Ladder
from arena.pairing.schedule import Pairing, Table
from arena.store.versions import Version

_MOST_TABLES = 8  # in a round


class Matchmaker:
    def __init__(self, ladder: Ladder) -> None:
        self._seats = ladder.tournament.settings.seats
        self._ladder = ladder
        self._drawn: Counter[str] = Counter()  # matches, by version
        for played in ladder.store.matches():
            self._drawn.update(played.record.seats)

    def expect(self, pairings: Sequence[Pairing]) -> None:
        """These matches have been drawn, and are still to be played."""
        for pairing in pairings:
            self._drawn.update(pairing.seats)

    def saw(self, stored: Sequence[Played]) -> None:
        """Called with each batch of results."""

    def unsettled(self, versions: Sequence[Version]) -> int:
        """How many of them need more tables."""
        return sum(self._drawn[version.label] < self._ladder.terms.matches_each for version in versions)

    def draw(self, versions: Sequence[Version]) -> list[Table]:
        """The tables of one round among these versions. There are none if all are settled, or if they are too few."""
        if len(versions) < self._seats or not self.unsettled(versions):
            return []
        newest, *others = sorted((version.label for version in versions), key=self._drawn.__getitem__)
        series_needed = -((self._drawn[newest] - self._ladder.terms.matches_each) // self._seats)
        rivals = random.sample(others, min(len(others), 2 * self._seats))
        return [(newest, *random.sample(rivals, self._seats - 1)) for _ in range(min(series_needed, _MOST_TABLES))]
