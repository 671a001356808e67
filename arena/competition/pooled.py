"""Several stored competitions as one, or one without some of its bots."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from arena.competition.competition import Competition
from arena.competition.pool import Pool
from arena.competition.pool_parts import Part, PartBot, Version
from arena.competition.stored import Stored
from arena.errors import InputError
from arena.ranking.kept_ledger import current_ledger
from arena.ranking.standings import Standings
from arena.text import count


class Pooled(Competition):
    def __init__(self, members: Sequence[Stored], exclude: Sequence[str], *, rebuild: bool = False) -> None:
        for one, other in combinations(members, 2):
            if one.store.stamp() == other.store.stamp():
                raise InputError(f"{one.folder} and {other.folder} are the same tournament; give it once")
        titles = [member.folder.path.resolve().name for member in members]  # not whole paths: they are published
        if len(set(titles)) < len(titles):
            titles = [f"{title} ({number})" for number, title in enumerate(titles, 1)]
        self.members = members
        exclude = [name for text in exclude for name in _names_meant(text, members)]
        self.pool = Pool([_part_of(*each, rebuild=rebuild) for each in zip(members, titles, strict=True)], exclude)

    @property
    def name(self) -> str:
        return " + ".join(member.name for member in self.members)

    def standings(self) -> Standings:
        first, *others = self.members
        return self.pool.standings() if others else first.by_entrant(self.pool.standings())

    def describe(self, covered: int) -> str:
        return f"{count(covered, 'match')}, {self.members[0].settings.describe_play()}"

    def check_none_damaged(self) -> None:
        for member in self.members:
            member.check_none_damaged()


def _names_meant(text: str, members: Sequence[Stored]) -> set[str]:
    """A person may have another name in each tournament. What means nobody is left for the pool to refuse."""
    names = set()
    for member in members:
        with suppress(InputError):
            names.add(member.spelling_of(text))
    return names or {text}


def _part_of(member: Stored, title: str, *, rebuild: bool) -> Part:
    ledger = current_ledger(member.store, rebuild=rebuild)
    bots = [
        PartBot(Version(entrant.name, entrant.content_hash), withdrawn=entrant.withdrawn, skipped=entrant.skipped)
        for entrant in member.store.entrants
    ]
    return Part(title, member.settings, bots, member.ratings.as_counted(ledger.rows), damaged=ledger.damaged)
