"""What became of each entry of one or more competitions, and who is behind it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from arena.build.entry import Entry
from arena.competition.everybody import Participant, Status
from arena.competition.pool_parts import Version
from arena.competition.pooled import Pooled
from arena.competition.stored import Stored
from arena.errors import InputError
from arena.intake.snapshot import file_digests
from arena.ranking.gaps import Gaps
from arena.settings.model import Qualifier


@dataclass(frozen=True, eq=False)
class Result:
    participant: Participant  # its standing is the one in the ranking that the marks follow
    competition: Stored
    label: str  # its name; in a pool, another bot may have that too
    qualifier: Qualifier | None  # in a final, how it stood before
    files: frozenset[str]  # their hashes, whatever they are called
    senders: frozenset[str] = frozenset()  # if it came from a download; by name, as Moodle numbers each task anew
    has_played_here: bool = True

    @property
    def name(self) -> str:
        return self.participant.name


def results_of(members: Sequence[Stored], exclude: Sequence[str]) -> tuple[list[Result], Gaps]:
    """Best first. They follow the ranking of the same folders, with the same bots excluded."""
    first, *others = members
    pooled = Pooled(members, exclude) if others or exclude else None
    standings = pooled.standings() if pooled else first.standings(complete=True)
    rows = {row.name: row for row in standings.ranking}
    by_label: dict[str, Result] = {}
    for member in members:
        entries = member.entries()
        for result in _results_in(member, entries):
            entry = entries.get(result.name)
            label = pooled.pool.labels.get(Version(entry.source.name, entry.content_hash)) if pooled and entry else None
            if pooled and label:
                status = Status.EXCLUDED if label in pooled.pool.excluded else result.participant.status
                participant = replace(result.participant, status=status, standing=rows.get(label))
                result = replace(result, participant=participant, label=label if others else result.name)
            result = replace(result, label=_label_apart_from_others(result, by_label))
            if result.label not in by_label or result.participant.standing:
                by_label[result.label] = result
    results = sorted(by_label.values(), key=_place)
    return results, Gaps(standings.versions or standings.ranking)


def _label_apart_from_others(result: Result, by_label: Mapping[str, Result]) -> str:
    """A generated name follows from the files, so two downloads can give one name to different people."""
    label = result.label
    numbers = count(2)
    while label in by_label and _are_by_different_people(by_label[label], result):
        label = f"{result.label}-{next(numbers)}"
    return label


def _are_by_different_people(one: Result, other: Result) -> bool:
    return bool(one.senders and other.senders) and one.senders.isdisjoint(other.senders)


def _place(result: Result) -> tuple[float, str]:
    standing = result.participant.standing
    return standing.rank if standing else float("inf"), result.label


def _results_in(member: Stored, entries: dict[str, Entry]) -> list[Result]:
    """A final has results also for those who did not reach it."""
    qualifiers = {each.name: each for each in member.settings.qualifiers}
    results = []
    for participant in member.everybody():
        qualifier = qualifiers.pop(participant.name, None)
        entry = entries.get(participant.name)
        senders = frozenset(sender.who.casefold() for sender in entry.source.sent_by) if entry else frozenset()
        results.append(Result(participant, member, participant.name, qualifier, _files_of(entry), senders))
    for each in qualifiers.values():
        participant = Participant(
            each.name, Status(each.status), each.remark, last_upload=each.last_upload, is_house_bot=each.is_house_bot
        )
        results.append(Result(participant, member, each.name, each, frozenset(), has_played_here=False))
    left = _left_by_their_people(member)
    return [_abandoned(result) if result.name in left else result for result in results]


def _left_by_their_people(member: Stored) -> set[str]:
    """The names in a final whose people have since been forgotten, or have moved to another team."""
    qualifying = member.settings.qualifying
    if not qualifying or not qualifying.has_people:
        return set()
    people = member.people()
    return {
        each.name for each in qualifying.everybody if each.author and not each.is_house_bot and not people[each.name]
    }


def _abandoned(result: Result) -> Result:
    return replace(result, participant=replace(result.participant, is_abandoned=True))


def _files_of(entry: Entry | None) -> frozenset[str]:
    if entry and entry.source.is_copied:
        with suppress(InputError):  # it could not be copied
            return frozenset(file_digests(Path(entry.source.location)).values())
    return frozenset()
