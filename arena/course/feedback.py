"""The end of a course or contest: a folder for each entry, and a sheet with a row for each person."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.audit.authors_export import make_private_folder, write_authors_export
from arena.competition.everybody import Status
from arena.competition.stored import Stored
from arena.course.credit import Credit, Credits
from arena.course.results import Result, results_of
from arena.course.roster import Invitee, roster_columns
from arena.progress import Report, WritingFeedback, ignore
from arena.ranking.gaps import Gaps
from arena.ranking.standings import Standing
from arena.text import file_name, spreadsheet

GRADES = "grades.csv"
_FIGURES = ("rating", "mu", "mu_low", "mu_high", "matches", "wins", "mean_place", "forfeits")

Row = dict[str, object]


class Feedback(NamedTuple):
    rows: int
    problems: list[str]  # why the sheet is not complete


def write_feedback(
    members: Sequence[Stored],
    out: Path,
    roster: Sequence[Invitee] = (),
    exclude: Sequence[str] = (),
    *,
    all_versions: bool = False,
    report: Report = ignore,
) -> Feedback:
    """Several `members` are pooled. A `roster` adds those whom they do not know. The sheet is written first."""
    sheet = _Sheet(members, roster, exclude)
    make_private_folder(out)
    (out / GRADES).touch(mode=0o600)  # it stays private when it is moved
    (out / GRADES).write_bytes(sheet.as_csv())
    with_folders = [result for result in sheet.entries if _folder_of(result)]
    for number, result in enumerate(with_folders):
        report(WritingFeedback(sheet=out / GRADES, done=number, total=len(with_folders)))
        held = result.competition.entries_named(result.name)
        only = held[-1].source.name if held and not all_versions else None
        write_authors_export(result.competition, result.name, out / _folder_of(result), only=only)
    return Feedback(len(sheet.rows), sheet.problems)


def grades_of(competition: Stored) -> bytes:
    """The sheet alone."""
    return _Sheet([competition], roster=(), exclude=()).as_csv()


class _Sheet:
    def __init__(self, members: Sequence[Stored], roster: Sequence[Invitee], exclude: Sequence[str]) -> None:
        results, gaps = results_of(members, exclude)
        credits = Credits(results, roster)
        self.problems = credits.problems
        self.entries = [
            each for each in results if each not in credits.house_bots and not each.participant.is_abandoned
        ]
        marks = _Marks(self.entries, credits.house_bots, gaps)
        self.rows = [marks.row(credit) for credit in credits.rows]
        details = [credit.person.details if credit.person else {} for credit in credits.rows]
        columns = roster_columns(details, own=self.rows[0] if self.rows else ())
        for row, cells in zip(self.rows, details, strict=True):
            row |= {column: cells.get(heading, "") for heading, column in columns.items()}

    def as_csv(self) -> bytes:
        def as_cell(value: object) -> object:
            return spreadsheet(value) if isinstance(value, str) else value

        text = io.StringIO()
        # Without quotes, a semicolon in a name would start a new cell. Without the byte-order mark, Excel garbles it.
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerow(map(as_cell, self.rows[0] if self.rows else ["name", "status"]))
        writer.writerows(map(as_cell, row.values()) for row in self.rows)
        return text.getvalue().encode("utf-8-sig")


def _folder_of(result: Result) -> str:
    return file_name(result.label) if result.has_played_here and result.participant.has_entered else ""


class _Marks:
    def __init__(self, entries: Sequence[Result], house_bots: Sequence[Result], gaps: Gaps) -> None:
        """`entries` are best first."""
        self._entries = entries
        self._gaps = gaps
        self._ranked = _standings_of(entries)
        self._ranks = {label: rank for rank, label in enumerate(self._ranked, 1)}
        self._yardsticks = _standings_of(house_bots)
        self._is_final = any(result.qualifier for result in entries)
        self._qualifying_ranks = _qualifying_ranks_of(entries)

    def row(self, credit: Credit) -> Row:
        result = credit.result
        standing = result.participant.standing if result else None
        qualifier = result.qualifier if result else None
        without_a_result = Status.UNCLEAR if credit.doubt else Status.NOTHING_SENT
        row: Row = {
            "name": result.label if result else credit.chosen_name,
            "status": str(result.participant.status if result else without_a_result),
            "rank": self._ranks.get(result.label) if result else None,
            **{key: getattr(standing, key, None) for key in _FIGURES},
            "version": getattr(qualifier or standing, "version", None),
        }
        if self._is_final:
            row["qualifying_rank"] = self._qualifying_ranks.get(result.label) if result else None
            row["qualifying_rating"] = qualifier.rating if qualifier else None
        row["remark"] = result.participant.remark if result else credit.doubt
        row["folder"] = _folder_of(result) if result else ""
        row["too close to"] = self._too_close_to(standing) if standing else ""
        earlier_verdicts = qualifier.beats if qualifier and result and not result.has_played_here else {}
        for name, yardstick in self._yardsticks.items():
            row[f"beats {name}"] = self._gaps.beats(standing, yardstick) if standing else earlier_verdicts.get(name, "")
        row["last upload"] = result.participant.last_upload if result else ""
        row["same files as"] = self._twins_of(result) if result else ""
        return row

    def _too_close_to(self, standing: Standing) -> str:
        """The ranks that the results cannot tell from this one."""
        close = [
            self._ranks[label]
            for label, other in self._ranked.items()
            if other is not standing and self._gaps.beats(standing, other) == "unclear"
        ]
        return ", ".join(f"#{rank}" for rank in close)

    def _twins_of(self, result: Result) -> str:
        twins = [other for other in self._entries if other is not result and other.files == result.files]
        return ", ".join(other.label for other in twins) if result.files else ""


def _qualifying_ranks_of(entries: Sequence[Result]) -> dict[str, int]:
    """Among these alone, since a house bot takes nobody's rank."""
    among_all = {each.label: each.qualifier.rank for each in entries if each.qualifier and each.qualifier.rank}
    return {label: rank for rank, label in enumerate(sorted(among_all, key=among_all.__getitem__), 1)}


def _standings_of(results: Sequence[Result]) -> dict[str, Standing]:
    return {result.label: result.participant.standing for result in results if result.participant.standing}
