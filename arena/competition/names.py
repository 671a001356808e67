"""From a name as a user gives it to the bots that it stands for. On a ladder, a name stands for all its versions."""

import heapq
import json
from collections.abc import Iterator

from arena.competition.tournament import Tournament
from arena.errors import InputError, suggest
from arena.game.played import Played
from arena.game.record import MatchRecord
from arena.store.rows import Result
from arena.store.versions import all_versions, split_label, versions_of


def entrants_named(tournament: Tournament, name: str) -> list[str]:
    """As the records name them. One version alone is named by its label, such as greedy@2."""
    store = tournament.store
    if not tournament.settings.ladder:
        return [store.entrant(name).name]
    versions = versions_of(store, name)
    if not versions:
        every_version = all_versions(store)
        versions = [version for version in every_version if version.label.casefold() == name.casefold()]
        if not versions:
            names = sorted({version.name for version in every_version})
            raise InputError(f"{store.folder} has no bot named {name!r}; {suggest(name, names)}")
    if versions[-1].id >= len(store.names):
        store.reload()
    return [version.label for version in versions]


def matches_of(
    tournament: Tournament, name: str | None, result: Result | None = None, *, back: bool = False
) -> Iterator[Played]:
    """In schedule order, or against it. With no name, everybody's."""
    store = tournament.store
    if name is None:
        return store.matches(None, result, back=back)
    of_each = [store.matches(entrant, result, back=back) for entrant in entrants_named(tournament, name)]
    return iter(heapq.merge(*of_each, key=lambda played: played.number, reverse=back))


def export_line(tournament: Tournament, record: MatchRecord) -> str:
    """On a ladder, `seats` holds the names and `versions` their numbers."""
    if not tournament.settings.ladder:
        return record.to_line()
    names, numbers = zip(*map(split_label, record.seats), strict=True)
    return json.dumps(record.to_json() | {"seats": names, "versions": numbers}, ensure_ascii=False)
