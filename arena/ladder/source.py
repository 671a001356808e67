"""A ladder's heats, for the runner: first what an earlier run had drawn, and then new rounds."""

from collections import defaultdict, deque
from collections.abc import Sequence

from arena.competition.ladder import Ladder
from arena.ladder.draws import store_draw, unplayed_draws
from arena.ladder.field import Field
from arena.ladder.matchmaker import Matchmaker
from arena.pairing.schedule import Pairing, Table


class DrawnHeats:
    """A `HeatSource`."""

    def __init__(self, ladder: Ladder, field: Field, matchmaker: Matchmaker, *, plays_while_idle: bool) -> None:
        self._ladder = ladder
        self._field = field
        self._matchmaker = matchmaker
        self._plays_while_idle = plays_while_idle
        self._waiting: deque[list[Pairing]] = deque()
        for pairings in unplayed_draws(ladder.store):
            self._waiting.extend(self._heats_of(pairings))

    def seated(self) -> set[str]:
        """The versions in the heats that wait."""
        return {label for heat in self._waiting for pairing in heat for label in pairing.seats}

    def take(self) -> list[Pairing]:
        """Provisional versions go first, so that play among settled ones never keeps a new upload waiting."""
        heat = self._take_waiting(only_provisional=True)
        heat = heat or self._take_new(self._matchmaker.draw(self._field.ready))
        heat = heat or self._take_waiting(only_provisional=False)
        if not heat and self._plays_while_idle:
            heat = self._take_new(self._matchmaker.draw_while_idle(self._field.ready))
        return heat

    def put_back(self, heat: list[Pairing]) -> None:
        if heat:
            self._waiting.appendleft(heat)

    def timed(self, matches: int, seconds: float) -> None:
        """The matchmaker sizes a round, by the times in the results."""

    def _take_waiting(self, *, only_provisional: bool) -> list[Pairing]:
        """A heat waits while one of its versions is being built again, but the others do not wait for it."""
        for heat in self._waiting:
            seated = {label for pairing in heat for label in pairing.seats}
            is_wanted = not only_provisional or any(map(self._matchmaker.is_provisional, seated))
            if is_wanted and self._field.can_seat(seated):
                self._waiting.remove(heat)
                return heat
        return []

    def _take_new(self, tables: Sequence[Table]) -> list[Pairing]:
        if not tables:
            return []
        first, *later = self._heats_of(store_draw(self._ladder.store, tables))
        self._waiting.extend(later)
        return first

    def _heats_of(self, pairings: Sequence[Pairing]) -> list[list[Pairing]]:
        """A process must not meet the same cards twice, so with duplicate deals each rotation is a heat."""
        self._matchmaker.expect(pairings)
        fresh = self._ladder.settings.deals == "fresh"
        heats = defaultdict(list)
        for pairing in pairings:
            heats[0 if fresh else pairing.id.rotation].append(pairing)
        return list(heats.values())
