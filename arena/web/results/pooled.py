"""The pages of a report that pools several tournaments, or leaves out some bots."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from arena.audit.published import part_folder, published_pool_files
from arena.competition.pooled import Pooled
from arena.game.played import Played
from arena.ranking.standings import Standings
from arena.web.results.pages import Site


class PartLine(NamedTuple):
    """What the page says of one of the tournaments."""

    name: str
    title: str
    summary: str
    counted: int  # matches
    seed_hash: str
    folder: str  # of its published files


class PooledSite(Site):
    """Bots have the pool's names. With several tournaments, a match's id starts with its tournament's number."""

    kind = "pool"

    def __init__(self, pooled: Pooled, served: bool = False) -> None:
        super().__init__(pooled.members[0], served)  # the rules and seats are those of any
        self._pooled = pooled
        self._tournaments = tournaments = pooled.members
        self._pool = pool = pooled.pool
        self._counted = [pool.counted_in(index) for index in range(len(tournaments))]
        self.name = " + ".join(dict.fromkeys(tournament.name for tournament in tournaments))
        self.state = "finished" if all(each.state() == "finished" for each in tournaments) else "unfinished"
        self.stored = sum(map(len, self._counted))
        self.verifiable = all(tournament.seed_published for tournament in tournaments)
        self.bots = {name: number for number, name in enumerate(pool.names, 1)}
        self.parts = [self._line(index) for index in range(len(tournaments))]

    def _line(self, index: int) -> PartLine:
        tournament = self._tournaments[index]
        part = self._pool.parts[index]
        return PartLine(
            name=tournament.name,
            title=part.title,
            summary=tournament.describe(len(part.ledger)),
            counted=len(self._counted[index]),
            seed_hash=tournament.seed_hash,
            folder=part_folder(index + 1),
        )

    @cached_property
    def _standings(self) -> Standings:
        return self._pooled.standings()

    def _summary(self) -> str:
        return self._pooled.describe(self._standings.matches)

    def comparison(self) -> None:
        """A comparison's verdict rests on other matches than this ranking does."""

    def _content_hash(self, name: str) -> str:
        return next(version.content_hash for version, label in self._pool.labels.items() if label == name)

    def _damaged(self) -> set[str]:
        return {match for tournament in self._tournaments for match in tournament.store.damaged}

    def _may_show(self, played: Played) -> bool:
        return True  # `replays` has chosen it

    def _all_played(self) -> Iterator[Played]:
        return chain.from_iterable(map(self._played_in, range(len(self._tournaments))))

    def _played_in(self, index: int) -> Iterator[Played]:
        part = self._pool.parts[index]
        labels = {each.name: self._pool.labels[version] for each, version in zip(part.entered, part.field, strict=True)}
        prefix = f"{index + 1}-" if len(self._tournaments) > 1 else ""
        for played in self._tournaments[index].store.matches():
            if played.number in self._counted[index]:
                record = played.record
                seats = tuple(labels[name] for name in record.seats)
                yield replace(played, record=replace(record, id=prefix + record.id, seats=seats))

    def replays(self, most: int) -> list[Played]:
        """The tournaments take turns, so that a late entry has replays too."""
        turns = zip_longest(*map(self._showable_in, range(len(self._tournaments))))
        return list(islice(filter(None, chain.from_iterable(turns)), most))

    def _showable_in(self, index: int) -> Iterator[Played]:
        tournament = self._tournaments[index]
        others = [other for other in self._tournaments if other is not tournament]
        if any(other.seed_hash == tournament.seed_hash and other.matches_left() for other in others):
            return iter(())  # another has still to play on these cards
        return filter(tournament.may_show, self._played_in(index))

    def published_files(self) -> Iterator[tuple[str, Iterable[str]]]:
        titles = [part.title for part in self._pool.parts]
        return published_pool_files(self._tournaments, self._standings, titles=titles, excluded=self._pool.excluded)
