"""Where a runner takes its heats from."""

from collections.abc import Callable
from math import ceil
from typing import Protocol

from arena.competition.tournament import Tournament
from arena.pairing.heats import Heats, Pace, unplayed
from arena.pairing.schedule import Pairing


class HeatSource(Protocol):
    """A fixed schedule is one kind. A ladder, which draws its tables as it goes, is another."""

    def take(self) -> list[Pairing]:
        """The next heat; empty when there is none."""

    def put_back(self, heat: list[Pairing]) -> None:
        """These matches were handed out, but not played."""

    def timed(self, matches: int, seconds: float) -> None:
        """A whole heat took this long."""


def rest_of_schedule(
    tournament: Tournament, *, jobs: int, pace: Pace, series_wanted: Callable[[], int | None]
) -> Heats:
    schedule = tournament.schedule
    return Heats(
        unplayed(schedule.series(tournament.settings.rounds), stored=tournament.store.numbers()),
        series_left=ceil(tournament.matches_left() / schedule.series_size),
        series_size=schedule.series_size,
        jobs=jobs,
        fresh=tournament.settings.deals == "fresh",
        pace=pace,
        series_wanted=series_wanted,
    )
