"""What a comparison's matches say of its two versions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from arena.competition.explanation import Parting, RoleShare, parting_in, split_by_role
from arena.competition.measures import MEASURES, Sides, largest_effect
from arena.competition.stored import Stored
from arena.game.played import Played
from arena.game.record import MatchRecord
from arena.ranking.bookmark import Bookmark
from arena.ranking.sequential import SequentialTest, Verdict
from arena.settings.model import Settings

_SERIES_SHOWN = 5  # of those that differed most
_DIGITS = 4


@dataclass(frozen=True)
class SeriesEffect:
    series: str
    effect: float
    parting: Parting | None = None

    def to_json(self) -> dict[str, Any]:
        return {"series": self.series, "effect": self.effect} | (self.parting.to_json() if self.parting else {})


@dataclass(frozen=True)
class ComparisonResult:
    """An effect is in places or points a match, as `by` says. Above zero, NEW did better."""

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
    by: str = "places"
    by_role: dict[str, RoleShare] | None = None  # only in a result that has been explained, and with duplicate deals
    uncounted: int = 0  # matches that were played beyond `matches`; likewise only once it has been explained

    @property
    def meaning(self) -> str:
        """The verdict in words, for a comparison that has ended."""
        unit = "of a place" if self.by == "places" else "points"
        meanings = {
            "better": f"{self.new} is better than {self.old}",
            "worse": f"{self.new} is worse than {self.old}",
            "equal": f"{self.new} and {self.old} are within {self.margin:g} {unit}",
            "undecided": "the matches ran out first",
        }
        return meanings[self.verdict]

    def to_json(self) -> dict[str, Any]:
        """Later keys are left out where they have their defaults, so that older published results still verify."""
        data = asdict(self) | {"differed_most": [each.to_json() for each in self.differed_most]}
        if self.by == "places":
            del data["by"]
        if self.by_role is None:
            del data["by_role"]
        if not self.uncounted:
            del data["uncounted"]
        return data


class ComparisonScore:
    """Feeds the test whole series, in schedule order, so that the verdict does not depend on which finish first."""

    def __init__(self, settings: Settings, stored: Iterable[Played] = (), *, as_in_format_1: bool = False) -> None:
        comparison = settings.comparison
        assert comparison is not None
        self._comparison = comparison
        self._sides = Sides.of([bot.name for bot in settings.bots], comparison)
        if as_in_format_1:  # of published reports, where a rival's forfeit made the others share first place
            self._sides = replace(self._sides, rivals=frozenset())
        self._has_duplicate_deals = settings.deals == "duplicate"
        self._series_size = comparison.series_size(settings.seats)
        self.test = SequentialTest(largest_effect(comparison, settings.seats), comparison.margin)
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
        effect = MEASURES[self._comparison.by](records, self._sides)
        self.test.add(effect)
        if effect:
            self._differed_most.append(SeriesEffect(records[0].series, effect))
            self._differed_most.sort(key=lambda each: abs(each.effect), reverse=True)
            del self._differed_most[_SERIES_SHOWN:]
        for record in records:
            if record.fault:
                self._forfeits[record.seats[record.fault.seat]] += 1

    def result(self) -> ComparisonResult:
        return ComparisonResult(
            verdict=self.test.verdict,
            matches=self.test.count * self._series_size,
            series=self.test.count,
            new=self._sides.new,
            old=self._sides.old,
            effect=round(self.test.effect, _DIGITS),
            interval=[round(end, _DIGITS) for end in self.test.interval],
            margin=self._comparison.margin,
            forfeits=dict(sorted(self._forfeits.items())),
            differed_most=[SeriesEffect(each.series, round(each.effect, _DIGITS)) for each in self._differed_most],
            by=self._comparison.by,
        )

    def explained(self, matches: Iterable[Played]) -> ComparisonResult:
        """The result, with where the versions parted. `matches` are those that were added, in schedule order."""
        result = replace(self.result(), uncounted=sum(map(len, self._unfinished.values())))
        if not self._has_duplicate_deals:
            return result
        differed_most = {each.series: each for each in result.differed_most}

        def counted_series() -> Iterator[list[MatchRecord]]:
            counted = (played.record for played in islice(matches, result.matches))
            for series, in_series in groupby(counted, key=lambda record: record.series):
                records = list(in_series)
                if each := differed_most.get(series):
                    differed_most[series] = replace(each, parting=parting_in(records, self._sides, each.effect))
                yield records

        by_role = split_by_role(counted_series(), self._sides)
        return replace(result, by_role=by_role, differed_most=list(differed_most.values()))


_scores: dict[
    Path, tuple[Bookmark, ComparisonScore]
] = {}  # by folder, since pages are read again and again during a run


def result_so_far(competition: Stored) -> ComparisonResult | None:
    """None unless it is a comparison."""
    if not competition.settings.comparison:
        return None
    store = competition.store
    earlier, score = _scores.pop(store.folder.path, (None, None))  # so that no half-fed score is ever found there
    if not (earlier and score and earlier.can_go_on(store)):
        earlier, score = None, ComparisonScore(competition.settings)
    bookmark = Bookmark.at_the_end(store)
    for played in bookmark.matches_since(earlier, store, store.damaged):
        score.add(played)
    result = score.result()
    _scores[store.folder.path] = bookmark, score
    return result
