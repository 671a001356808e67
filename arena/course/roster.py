"""Reads a class roster, as spreadsheets and course systems save it."""

import csv
import io
import string
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.competition.people import MAY_BE_SHARED, Person, folded
from arena.course.headings import ALSO_IN_CELLS, ANY_NAME, FIRST_NAME, FULL_NAME, LAST_NAME, why_left_out
from arena.errors import InputError, suggest
from arena.intake.source import checked_name
from arena.settings.values import reading

MAX_ROSTER_BYTES = 2**20
MAX_PEOPLE = 2000
_SEPARATORS = ("\t", ",", ";", "|")  # of those that fit equally the first is taken, so a lone column keeps its commas
_HEADINGS_SHOWN = 200  # characters

Row = list[str]


@dataclass(frozen=True)
class Invitee:
    person: Person
    name: str | None = None  # the public one, if the organiser chose columns for it


@dataclass(frozen=True)
class Roster:
    invitees: list[Invitee]
    left_out: list[str]  # each row that is no person or takes no part, in words


@dataclass(frozen=True)
class _Table:
    headings: Row
    name_columns: list[int]  # of a person's own name
    rows: list[tuple[int, Row]]  # each with its line's number


def read_roster(path: Path, columns: Sequence[str] = (), team_column: str | None = None) -> Roster:
    """`columns` are the headings of the public names. They also stand for people's own, where those are not evident."""
    text = _read_text(path)
    with reading(str(path)):
        tables = [table for separator in _SEPARATORS if (table := _table_in(text, separator, columns))]
        if not tables:
            usual = 'a heading such as "name", or "first name" and "surname"'
            wanted = f"the heading {' and '.join(map(repr, columns))}" if columns else usual
            beginning = text.strip().partition("\n")[0].strip()[:_HEADINGS_SHOWN]
            raise InputError(
                f"no line has {wanted}; add one above the names, or say which with --column. It begins: {beginning!r}"
            )
        table = max(tables, key=lambda table: len(table.headings))
        if not columns:
            _check_headings_are_evident(table)
        team_columns = _columns_of([team_column], table.headings) if team_column else []
        if team_column and not team_columns:
            raise InputError(
                f"--team-column: there is no heading {team_column!r}; {suggest(team_column, table.headings)}"
            )
        return _roster_of(table, _columns_of(columns, table.headings), team_columns)


def roster_columns(rows: Iterable[Mapping[str, str]], own: Container[str]) -> dict[str, str]:
    """By each heading in these rows, what to call it beside Arena's `own` columns."""
    headings = dict.fromkeys(heading for row in rows for heading in row)
    return {heading: f"roster {heading}" if heading in own else heading for heading in headings}


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_ROSTER_BYTES + 1)
        if len(data) > MAX_ROSTER_BYTES:
            raise InputError(f"{path}: this file is over the limit of 1 MiB; is it the right one?")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: cannot read this file: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f'{path} is not UTF-8 text; in the spreadsheet, save it as "CSV UTF-8"') from None


def _table_in(text: str, separator: str, columns: Sequence[str]) -> _Table | None:
    """Whatever stands above the headings is a title."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    rows = [(line, row) for line, row in rows if any(row)]
    for place, (_, headings) in enumerate(rows):
        name_columns = _name_columns(headings, columns)
        below = [(line, row) for line, row in rows[place + 1 :] if row != headings]  # pages may repeat them
        if name_columns and not _is_title(headings, below, columns):
            return _Table(headings, name_columns, below)
    return None


def _is_title(row: Row, below: list[tuple[int, Row]], columns: Sequence[str]) -> bool:
    """A title such as "Team" looks like a heading, but it stands alone, above a row of several headings."""
    next_row = below[0][1] if below else []
    sure_headings = [cell for cell in next_row if folded(cell) not in ALSO_IN_CELLS]
    return _filled(row) == 1 and _filled(next_row) > 1 and bool(_name_columns(sure_headings, columns))


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _columns_of(wanted: Sequence[str], headings: Row) -> list[int]:
    """Empty unless all are there."""
    plain = [folded(heading) for heading in headings]
    are_there = all(folded(heading) in plain for heading in wanted)
    return [plain.index(folded(heading)) for heading in wanted] if are_there else []


def _name_columns(headings: Row, columns: Sequence[str]) -> list[int]:
    plain = [folded(heading) for heading in headings]

    def find(choices: tuple[str, ...]) -> list[int]:
        return [plain.index(choice) for choice in choices if choice in plain][:1]

    chosen = _columns_of(columns, headings)
    if columns and not chosen:
        return []
    first_and_last = find(FIRST_NAME) + find(LAST_NAME)
    return find(FULL_NAME) or (first_and_last if len(set(first_and_last)) == 2 else find(ANY_NAME)) or chosen


def _check_headings_are_evident(table: _Table) -> None:
    """A title such as "Author;Dr Nowak" must not be taken for them."""
    for line, row in table.rows:
        for cell in (row[column] for column in table.name_columns if column < len(row)):
            if folded(cell) in (*FULL_NAME, *FIRST_NAME, *LAST_NAME):
                raise InputError(
                    f"line {line}: {cell!r} looks like a heading, and so does an earlier line; "
                    "remove what stands above the headings, or give the names' heading with --column"
                )


def _roster_of(table: _Table, public_columns: list[int], team_columns: list[int]) -> Roster:
    roster = Roster(invitees=[], left_out=[])
    earlier: dict[str, tuple[int, Invitee]] = {}  # by each thing that two rows must not share
    namesakes: dict[str, list[tuple[int, Person]]] = defaultdict(list)
    for line, row in table.rows:
        with reading(f"line {line}"):
            person = _person(row, table, team_columns)
            if reason := why_left_out(person) or _why_nameless(person, table):
                roster.left_out.append(
                    f"line {line}, {_cells(row, table.name_columns) or ' '.join(row).strip():.80} ({reason})"
                )
                continue
            invitee = Invitee(person, checked_name(_cells(row, public_columns)) if public_columns else None)
            _check_is_new(invitee, line, earlier)
            _check_told_apart(person, namesakes[folded(person.full_name)], has_public_name=bool(public_columns))
        namesakes[folded(person.full_name)].append((line, person))
        roster.invitees.append(invitee)
        if len(roster.invitees) > MAX_PEOPLE:
            raise InputError(f"it is over the limit of {MAX_PEOPLE:,} people")
    if not roster.invitees:
        raise InputError("there is no name below the headings")
    return roster


def _cells(row: Row, columns: list[int]) -> str:
    return " ".join(row[column] for column in columns if column < len(row)).strip()


def _person(row: Row, table: _Table, team_columns: list[int]) -> Person:
    if any(row[len(table.headings) :]):
        raise InputError('it has more cells than there are headings; put a name with a comma in "quotes"')
    details = {}
    for column, heading in enumerate(table.headings):
        if heading:
            is_repeated = heading in table.headings[:column]
            details[f"{heading} (column {column + 1})" if is_repeated else heading] = _cells(row, [column])
    # GitHub Classroom knows a name only once its student has joined.
    full_name = _cells(row, table.name_columns) or _cells(row, _columns_of(["identifier"], table.headings))
    return Person(full_name, details, team=_cells(row, team_columns))


def _why_nameless(person: Person, table: _Table) -> str | None:
    """A row without a name is the system's own if it lacks the numbers that people have."""
    if person.full_name.strip(string.punctuation + " "):
        return None
    has_numbers = bool(Person("", dict.fromkeys(table.headings, "any")).identifiers)
    if person.full_name or person.identifiers or not has_numbers:
        raise InputError("it has no name; fill it in, or remove the row")
    return "no person"


def _check_is_new(invitee: Invitee, line: int, earlier: dict[str, tuple[int, Invitee]]) -> None:
    person = invitee.person
    for kind in person.identifiers.keys() - MAY_BE_SHARED:
        for value in person.identifiers[kind]:
            first_line, _ = earlier.setdefault(f"{kind} {value}", (line, invitee))
            if first_line != line:
                raise InputError(f"{value!r} is also on line {first_line}; remove one of the rows, or correct it")
    if invitee.name:
        first_line, first = earlier.setdefault(f"name {invitee.name.casefold()}", (line, invitee))
        are_mates = person.team and person.team.casefold() == first.person.team.casefold()
        if first_line != line and not are_mates:
            raise InputError(
                f"{invitee.name!r} is also on line {first_line}; take the names from another --column, "
                "or make teams with --team-column"
            )


def _check_told_apart(person: Person, namesakes: list[tuple[int, Person]], *, has_public_name: bool) -> None:
    for line, namesake in namesakes:
        if not has_public_name and not person.differs_from(namesake):
            raise InputError(f"{person.full_name!r} is also on line {line}; add a column with a number or an address")
