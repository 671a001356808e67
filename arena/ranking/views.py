"""The standings as tables of text, which the terminal, Markdown, CSV and JSON all start from."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from itertools import zip_longest
from typing import Any

from arena.errors import InputError
from arena.ranking.standings import Record, Standing, Standings
from arena.text import duration

Columns = dict[str, Callable[[Standing], str]]  # by heading: how to write a cell

NOT_SEPARATED = "≈"
PROVISIONAL = "?"
_OTHER_COLUMNS = [
    f"Next: the chance of being better than the next bot; {NOT_SEPARATED} marks too close to call.",
    "Won and Place leave out the matches that another bot forfeited.",
]
LEGEND = ["Rating: TrueSkill's mu - 3 sigma. Skill: mu, with a 95% interval by series.", *_OTHER_COLUMNS]
LADDER_LEGEND = [
    f"Version: {PROVISIONAL} marks one that is provisional, since it has yet to play enough.",
    "Rating: a settled version's mu. A provisional one starts where its name stood.",
    "Skill: TrueSkill's mu, with a 95% interval by series.",
    *_OTHER_COLUMNS,
]
# Think times differ from run to run, so they have their own view: the others follow from the records alone.
_RANKING_KEYS = (
    "mu",
    "sigma",
    "rating",
    "matches",
    "wins",
    "mean_place",
    "forfeits",
    "win_share",
    "mu_low",
    "mu_high",
    "better_than_next",
    "separated",
)


@dataclass(frozen=True)
class View:
    """Each line starts with its row's rank and name, which `cells` and `values` leave out."""

    headings: list[str]
    cells: list[list[str]]  # for people
    values: list[dict[str, Any]]  # for programs
    legend: list[str]
    rows: list[Standing]


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def number(value: float | None, digits: int) -> str:
    return "-" if value is None else f"{value:z.{digits}f}"


def think_time(milliseconds: float | None) -> str:
    if milliseconds is None:
        return "-"
    to_two_figures = float(f"{milliseconds:.2g}")
    return duration(to_two_figures / 1000)


def chance(row: Standing) -> str:
    if row.better_than_next is None:
        return ""
    if row.better_than_next > 0.99:
        text = ">99%"
    elif row.better_than_next < 0.01:
        text = "<1%"
    else:
        text = percent(row.better_than_next)
    return text if row.separated else f"{NOT_SEPARATED}{text}"


def as_told(rows: list[Standing]) -> list[Standing]:
    """For people. The wide interval of a bot that only forfeited is no doubt about its place, so no chance is given."""
    return [
        replace(row, better_than_next=None) if row.only_forfeited or (below and below.only_forfeited) else row
        for row, below in zip_longest(rows, rows[1:])
    ]


def _view(rows: list[Standing], columns: Columns, values: list[dict[str, Any]], legend: list[str]) -> View:
    cells = [[cell(row) for cell in columns.values()] for row in rows]
    return View(headings=list(columns), cells=cells, values=values, legend=legend, rows=rows)


def _ranking(rows: list[Standing]) -> View:
    columns: Columns = {
        "Rating": lambda row: number(row.rating, digits=1),
        "Skill": lambda row: "-" if row.only_forfeited else f"{row.mu:z.1f}±{row.mu_high - row.mu:.1f}",
        "Next": chance,
        "Played": lambda row: str(row.matches),
        "Won": lambda row: percent(row.win_share),
        "Place": lambda row: number(row.mean_place, digits=2),
        "Forfeits": lambda row: str(row.forfeits),
    }
    values = [{key: getattr(row, key) for key in _RANKING_KEYS} for row in rows]
    if not any(row.version for row in rows):
        return _view(as_told(rows), columns, values, LEGEND)
    for row, row_values in zip(rows, values, strict=True):
        row_values |= {"version": row.version, "provisional": row.provisional}
    return _view(as_told(rows), {"Version": version_cell} | columns, values, LADDER_LEGEND)


def version_cell(row: Standing) -> str:
    return f"{row.version}{PROVISIONAL if row.provisional else ''}"


def _versions(rows: list[Standing]) -> View:
    ranking = _ranking(rows)
    return View(
        headings=[*ranking.headings, "Plays"],
        cells=[[*cells, "now" if row.current else ""] for row, cells in zip(rows, ranking.cells, strict=True)],
        values=[values | {"current": row.current} for row, values in zip(rows, ranking.values, strict=True)],
        legend=ranking.legend,
        rows=rows,
    )


def _head_to_head(rows: list[Standing]) -> View:
    cells = []
    values = []
    for row in rows:
        shares = {other.name: row.ahead_of(other.name) for other in rows}
        cells.append([percent(share) for share in shares.values()])
        values.append({"ahead_of": shares})
    return View(
        headings=[f"#{row.rank}" for row in rows],
        cells=cells,
        values=values,
        legend=["How often the row's bot finished ahead of the column's; a shared place counts half."],
        rows=rows,
    )


def _seat_cell(record: Record) -> str:
    win_share = record.wins / record.matches if record.matches else None
    return f"{number(record.mean_place, digits=2)} {percent(win_share):>4}"


def _seats(rows: list[Standing]) -> View:
    cells = []
    values = []
    for row in rows:
        records = {str(seat): asdict(record) for seat, record in enumerate(row.by_seat)}
        cells.append([_seat_cell(record) for record in row.by_seat])
        values.append({"seats": records})
    return View(
        headings=[f"Seat {seat}" for seat in range(len(rows[0].by_seat) if rows else 0)],
        cells=cells,
        values=values,
        legend=["Mean place and share of wins from each seat. Seat 0 deals first."],
        rows=rows,
    )


def _style(rows: list[Standing]) -> View:
    columns: Columns = {
        "Auctions": lambda row: percent(row.style.auctions_won),
        "Made": lambda row: percent(row.style.contracts_made),
        "Contract": lambda row: number(row.style.mean_contract, digits=0),
        "Marriages": lambda row: number(row.style.marriages, digits=2),
        "Bombs": lambda row: percent(row.style.bombs),
        "Defence": lambda row: number(row.style.defender_points, digits=1),
    }
    values = [asdict(row.style) for row in rows]
    legend = [
        "Auctions won, contracts made, the mean contract, marriages a deal, the share of",
        "won auctions given up with a bomb, and points a deal as a defender.",
    ]
    return _view(rows, columns, values, legend)


def _clock(rows: list[Standing]) -> View:
    columns: Columns = {
        "Decisions": lambda row: f"{row.decisions:,}",
        "Mean": lambda row: think_time(row.think_ms),
        "Longest": lambda row: think_time(row.longest_ms),
        "Processor": lambda row: _total_time(row.processor_s),
        "Grace": lambda row: _total_time(row.grace_s),
    }
    keys = ("decisions", "think_ms", "longest_ms", "processor_s", "grace_s")
    values = [{key: getattr(row, key) for key in keys} for row in rows]
    legend = [
        "Mean and Longest are for one decision; a frame's time is shared among its answers.",
        "Processor: all that a launched bot's processes computed during its matches.",
        "Grace: all its time away, and its overruns that were excused.",
    ]
    return _view(rows, columns, values, legend=legend)


def _total_time(seconds: float) -> str:
    return duration(seconds) if seconds else "-"


VIEWS: dict[str, Callable[[list[Standing]], View]] = {
    "ranking": _ranking,
    "head-to-head": _head_to_head,
    "seats": _seats,
    "style": _style,
    "clock": _clock,
    "versions": _versions,
}


def view_of(standings: Standings, name: str = "ranking") -> View:
    if name != "versions":
        return VIEWS[name](standings.ranking)
    if standings.versions is None:
        raise InputError("--view versions is for one ladder; a tournament has no versions")
    return _versions(standings.versions)
