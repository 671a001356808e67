"""Reads a class roster, as spreadsheets and course systems save it."""

import csv
import io
import re
import string
from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError
from arena.intake.source import checked_name
from arena.settings.values import reading

MAX_ROSTER_BYTES = 2**20
_SEPARATORS = ("\t", ",", ";", "|")  # of those that fit equally the first is taken, so a lone column keeps its commas
_HEADINGS_SHOWN = 200  # characters
# Headings, in lower case and without spaces or signs. An earlier one is preferred.
_FULL_NAME = ("fullname", "imięinazwisko", "nazwiskoiimię", "фио")
_FIRST_NAME = ("firstname", "givenname", "forename", "imię", "imie", "имя", "name")
_LAST_NAME = ("lastname", "surname", "familyname", "nazwisko", "фамилия")
_ANY_NAME = ("name", "names", "student", "studentname", "team", "teamname", "author", "nickname", "username", "login")
_ALSO_IN_CELLS = ("student", "team", "author")  # as a role, or as part of a name

Row = list[str]


@dataclass(frozen=True)
class Invitee:
    name: str
    details: dict[str, str]  # the other columns of its row, by heading


@dataclass(frozen=True)
class _Table:
    headings: Row
    name_columns: list[int]
    rows: list[tuple[int, Row]]  # each with its line's number


def read_roster(path: Path, column: str | None = None) -> list[Invitee]:
    """`column` is the heading of the names, where that is not evident."""
    text = _read_text(path)
    with reading(str(path)):
        tables = [table for separator in _SEPARATORS if (table := _table_in(text, separator, column))]
        if not tables:
            wanted = f"the heading {column!r}" if column else 'a heading such as "name", or "first name" and "surname"'
            beginning = text.strip().partition("\n")[0].strip()[:_HEADINGS_SHOWN]
            raise InputError(
                f"no line has {wanted}; add one above the names, or say which with --column. It begins: {beginning!r}"
            )
        table = max(tables, key=lambda table: len(table.headings))
        if not column:
            _check_headings_are_evident(table)
        return _invitees(table)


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


def _table_in(text: str, separator: str, column: str | None) -> _Table | None:
    """Whatever stands above the headings is a title."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    rows = [(line, row) for line, row in rows if any(row)]
    for place, (_, headings) in enumerate(rows):
        name_columns = _name_columns(headings, column)
        below = [(line, row) for line, row in rows[place + 1 :] if row != headings]  # pages may repeat them
        if name_columns and not _is_title(headings, below, column):
            return _Table(headings, name_columns, below)
    return None


def _is_title(row: Row, below: list[tuple[int, Row]], column: str | None) -> bool:
    """A title such as "Team" looks like a heading, but it stands alone, above a row of several headings."""
    next_row = below[0][1] if below else []
    sure_headings = [cell for cell in next_row if _plain(cell) not in _ALSO_IN_CELLS]
    return _filled(row) == 1 and _filled(next_row) > 1 and bool(_name_columns(sure_headings, column))


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _name_columns(headings: Row, column: str | None) -> list[int]:
    plain = [_plain(heading) for heading in headings]

    def find(choices: tuple[str, ...]) -> list[int]:
        return [plain.index(choice) for choice in choices if choice in plain][:1]

    if column:
        return find((_plain(column),))
    first_and_last = find(_FIRST_NAME) + find(_LAST_NAME)
    return find(_FULL_NAME) or (first_and_last if len(first_and_last) == 2 else find(_ANY_NAME))


def _check_headings_are_evident(table: _Table) -> None:
    """A title such as "Author;Dr Nowak" must not be taken for them."""
    for line, row in table.rows:
        for cell in (row[column] for column in table.name_columns if column < len(row)):
            if _plain(cell) in (*_FULL_NAME, *_FIRST_NAME, *_LAST_NAME):
                raise InputError(
                    f"line {line}: {cell!r} looks like a heading, and so does an earlier line; "
                    "remove what stands above the headings, or give the names' heading with --column"
                )


def _invitees(table: _Table) -> list[Invitee]:
    invitees = []
    lines_by_name: dict[str, int] = {}
    for line, row in table.rows:
        with reading(f"line {line}"):
            invitee = _invitee(row, table)
            earlier_line = lines_by_name.setdefault(invitee.name.casefold(), line)
            if earlier_line != line:
                raise InputError(
                    f"{invitee.name!r} is also on line {earlier_line}; "
                    "tell them apart, or take the names from another column with --column"
                )
        invitees.append(invitee)
    if not invitees:
        raise InputError("there is no name below the headings")
    return invitees


def _invitee(row: Row, table: _Table) -> Invitee:
    if any(row[len(table.headings) :]):
        raise InputError('it has more cells than there are headings; put a name with a comma in "quotes"')
    cells = dict(enumerate(row))
    name = " ".join(cells.get(column, "") for column in table.name_columns)
    if not name.strip(string.punctuation + " "):
        raise InputError("it has no name; fill it in, or remove the row")
    details = {}
    for column, heading in enumerate(table.headings):
        if heading and column not in table.name_columns:
            is_repeated = heading in table.headings[:column]
            details[f"{heading} (column {column + 1})" if is_repeated else heading] = cells.get(column, "")
    return Invitee(checked_name(name), details)
