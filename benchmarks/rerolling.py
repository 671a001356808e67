"""What an author gains by uploading one bot again and again."""

from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean, stdev

from benchmarks.simulated_ladder import SimulatedLadder

Tactic = Callable[[Sequence[float]], float]  # from the ratings of the tries that it could make, the one it ends with


class Copies:
    """The ratings of many uploads of one bot to a ladder. Each imagined author gets a sample of them."""

    def __init__(self, ladder: SimulatedLadder, *, copies: int, idle: bool) -> None:
        """If the ladder is `idle` between the uploads, it has time to wash out their luck."""
        for _ in range(copies):
            ladder.upload("copier", skill=25.0)
            ladder.settle(idle=idle)
        self.ratings = [row.rating for row in ladder.shown().versions or [] if row.name == "copier"]
        self.true_rating = fmean(self.ratings)  # what one upload gets on average
        self.error = stdev(self.ratings)

    def tactics(self) -> dict[str, Tactic]:
        return {
            "goes back to the luckiest": max,
            "stops one error above its true rating": _stopping_above(self.true_rating + self.error),
            "stops above its true rating": _stopping_above(self.true_rating),
        }

    def gain(self, tactic: Tactic, *, tries: int, authors: int) -> float:
        random = Random(0)
        ratings = [tactic(random.choices(self.ratings, k=tries)) for _ in range(authors)]
        return fmean(ratings) - self.true_rating


def _stopping_above(wanted: float) -> Tactic:
    return lambda tries: next((rating for rating in tries if rating > wanted), max(tries))
