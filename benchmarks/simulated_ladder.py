"""A ladder whose bots have known skills. The drawing and the rating are real, and only the matches are made up."""

from collections.abc import Sequence
from datetime import UTC, datetime
from random import Random

import numpy as np

from arena.pairing.contender import Contender, learn
from arena.pairing.drawing import IDLE_MULTIPLE, Drawing, count_drawn
from arena.pairing.schedule import Table, rotations
from arena.ranking.by_name import by_name
from arena.ranking.compute import compute_standings
from arena.ranking.ledger import row_type
from arena.ranking.standings import Standings
from arena.ranking.update import BETA, DRAW_MARGIN
from arena.store.versions import Version, label_of, split_label

Result = tuple[Table, list[int]]  # who sat where, and their places


class SimulatedLadder:
    def __init__(self, seed: int, *, seats: int = 4, matches_each: int = 400) -> None:
        self.random = Random(seed)
        self.seats = seats
        self.matches_each = matches_each
        self.skills: dict[str, float] = {}  # by label
        self.current: dict[str, Contender] = {}  # by name
        self.results: list[Result] = []
        self._think_s: dict[str, float] = {}  # by label
        self._drawing = Drawing(seats, self.random)

    def upload(self, name: str, skill: float, think_s: float = 0.01) -> str:
        """Returns the new version's label."""
        if predecessor := self.current.get(name):
            _, number = split_label(predecessor.label)
            contender = predecessor.successor(label_of(name, number + 1))
        else:
            contender = Contender(label_of(name, 1))
        self.current[name] = contender
        self.skills[contender.label] = skill
        self._think_s[contender.label] = think_s
        return contender.label

    def play_round(self, *, idle: bool = False) -> list[Table]:
        by_label = {contender.label: contender for contender in self.current.values()}
        enough = IDLE_MULTIPLE * self.matches_each if idle else self.matches_each
        tables = self._drawing.draw(list(by_label.values()), matches_each=enough)
        for table in tables:
            for labels, places in self.series(table):
                seated = [by_label[label] for label in labels]
                count_drawn(seated, matches_each=self.matches_each)
                for contender in seated:
                    contender.count_result(self._think_s[contender.label])
                learn(list(zip(seated, places, strict=True)))
                self.results.append((labels, places))
        return tables

    def settle(self, *, idle: bool = False) -> list[list[Table]]:
        """Returns the rounds that it took. With `idle`, it plays on as a ladder does while nobody uploads."""
        rounds = list(iter(self.play_round, []))
        while idle and (tables := self.play_round(idle=True)):
            rounds.append(tables)
        return rounds

    def series(self, table: Table) -> list[Result]:
        return [(labels, self._places(labels)) for labels in rotations(table)]

    def _places(self, labels: Table) -> list[int]:
        """By TrueSkill's own model, in which neighbours within the draw margin share a place."""
        performances = [self.random.gauss(self.skills[label], BETA) for label in labels]
        places = [0] * len(labels)
        place, above = 0, float("inf")
        for position, seat in enumerate(sorted(range(len(labels)), key=lambda seat: -performances[seat]), 1):
            if above - performances[seat] > DRAW_MARGIN:
                place = position
            places[seat] = place
            above = performances[seat]
        return places

    def rate(self, results: Sequence[Result]) -> Standings:
        """With a row for each version, named by its label. `results` are whole series."""
        labels = list(self.skills)
        index = {label: number for number, label in enumerate(labels)}
        ledger = np.zeros(len(results), row_type(self.seats))
        ledger["number"] = np.arange(len(results))
        ledger["series"] = ledger["number"] // self.seats
        ledger["forfeiter"] = -1
        ledger["bots"] = [[index[label] for label in table] for table, _ in results]
        ledger["places"] = [places for _, places in results]
        return compute_standings(ledger, labels)

    def shown(self, rated: Standings | None = None) -> Standings:
        """As the ladder's own ranking shows them; by default, after all the results."""
        current = {contender.label for contender in self.current.values()}
        versions = [version(label, is_current=label in current) for label in self.skills]
        return by_name(rated or self.rate(self.results), versions, matches_each=self.matches_each, seats=self.seats)

    def true_mu(self, rated: Standings) -> dict[str, float]:
        """By label. Only gaps between skills can be known, so these are moved to the mean that intervals refer to."""
        errors = [row.mu - self.skills[row.name] for row in rated.ranking]
        shift = float(np.average(errors, weights=[row.sigma**-2 for row in rated.ranking]))
        return {label: skill + shift for label, skill in self.skills.items()}


def version(label: str, *, is_current: bool) -> Version:
    name, number = split_label(label)
    return Version(
        id=0,
        name=name,
        number=number,
        content_hash="",
        accepted=datetime.now(UTC),
        is_current=is_current,
        replaced=number - 1 or None,
        withdrawn=None,
        kind="file",
        file_name="bot.py",
        key="",
    )
