"""What became of each entry of one or more competitions, and who is behind it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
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
            if result.label not in by_label or result.participant.standing:
                by_label[result.label] = result
    results = sorted(by_label.values(), key=_place)
    return results, Gaps(standings.versions or standings.ranking)


def _place(result: Result) -> tuple[float, str]:
    standing = result.participant.standing
    return standing.rank if standing else float("inf"), result.label


def _results_in(member: Stored, entries: dict[str, Entry]) -> list[Result]:
    """A final has results also for those who did not reach it."""
    qualifiers = {each.name: each for each in member.settings.qualifiers}
    results = []
    for participant in member.everybody():
        qualifier = qualifiers.pop(participant.name, None)
        files = _files_of(entries.get(participant.name))
        results.append(Result(participant, member, participant.name, qualifier, files))
    for each in qualifiers.values():
        participant = Participant(
            each.name, Status(each.status), each.remark, last_upload=each.last_upload, is_house_bot=each.is_house_bot
        )
        results.append(Result(participant, member, each.name, each, frozenset(), has_played_here=False))
    return results


def _files_of(entry: Entry | None) -> frozenset[str]:
    if entry and entry.source.is_copied:
        with suppress(InputError):  # it could not be copied
            return frozenset(file_digests(Path(entry.source.location)).values())
    return frozenset()
