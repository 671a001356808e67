"""Takes the best of a ladder or a tournament into a final, with their files as they played there."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from arena.build.entry import Entry
from arena.competition.cut import through
from arena.competition.everybody import Participant, Status
from arena.competition.stored import Stored
from arena.errors import InputError
from arena.intake.source import Source
from arena.progress import AbandonedLeftOut, Report
from arena.ranking.gaps import Gaps
from arena.settings.model import Qualifier, Qualifying, Typed
from arena.settings.resolve import Inheritance, terms_of_play
from arena.text import count


def finalists_of(qualifier: Stored, top: int | None, report: Report) -> Inheritance:
    """With no `top`, all that are ranked go through."""
    qualifier.check_ready_for_a_final(report)
    everybody = _without_abandoned(qualifier.everybody(), report)
    entries = qualifier.entries()
    ranked = [each for each in everybody if each.status is Status.RANKED]
    if len(ranked) < 2:
        raise InputError(f"{qualifier.folder} has {count(len(ranked), 'ranked bot')}; a final needs at least 2")
    standings = qualifier.standings(complete=True)
    gaps = Gaps(standings.versions or standings.ranking)
    finalists = through(ranked, top, gaps, report)

    checked = {name: entry.checked for name, entry in entries.items()}
    yardsticks = [each.standing for each in ranked if each.is_house_bot and each.standing]
    records = []
    for each in everybody:
        beats = {yardstick.name: gaps.beats(each.standing, yardstick) for yardstick in yardsticks if each.standing}
        records.append(_record_of(each, is_through=each in finalists, checked=checked.get(each.name), beats=beats))
    return Inheritance(
        written=_terms_for(qualifier, finalists=[entries[each.name] for each in finalists]),
        bots=tuple(_as_finalist(entries[each.name].source, each.name) for each in finalists),
        qualifying=Qualifying(
            folder=str(qualifier.folder.path.absolute()),
            everybody=_with_earlier(qualifier, records),
            has_people=any(qualifier.people().values()),
            created=qualifier.created.isoformat(),
        ),
        qualified_under=qualifier.settings,
    )


def _without_abandoned(everybody: list[Participant], report: Report) -> list[Participant]:
    """A name that nobody is behind must take nobody's place."""
    if with_bots := [each.name for each in everybody if each.is_abandoned and each.status is Status.RANKED]:
        report(AbandonedLeftOut(names=with_bots))
    return [each for each in everybody if not each.is_abandoned]


def _as_finalist(source: Source, name: str) -> Source:
    return replace(source, name=name, sent_by=(), has_generated_name=False)


def _record_of(
    participant: Participant, *, is_through: bool, checked: datetime | None, beats: Mapping[str, str]
) -> Qualifier:
    is_cut = participant.status is Status.RANKED and not is_through
    standing = participant.standing
    return Qualifier(
        name=participant.name,
        status=Status.NOT_IN_THE_FINAL if is_cut else participant.status,
        remark=participant.remark,
        roster={},
        rank=standing.rank if standing else None,
        rating=standing.rating if standing else None,
        version=standing.version if standing else None,
        is_house_bot=participant.is_house_bot,
        checked=checked,
        author=participant.author,
        last_upload=participant.last_upload,
        beats=dict(beats),
    )


def _with_earlier(qualifier: Stored, records: list[Qualifier]) -> tuple[Qualifier, ...]:
    """A semi-final hands on the versions that it was given, and those who went out before it."""
    earlier = {each.name: each for each in qualifier.settings.qualifiers}
    with_versions = []
    for record in records:
        before = earlier.pop(record.name, None)
        if before:
            record = replace(record, version=before.version)
        with_versions.append(record)
    return (
        *with_versions,
        *(replace(each, rank=None, rating=None, roster={}, author=None) for each in earlier.values()),
    )


def _terms_for(qualifier: Stored, finalists: list[Entry]) -> Typed:
    settings = qualifier.settings
    written = terms_of_play(settings) | {"name": f"{settings.name[:50]}: final"}
    if sandboxes := [entry.sandbox for entry in finalists if entry.sandbox]:  # a ladder's setting may have changed
        written["build_network"] = any(sandbox.build_network for sandbox in sandboxes)
    if len(finalists) >= settings.seats:
        written["seats"] = settings.seats
    return written
