"""A ladder's heats, for its runner: first what an earlier run had drawn, and then new rounds.

A heat is long if it seats a slow version, or has once overrun its time. All others are quick.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence

from arena.competition.ladder import Ladder
from arena.ladder.draws import store_draw, unplayed_draws
from arena.ladder.field import Field
from arena.ladder.matchmaker import Matchmaker
from arena.pairing.schedule import Pairing, Table

Heat = list[Pairing]


def seated_in(pairings: Iterable[Pairing]) -> Counter[str]:
    """By label, its number of matches."""
    return Counter(label for pairing in pairings for label in pairing.seats)


class DrawnHeats:
    """A `HeatSource`. Each way to take a heat gives an empty one if there is none."""

    def __init__(self, ladder: Ladder, field: Field, matchmaker: Matchmaker, *, plays_while_idle: bool) -> None:
        self._ladder = ladder
        self._field = field
        self._matchmaker = matchmaker
        self._plays_while_idle = plays_while_idle
        self._waiting: deque[Heat] = deque()
        self._is_new_due = True  # of the last long heat
        self.overrun: set[int] = set()  # the numbers of matches whose heat did
        for pairings in unplayed_draws(ladder.store):
            self._waiting.extend(self._heats_of(pairings))

    def seated(self) -> set[str]:
        """The versions in the heats that wait."""
        return {label for heat in self._waiting for label in seated_in(heat)}

    def is_long(self, heat: Heat) -> bool:
        return heat[0].number in self.overrun or any(map(self._matchmaker.is_slow, seated_in(heat)))

    def take_quick(self, in_long_heats: Iterable[Pairing]) -> Heat:
        """For a provisional version. `in_long_heats` are the unplayed matches of those that were handed out."""
        if heat := self._take_waiting(lambda heat: self._is_urgent(heat) and not self.is_long(heat)):
            return heat
        waiting = [pairing for heat in self._waiting if self.is_long(heat) for pairing in heat]
        held_up = seated_in([*in_long_heats, *waiting])
        return self._take_new(self._matchmaker.draw_quick(self._field.ready, held_up))

    def take_first(self) -> Heat:
        """For a slow version that has never been drawn."""
        return self._take_new(self._matchmaker.draw_long(self._field.ready, only_newcomers=True))

    def take_long(self) -> Heat:
        """For a provisional version. What waits and what is new take turns, since hours of tables may wait."""

        def waiting() -> Heat:
            return self._take_waiting(lambda heat: self._is_urgent(heat) and self.is_long(heat))

        def new() -> Heat:
            return self._take_new(self._matchmaker.draw_long(self._field.ready))

        self._is_new_due = not self._is_new_due
        return (new() or waiting()) if self._is_new_due else (waiting() or new())

    def take(self) -> Heat:
        """For when no provisional version needs one."""
        heat = self._take_waiting(lambda heat: True)
        if not heat and self._plays_while_idle:
            heat = self._take_new(self._matchmaker.draw_while_idle(self._field.ready))
        return heat

    def put_back(self, heat: Heat) -> None:
        """A long one is cut into its tables, so that it holds no place for hours."""
        if not heat:
            return
        by_table = defaultdict(list)
        for pairing in heat:
            by_table[pairing.id.series].append(pairing)
        self._waiting.extendleft(by_table.values() if self.is_long(heat) else [heat])

    def timed(self, matches: int, seconds: float) -> None:
        """The matchmaker sizes a round, by the times in the results."""

    def _is_urgent(self, heat: Heat) -> bool:
        return any(map(self._matchmaker.is_provisional, seated_in(heat)))

    def _take_waiting(self, is_wanted: Callable[[Heat], bool]) -> Heat:
        """A heat waits while one of its versions is being built again, but the others do not wait for it."""
        for heat in self._waiting:
            if is_wanted(heat) and self._field.can_seat(seated_in(heat).keys()):
                self._waiting.remove(heat)
                return heat
        return []

    def _take_new(self, tables: Sequence[Table]) -> Heat:
        if not tables:
            return []
        first, *later = self._heats_of(store_draw(self._ladder.store, tables))
        self._waiting.extend(later)
        return first

    def _heats_of(self, pairings: Sequence[Pairing]) -> list[Heat]:
        """A process must not meet the same cards twice, so with duplicate deals each rotation is a heat."""
        self._matchmaker.expect(pairings)
        fresh = self._ladder.settings.deals == "fresh"
        heats = defaultdict(list)
        for pairing in pairings:
            heats[0 if fresh else pairing.id.rotation].append(pairing)
        return list(heats.values())
