"""Real records under other names, to fill a store or feed a scheduler without playing."""

from dataclasses import replace
from functools import cache

from arena.game.fixture import Fixture
from arena.game.played import Played, ThinkTime
from arena.game.record import MatchRecord
from arena.launcher.source import Source
from arena.sdk import play_match
from arena.settings.model import Settings
from benchmarks.duplicate import sample


@cache
def _records() -> list[MatchRecord]:
    bots = [sample(name) for name in ("greedy", "cautious", "bold", "counter")]
    return [play_match(bots[seed % 4 :] + bots[: seed % 4], seed=seed) for seed in range(101)]


def as_played(fixture: Fixture) -> Played:
    record = replace(
        _records()[fixture.number % 101], id=str(fixture.id), series=fixture.id.series, seats=fixture.seats
    )
    return Played(fixture.number, record, tuple(ThinkTime(160, 0.01, 0.001) for _ in fixture.seats))


def field(bots: int, rounds: int) -> Settings:
    return Settings(tuple(Source(f"bot {number}", "sample", "greedy") for number in range(bots)), rounds=rounds)


class Silence:
    def say(self, message: str) -> None: ...

    def advance(self, stored: int, planned: int, remark: str) -> None: ...
