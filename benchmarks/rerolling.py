"""What an author gains by uploading one bot again and again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

from arena.ranking.rerolls import standard_error, without_luck
from arena.ranking.standings import Standing, Standings
from benchmarks.simulated_ladder import SimulatedLadder

Show = Callable[[Standing, Sequence[Standing]], Standing]  # from a version's row and its name's others
Tactic = Callable[[Sequence[Standing], Show], Standing]  # from the tries that it could make, the row that it ends with


class Copies:
    """The rows of many uploads of one bot to a settled ladder. Each imagined author gets a sample of them."""

    def __init__(self, ladder: SimulatedLadder, *, copies: int, skill: float = 25.0) -> None:
        labels = set()
        for _ in range(copies):
            labels.add(ladder.upload("copier", skill))
            ladder.settle()
        rated: Standings = ladder.rate(ladder.results)
        self.rows = [row for row in rated.ranking if row.name in labels]
        self.mu = fmean(row.mu for row in self.rows)
        self.rating = fmean(row.rating for row in self.rows)  # what one upload gets on average
        self.error = fmean(map(standard_error, self.rows))

    def tactics(self) -> dict[str, Tactic]:
        return {
            "goes back to the luckiest": _luckiest,
            "stops one error above its true rating": _stopping_above(self.rating + self.error),
            "stops above its true rating": _stopping_above(self.rating),
            "stops unless one error below it": _stopping_above(self.rating - self.error),
        }

    def gain(self, tactic: Tactic, show: Show, *, tries: int, authors: int) -> float:
        """Each row is the first try equally often, so that an author who never tries again gains exactly nothing."""
        random = Random(0)
        firsts = self.rows * (authors // len(self.rows))
        ratings = [tactic([first, *random.choices(self.rows, k=tries - 1)], show).rating for first in firsts]
        return fmean(ratings) - self.rating

    def improved(self, by: float, *, earlier: int, authors: int) -> list[Standing]:
        """The shown rows of versions that really are better than their names' earlier ones."""
        random = Random(0)
        shown = []
        for row in self.rows * (authors // len(self.rows)):
            better = replace(row, mu=row.mu + by, rating=row.rating + by)
            better = replace(better, mu_low=row.mu_low + by, mu_high=row.mu_high + by)
            shown.append(without_luck(better, random.choices(self.rows, k=earlier)))
        return shown


def as_rated(row: Standing, _others: Sequence[Standing]) -> Standing:
    return row


def _luckiest(tries: Sequence[Standing], show: Show) -> Standing:
    luckiest, *others = sorted(tries, key=lambda row: -row.rating)
    return show(luckiest, others)


def _stopping_above(rating: float) -> Tactic:
    def tactic(tries: Sequence[Standing], show: Show) -> Standing:
        for made, latest in enumerate(tries):
            shown = show(latest, tries[:made])
            if shown.rating > rating:
                return shown
        return _luckiest(tries, show)

    return tactic
