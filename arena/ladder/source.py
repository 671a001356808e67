"""A ladder's heats, for the runner: first what an earlier run had drawn, and then new rounds."""

from collections import defaultdict, deque
from collections.abc import Sequence

from arena.ladder.draws import store_draw, unplayed_draws
from arena.ladder.field import Field
from arena.ladder.ladder import Ladder
from arena.ladder.matchmaker import Matchmaker
from arena.pairing.schedule import Pairing


class DrawnHeats:
    """A `HeatSource`."""

    def __init__(self, ladder: Ladder, field: Field, matchmaker: Matchmaker) -> None:
        self._ladder = ladder
        self._field = field
        self._matchmaker = matchmaker
        self._waiting: deque[list[Pairing]] = deque()
        for pairings in unplayed_draws(ladder.store):
            self._add_round(pairings)

    def seated(self) -> set[str]:
        """The versions in the heats that wait."""
        return {label for heat in self._waiting for pairing in heat for label in pairing.seats}

    def take(self) -> list[Pairing]:
        heat = self._take_ready()
        if not heat and (tables := self._matchmaker.draw(self._field.ready)):
            self._add_round(store_draw(self._ladder.store, tables))
            heat = self._take_ready()
        return heat

    def put_back(self, heat: list[Pairing]) -> None:
        if heat:
            self._waiting.appendleft(heat)

    def timed(self, matches: int, seconds: float) -> None:
        """The matchmaker sizes a round, by the times in the results."""

    def _take_ready(self) -> list[Pairing]:
        """A heat waits while one of its versions is being built again, but the others do not wait for it."""
        for heat in self._waiting:
            if self._field.can_seat({label for pairing in heat for label in pairing.seats}):
                self._waiting.remove(heat)
                return heat
        return []

    def _add_round(self, pairings: Sequence[Pairing]) -> None:
        """A process must not meet the same cards twice, so with duplicate deals each rotation is a heat."""
        self._matchmaker.expect(pairings)
        fresh = self._ladder.tournament.settings.deals == "fresh"
        heats = defaultdict(list)
        for pairing in pairings:
            heats[0 if fresh else pairing.id.rotation].append(pairing)
        self._waiting.extend(heats.values())
