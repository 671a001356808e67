"""What a comparison's matches say of its two versions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from arena.game.played import Played
from arena.game.record import MatchRecord
from arena.ranking.sequential import SequentialTest, Verdict
from arena.settings.model import Settings

_SERIES_SHOWN = 5  # of those that differed most
_DIGITS = 4


@dataclass(frozen=True)
class SeriesEffect:
    series: str
    effect: float


@dataclass(frozen=True)
class ComparisonResult:
    """An effect is in places a match. Above zero, NEW did better."""

    verdict: Verdict
    matches: int
    series: int
    new: str
    old: str
    effect: float
    interval: list[float]  # its low and high end
    margin: float
    forfeits: dict[str, int]  # by bot
    differed_most: list[SeriesEffect]

    @property
    def meaning(self) -> str:
        """The verdict in words, for a comparison that has ended."""
        meanings = {
            "better": f"{self.new} is better than {self.old}",
            "worse": f"{self.new} is worse than {self.old}",
            "equal": f"{self.new} and {self.old} are within {self.margin:g} of a place",
            "undecided": "the matches ran out first",
        }
        return meanings[self.verdict]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def mid_places(record: MatchRecord) -> dict[str, float]:
    """Bots that share a place get the mean of the places that they cover, which bounds a series' effect."""
    return {
        name: place + (record.places.count(place) - 1) / 2
        for name, place in zip(record.seats, record.places, strict=True)
    }


class Tally:
    """Feeds the test whole series, in schedule order, so that the verdict does not depend on which finish first."""

    def __init__(self, settings: Settings, stored: Iterable[Played] = ()) -> None:
        comparison = settings.comparison
        assert comparison is not None
        self._new, self._old, *others = [bot.name for bot in settings.bots]
        self._old_copies = {self._old} if comparison.against else {self._old, *others}
        self._margin = comparison.margin
        self._series_size = comparison.series_size(settings.seats)
        # The most that a series can show: first against last, or first against the mean of all other places.
        largest_effect = settings.seats - 1 if comparison.against else settings.seats / 2
        self.test = SequentialTest(largest_effect, comparison.margin)
        self._unfinished: defaultdict[int, list[MatchRecord]] = defaultdict(list)  # by the series' place, from 0
        self._differed_most: list[SeriesEffect] = []
        self._forfeits: Counter[str] = Counter()
        for played in stored:
            self.add(played)

    @property
    def decided(self) -> bool:
        return self.test.verdict != "undecided"

    def add(self, played: Played) -> None:
        self._unfinished[played.number // self._series_size].append(played.record)
        while not self.decided and len(self._unfinished[self.test.count]) == self._series_size:
            self._count_series(self._unfinished.pop(self.test.count))

    def _count_series(self, records: Sequence[MatchRecord]) -> None:
        effect = self._effect_of(records)
        self.test.add(effect)
        if effect:
            self._differed_most.append(SeriesEffect(records[0].series, effect))
            self._differed_most.sort(key=lambda each: abs(each.effect), reverse=True)
            del self._differed_most[_SERIES_SHOWN:]
        for record in records:
            if record.fault:
                self._forfeits[record.seats[record.fault.seat]] += 1

    def _effect_of(self, records: Sequence[MatchRecord]) -> float:
        """OLD's mean place less NEW's."""
        places = [name_and_place for record in records for name_and_place in mid_places(record).items()]
        new_place = fmean(place for name, place in places if name == self._new)
        old_place = fmean(place for name, place in places if name in self._old_copies)
        return old_place - new_place

    def result(self) -> ComparisonResult:
        return ComparisonResult(
            verdict=self.test.verdict,
            matches=self.test.count * self._series_size,
            series=self.test.count,
            new=self._new,
            old=self._old,
            effect=round(self.test.effect, _DIGITS),
            interval=[round(end, _DIGITS) for end in self.test.interval],
            margin=self._margin,
            forfeits=dict(sorted(self._forfeits.items())),
            differed_most=[SeriesEffect(each.series, round(each.effect, _DIGITS)) for each in self._differed_most],
        )
