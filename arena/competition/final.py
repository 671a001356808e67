"""Takes the best of a ladder or a tournament into a final, with their files as they played there."""

from dataclasses import asdict, replace
from datetime import UTC, datetime

from sqlalchemy import func
from sqlmodel import col, select

from arena.competition.cut import through
from arena.competition.entries import as_entered, source_of
from arena.competition.everybody import Participant, Status, everybody_in
from arena.competition.tournament import Tournament
from arena.errors import InputError
from arena.intake.source import Source
from arena.progress import LadderStillOpen, Report
from arena.ranking.gaps import Gaps
from arena.settings.model import Qualifier, Qualifying, Typed
from arena.settings.resolve import Inheritance
from arena.store.schema import Author, Upload
from arena.store.versions import PENDING, current_versions, set_aside_versions
from arena.text import count


def finalists_of(qualifier: Tournament, top: int | None, report: Report) -> Inheritance:
    """With no `top`, all that are ranked go through."""
    _check_over(qualifier, report)
    everybody = everybody_in(qualifier)
    sources = _sources_by_name(qualifier)
    ranked = [each for each in everybody if each.status is Status.RANKED]
    if len(ranked) < 2:
        raise InputError(f"{qualifier.folder} has {count(len(ranked), 'ranked bot')}; a final needs at least 2")
    standings = qualifier.standings(complete=True)
    finalists = through(ranked, top, Gaps(standings.versions or standings.ranking), report)

    accepted = {version.name: version.accepted for version in current_versions(qualifier.store)}
    records = [_record_of(each, is_through=each in finalists, checked=accepted.get(each.name)) for each in everybody]
    return Inheritance(
        written=_terms_of_play(qualifier, finalists=len(finalists)),
        bots=tuple(sources[each.name] for each in finalists),
        qualifying=Qualifying(
            folder=str(qualifier.folder.path.absolute()), everybody=_with_earlier(qualifier, records)
        ),
        qualified_under=qualifier.settings,
    )


def _check_over(qualifier: Tournament, report: Report) -> None:
    terms = qualifier.settings.ladder
    if terms is None:
        if qualifier.matches_left():
            raise InputError(f"{qualifier.folder} is not finished; resume it first")
        return
    pending = select(func.count()).select_from(Upload).join(Author).where(col(Upload.state).in_(PENDING))
    with qualifier.store.reading() as session:
        waiting = session.exec(pending.where(~col(Author.withdrawn))).one()
    if waiting:
        raise InputError(
            f"{qualifier.folder} has {count(waiting, 'upload')} still to check, and what arrived in time counts; "
            "wait for its run, or use: arena ladder run DIR --until-settled"
        )
    if set_aside := set_aside_versions(qualifier.store):
        raise InputError(
            f"these versions could not be started, and wait for another try: {', '.join(each.label for each in set_aside)}; "
            "use `arena ladder run DIR --until-settled`, and if they still fail, `revert` or `withdraw` their names"
        )
    if terms.closes and terms.closes > datetime.now(UTC):
        report(LadderStillOpen(closes=terms.closes))


def _sources_by_name(qualifier: Tournament) -> dict[str, Source]:
    if qualifier.settings.ladder:
        versions = current_versions(qualifier.store)
        return {version.name: replace(source_of(version, qualifier.folder), name=version.name) for version in versions}
    return {source.name: as_entered(source, qualifier.folder) for source in qualifier.settings.bots}


def _record_of(participant: Participant, *, is_through: bool, checked: datetime | None) -> Qualifier:
    is_cut = participant.status is Status.RANKED and not is_through
    standing = participant.standing
    return Qualifier(
        name=participant.name,
        status=Status.NOT_IN_THE_FINAL if is_cut else participant.status,
        remark=participant.remark,
        roster=participant.roster,
        rank=standing.rank if standing else None,
        rating=standing.rating if standing else None,
        version=standing.version if standing else None,
        is_house_bot=participant.is_house_bot,
        checked=checked,
    )


def _with_earlier(qualifier: Tournament, records: list[Qualifier]) -> tuple[Qualifier, ...]:
    """A semi-final hands on the roster that it was given, with those who went out before it."""
    qualifying = qualifier.settings.qualifying
    earlier = {each.name: each for each in qualifying.everybody} if qualifying else {}
    with_rosters = []
    for record in records:
        before = earlier.pop(record.name, None)
        if before:
            record = replace(record, roster=before.roster, version=before.version, checked=before.checked)
        with_rosters.append(record)
    return (*with_rosters, *(replace(each, rank=None, rating=None) for each in earlier.values()))


def _terms_of_play(qualifier: Tournament, finalists: int) -> Typed:
    """As a tournament file would give them. The entrants wrote their bots for these."""
    settings = qualifier.settings
    clock = {key: value if key == "frame" else f"{value:f}s" for key, value in asdict(settings.limits).items()}
    written: Typed = {
        "name": f"{settings.name[:50]}: final",
        "rules": asdict(settings.rules),
        "clock": clock,
        "sandbox": settings.sandbox,
        "toolchains": list(settings.toolchains),
        "build_network": settings.build_network,
        "build_space": f"{settings.build_space_mb}MB",
    }
    if settings.sandbox:
        written["memory"] = f"{settings.memory_mb}MB"
    if finalists >= settings.seats:
        written["seats"] = settings.seats
    return written
