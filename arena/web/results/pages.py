"""The pages of one tournament. They get only what may be published: no seed, token, command or log."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor
from typing import Any

from arena.errors import InputError
from arena.game.played import Played
from arena.game.record import MatchRecord
from arena.pairing.schedule import seed_hash
from arena.ranking.read import read_standings
from arena.ranking.standings import Standings
from arena.store.store import Result, Store
from arena.tournament.stored import describe, shareable
from arena.web.rendering import render
from arena.web.results.replay import replay_data

PAGE_SIZE = 50


def replay_page(record: MatchRecord, withheld: bool = False, **values: Any) -> str:
    return render("match", record=record, replay=None if withheld else replay_data(record), **values)


@dataclass(frozen=True)
class Axis:
    """Skill along the interval plot."""

    ticks: range

    @staticmethod
    def over(standings: Standings) -> "Axis":
        low, high = min(row.mu_low for row in standings.ranking), max(row.mu_high for row in standings.ranking)
        step = next((step for step in (1, 2, 5, 10, 20, 50) if high - low <= 6 * step), 200)
        return Axis(range(floor(low / step - 0.01) * step, ceil(high / step + 0.01) * step + 1, step))

    def at(self, skill: float) -> str:
        return f"{4 + 92 * (skill - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2f}%"


class Site:
    """Its pages all lie in one folder, so the links between them work served and from disk alike."""

    def __init__(self, store: Store, served: bool = True) -> None:
        self._store, self._served = store, served
        self.name, self.state, self.stored = store.tournament.name, store.state(), store.count()
        self.planned, self.seed_hash = store.tournament.planned, seed_hash(store.tournament.seed)
        self.may_show, self.verifiable = shareable(store), store.tournament.seed_published and not served
        self.bots = {each.name: each.id + 1 for each in store.entrants if not each.skipped}  # their pages' numbers

    @cached_property
    def _standings(self) -> Standings:
        return read_standings(self._store)

    def _values(self) -> dict[str, Any]:
        return {"site": self, "served": self._served, "root": "/" if self._served else ""}

    def bot_name(self, number: int) -> str:
        for name, own in self.bots.items():
            if own == number:
                return name
        raise InputError(f"there is no bot {number}")

    def ranking(self) -> str:
        standings = self._standings
        summary = describe(self._store, standings.matches)
        return render("ranking", standings=standings, summary=summary, axis=Axis.over(standings), **self._values())

    def bot(self, number: int) -> str:
        name, standings = self.bot_name(number), self._standings
        (row,) = [row for row in standings.ranking if row.name == name]
        content_hash = self._store.entrant(name).content_hash
        return render("bot", row=row, standings=standings, content_hash=content_hash, **self._values())

    def matches(self, bot: int | None, result: Result | None, beyond: int | None, back: bool) -> str:
        name = self.bot_name(bot) if bot else None
        page = self._store.page(PAGE_SIZE, beyond, back, name, result)[:: -1 if back else 1]
        earlier = page and self._store.page(1, page[0].number, True, name, result)
        later = page and self._store.page(1, page[-1].number, False, name, result)
        query = f"matches.html?bot={bot or ''}&result={result or ''}"
        links = {
            "earlier": earlier and f"{query}&before={page[0].number}",
            "later": later and f"{query}&after={page[-1].number}",
        }
        return self.match_list(page, bot=bot, result=result, **links)

    def match_list(self, page: list[Played], **values: Any) -> str:
        values = {"bot": None, "result": None, "earlier": None, "later": None} | values
        return render(
            "matches", records=[played.record for played in page], page_size=PAGE_SIZE, **values, **self._values()
        )

    def match(self, played: Played) -> str:
        return replay_page(played.record, not self.may_show(played), **self._values())
