"""`arena compare`: the settings and the stop rule with which the tournament's own runner plays a Duel."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, cycle, islice
from typing import Any

from arena.errors import InputError
from arena.game.played import Played
from arena.game.record import MatchRecord
from arena.launcher.source import MAX_NAME, Source
from arena.pairing.heats import Pace
from arena.ranking.sequential import SequentialTest
from arena.scheduler.goal import Goal
from arena.settings.file import Options
from arena.settings.model import MAX_ROUNDS, Comparison, Settings
from arena.settings.resolve import settings_from

_SHOWN = 5  # series that differed most


def comparison_settings(
    new: Source, old: Source, field: Sequence[Source], options: Options, margin: float, most_matches: int
) -> tuple[Settings, str]:
    seats = options.get("seats", 4)
    rivals = [old, *islice(cycle(field), max(len(field), seats - 1))] if field else [old] * (seats - 1)
    bots = [new]
    for bot in rivals:
        if bot.kind == "remote":
            raise InputError("a comparison needs bots that Arena can start")
        names = (bot.name if number == 1 else f"{bot.name[: MAX_NAME - 4]} {number}" for number in count(1))
        bots.append(replace(bot, name=next(n for n in names if all(n.casefold() != b.name.casefold() for b in bots))))
    series = most_matches // (seats * (2 if field else 1))
    if not 1 <= series <= MAX_ROUNDS:
        raise InputError(f"--max-matches {most_matches} is {'too many' if series else 'less than one series'}")
    name = f"{new.name} against {bots[1].name}"[:MAX_NAME]
    settings, seed = settings_from(options | {"bots": bots, "seats": seats, "rounds": series, "name": name})
    return replace(settings, schedule="compare", comparison=Comparison(margin, bool(field))), seed


def mid_places(record: MatchRecord) -> dict[str, float]:
    """Bots that share a place get the mean of the places that they cover, which bounds a series' effect."""
    return {
        name: place + (record.places.count(place) - 1) / 2
        for name, place in zip(record.seats, record.places, strict=True)
    }


class StopRule(Goal):
    """Feeds the test whole series, in schedule order, so that the verdict does not depend on which finish first."""

    pace = Pace(heat_s=10, growth=4)  # whole series must come often, or the test learns late that it can stop

    def __init__(self, settings: Settings, stored: Iterable[Played]) -> None:
        assert settings.comparison is not None
        self.new, self.old = settings.bots[0].name, settings.bots[1].name
        self.margin, self._against = settings.comparison.margin, settings.comparison.against
        self._size = settings.seats * (1 + self._against)
        self.test = SequentialTest(settings.seats - 1 if self._against else settings.seats / 2, self.margin)
        self._waiting: dict[int, list[MatchRecord]] = {}
        self._extremes: list[tuple[str, float]] = []
        self._forfeits: dict[str, int] = {}
        for played in stored:
            self.saw([played])

    def saw(self, stored: Sequence[Played]) -> None:
        for played in stored:
            self._waiting.setdefault(played.number // self._size, []).append(played.record)
        while not self.reached and len(self._waiting.get(self.test.count, ())) == self._size:
            records = self._waiting.pop(self.test.count)
            self.test.add(effect := self.effect_of(records))
            self.reached = self.test.verdict != "undecided"
            if effect:
                self._extremes = sorted([*self._extremes, (records[0].series, effect)], key=lambda e: -abs(e[1]))[
                    :_SHOWN
                ]
            for name in (record.seats[record.fault.seat] for record in records if record.fault):
                self._forfeits[name] = self._forfeits.get(name, 0) + 1

    def effect_of(self, records: Sequence[MatchRecord]) -> float:
        """OLD's mean place less NEW's: above zero, NEW did better."""
        places = [entry for record in records for entry in mid_places(record).items()]
        new = [place for name, place in places if name == self.new]
        old = [place for name, place in places if name == self.old or (not self._against and name != self.new)]
        return sum(old) / len(old) - sum(new) / len(new)

    def remark(self) -> str:
        low, high = self.test.interval
        return (
            f"effect {self.test.effect:+z.2f} ({low:+z.2f} to {high:+z.2f})"
            if self.test.count
            else "no whole series yet"
        )

    def result(self) -> dict[str, Any]:
        return {
            "verdict": self.test.verdict,
            "matches": self.test.count * self._size,
            "series": self.test.count,
            "new": self.new,
            "old": self.old,
            "effect": round(self.test.effect, 4),
            "interval": [round(end, 4) for end in self.test.interval],
            "margin": self.margin,
            "forfeits": dict(sorted(self._forfeits.items())),
            "differed_most": [{"series": series, "effect": round(effect, 4)} for series, effect in self._extremes],
        }
