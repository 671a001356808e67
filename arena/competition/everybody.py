"""Everybody who was entered or invited, and what became of each."""

from dataclasses import dataclass, field
from enum import StrEnum

from sqlmodel import col, select

from arena.competition.tournament import Tournament
from arena.ranking.standings import Standing
from arena.store.schema import Author, Upload
from arena.store.versions import PENDING, UploadState


class Status(StrEnum):
    RANKED = "ranked"
    WITHDRAWN = "withdrawn"
    NOT_IN_THE_FINAL = "not in the final"
    NOT_CHECKED = "not yet checked"
    NOTHING_WORKED = "nothing that worked"
    NOTHING_SENT = "sent nothing"


@dataclass(frozen=True)
class Participant:
    name: str
    status: Status
    remark: str = ""
    roster: dict[str, str] = field(default_factory=dict)  # the other columns of their row in a roster
    standing: Standing | None = None
    has_entered: bool = True  # whether they handed anything in
    is_house_bot: bool = False  # others were invited to its ladder, and nobody for this name


def everybody_in(tournament: Tournament) -> list[Participant]:
    """Best first. A final's list leaves out those who did not reach it; see `Qualifying`."""
    standings = {row.name: row for row in tournament.standings(complete=True).ranking}
    find = _on_a_ladder if tournament.settings.ladder else _in_a_tournament
    everybody = find(tournament, standings)
    return sorted(everybody, key=lambda each: (each.standing.rank if each.standing else len(everybody), each.name))


def _in_a_tournament(tournament: Tournament, standings: dict[str, Standing]) -> list[Participant]:
    qualifiers = tournament.settings.qualifying.everybody if tournament.settings.qualifying else ()
    house_bots = {each.name for each in qualifiers if each.is_house_bot}
    everybody = []
    for entrant in tournament.store.entrants:
        if entrant.skipped:
            status, remark = Status.NOTHING_WORKED, f"it {entrant.skipped}"
        elif entrant.withdrawn:
            status, remark = Status.WITHDRAWN, f"it {entrant.withdrawn}"
        else:
            status, remark = Status.RANKED, ""
        name = entrant.name
        everybody.append(
            Participant(name, status, remark, standing=standings.get(name), is_house_bot=name in house_bots)
        )
    return everybody


def _on_a_ladder(tournament: Tournament, standings: dict[str, Standing]) -> list[Participant]:
    with tournament.store.reading() as session:
        authors = session.exec(select(Author)).all()
        uploads = session.exec(select(Upload.author, Upload.state, Upload.outcome).order_by(col(Upload.id)))
        last_uploads = {author: (state, outcome) for author, state, outcome in uploads}
    has_invitations = any(author.token_hash for author in authors)
    everybody = []
    for author in authors:
        standing = standings.get(author.name)
        state, outcome = last_uploads.get(author.id, (None, ""))
        remark = ""
        if standing:
            status = Status.RANKED
            remark = "provisional" if standing.provisional else ""
        elif author.withdrawn:
            status = Status.WITHDRAWN
        elif state is None:
            status = Status.NOTHING_SENT
        elif state in PENDING:
            status = Status.NOT_CHECKED
        elif state == UploadState.ACCEPTED:
            status, remark = Status.NOTHING_WORKED, "it passed its check, but later could not be started"
        else:
            status, remark = Status.NOTHING_WORKED, f"the last upload: {outcome}"
        everybody.append(
            Participant(
                author.name,
                status,
                remark,
                author.roster,
                standing,
                has_entered=state is not None,
                is_house_bot=has_invitations and not author.token_hash,
            )
        )
    return everybody
