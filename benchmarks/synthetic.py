"""Real records under other names, to fill a store or feed a scheduler without playing."""

from dataclasses import replace
from functools import cache

from arena.game.fixture import Fixture
from arena.game.played import Played, ThinkTime
from arena.game.record import MatchRecord
from arena.game.style import Styles, styles_in
from arena.intake.source import Source
from arena.sdk import play_match, sample_bot
from arena.settings.model import Settings

_STOCK = 101  # records; a prime, so that the same one does not keep falling to the same seating


@cache
def stock_of_records() -> list[MatchRecord]:
    bots = [sample_bot(name) for name in ("greedy", "cautious", "bold", "counter")]
    records = []
    for seed in range(_STOCK):
        first = seed % len(bots)
        records.append(play_match(bots[first:] + bots[:first], seed=seed))
    return records


@cache
def stock_of_styles() -> list[Styles]:
    """A referee sends these with each match, which spares the coordinator from reading the moves."""
    return [styles_in(record) for record in stock_of_records()]


def as_played(fixture: Fixture) -> Played:
    in_stock = fixture.number % _STOCK
    record = stock_of_records()[in_stock]
    renamed = replace(record, id=str(fixture.id), series=fixture.id.series, seats=fixture.seats)
    times = tuple(ThinkTime(decisions=160, seconds=0.01, longest=0.001) for _ in fixture.seats)
    return Played(fixture.number, renamed, times, styles=stock_of_styles()[in_stock])


def field(*, bots: int, rounds: int) -> Settings:
    sources = tuple(Source(f"bot {number}", "sample", "greedy") for number in range(bots))
    return Settings(bots=sources, rounds=rounds, seed="seed")
