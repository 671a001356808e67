"""The end of a course or contest: a folder for each entrant, and a sheet from which to give marks."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.audit.authors_export import make_private_folder, write_authors_export
from arena.competition.everybody import Participant, Status
from arena.competition.stored import Stored
from arena.course.roster import Invitee
from arena.settings.model import Qualifier
from arena.text import file_name, spreadsheet

GRADES = "grades.csv"
_FIGURES = ("rank", "rating", "mu", "mu_low", "mu_high", "matches", "wins", "mean_place", "forfeits")

Row = dict[str, object]


def write_feedback(tournament: Stored, out: Path, roster: Sequence[Invitee] = ()) -> int:
    """Returns the number of rows in the sheet. A `roster` adds those whom the tournament does not know."""
    make_private_folder(out)
    here = tournament.everybody()
    folders = {}
    for participant in here:
        if participant.has_entered:
            folders[participant.name] = file_name(participant.name)
            write_authors_export(tournament, participant.name, out / folders[participant.name])

    qualifiers = {each.name: each for each in tournament.settings.qualifiers}
    everybody = _with_roster(_with_qualifiers(here, qualifiers), roster)
    rows = [
        _row(each, qualifiers.get(each.name), folders.get(each.name, ""), is_final=bool(qualifiers))
        for each in everybody
    ]
    _write_sheet(out / GRADES, _with_roster_columns(rows, everybody))
    return len(rows)


def _with_qualifiers(here: list[Participant], qualifiers: dict[str, Qualifier]) -> list[Participant]:
    everybody = [
        replace(each, roster=qualifiers[each.name].roster) if each.name in qualifiers else each for each in here
    ]
    names_here = {each.name for each in here}
    went_out = [each for each in qualifiers.values() if each.name not in names_here]
    return everybody + [Participant(each.name, Status(each.status), each.remark, each.roster) for each in went_out]


def _with_roster(everybody: list[Participant], roster: Sequence[Invitee]) -> list[Participant]:
    by_name = {each.name.casefold(): each for each in everybody}
    for invitee in roster:
        known = by_name.get(invitee.name.casefold(), Participant(invitee.name, Status.NOTHING_SENT))
        by_name[invitee.name.casefold()] = replace(known, roster=known.roster | invitee.details)
    return list(by_name.values())


def _row(participant: Participant, qualifier: Qualifier | None, folder: str, *, is_final: bool) -> Row:
    standing = participant.standing
    row: Row = {"name": participant.name, "status": str(participant.status)}
    row |= {key: getattr(standing, key, None) for key in _FIGURES}
    row["version"] = getattr(qualifier or standing, "version", None)
    if is_final:
        row["qualifying_rank"] = qualifier.rank if qualifier else None
        row["qualifying_rating"] = qualifier.rating if qualifier else None
    return row | {"remark": participant.remark, "folder": folder}


def _with_roster_columns(rows: list[Row], everybody: list[Participant]) -> list[Row]:
    """They come last, and give way to a column of ours that has the same heading."""
    headings = dict.fromkeys(heading for participant in everybody for heading in participant.roster)
    own_headings = set(rows[0]) if rows else set()
    columns = {heading: f"roster {heading}" if heading.casefold() in own_headings else heading for heading in headings}
    return [
        row | {column: participant.roster.get(heading, "") for heading, column in columns.items()}
        for row, participant in zip(rows, everybody, strict=True)
    ]


def _write_sheet(path: Path, rows: list[Row]) -> None:
    def as_cell(value: object) -> object:
        return spreadsheet(value) if isinstance(value, str) else value

    path.touch(mode=0o600)  # it stays private when it is moved
    # Without the byte-order mark, Excel garbles names. Without quotes, a semicolon in one would start a new cell.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerow(map(as_cell, rows[0] if rows else ["name", "status"]))
        writer.writerows(map(as_cell, row.values()) for row in rows)
