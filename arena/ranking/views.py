"""The standings as tables of text, which the terminal, Markdown, CSV and JSON all start from."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from arena.ranking.standings import Standing, Standings
from arena.text import duration

NOT_SEPARATED = "≈"
LEGEND = [
    "Rating: TrueSkill's mu - 3 sigma. Skill: mu, with a 95% interval by series.",
    f"Next: the chance of being better than the next bot; {NOT_SEPARATED} marks too close to call.",
    "Won and Place leave out the matches that another bot forfeited.",
]
# Think times differ from run to run, so they have their own view: the others follow from the records alone.
_RANKING_KEYS = "mu sigma rating matches wins mean_place forfeits win_share mu_low mu_high better_than_next separated"


@dataclass(frozen=True)
class View:
    """Rows follow the ranking; each starts with the bot's rank and name, which these leave out."""

    headings: list[str]
    cells: list[list[str]]  # for people
    values: list[dict[str, Any]]  # for programs
    legend: list[str]


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def number(value: float | None, digits: int) -> str:
    return "-" if value is None else f"{value:z.{digits}f}"


def think_time(milliseconds: float | None) -> str:
    return "-" if milliseconds is None else duration(float(f"{milliseconds:.2g}") / 1000)


def chance(row: Standing) -> str:
    if row.better_than_next is None:
        return ""
    text = (
        ">99%"
        if row.better_than_next > 0.99
        else "<1%"
        if row.better_than_next < 0.01
        else percent(row.better_than_next)
    )
    return text if row.separated else f"{NOT_SEPARATED}{text}"


def _ranking(rows: list[Standing]) -> View:
    cells = [
        [
            *(number(row.rating, 1), f"{row.mu:z.1f}±{row.mu_high - row.mu:.1f}", chance(row), str(row.matches)),
            *(percent(row.win_share), number(row.mean_place, 2), str(row.forfeits)),
        ]
        for row in rows
    ]
    values = [{key: getattr(row, key) for key in _RANKING_KEYS.split()} for row in rows]
    return View(["Rating", "Skill", "Next", "Played", "Won", "Place", "Forfeits"], cells, values, LEGEND)


def _head_to_head(rows: list[Standing]) -> View:
    shares = [{other.name: row.ahead_of(other.name) for other in rows} for row in rows]
    cells = [list(map(percent, line.values())) for line in shares]
    legend = ["How often the row's bot finished ahead of the column's; a shared place counts half."]
    return View([f"#{row.rank}" for row in rows], cells, [{"ahead_of": line} for line in shares], legend)


def _seats(rows: list[Standing]) -> View:
    cells = [
        [
            f"{number(seat.mean_place, 2)} {percent(seat.wins / seat.matches if seat.matches else None):>4}"
            for seat in row.by_seat
        ]
        for row in rows
    ]
    values = [{"seats": {str(seat): asdict(record) for seat, record in enumerate(row.by_seat)}} for row in rows]
    headings = [f"Seat {seat}" for seat in range(len(rows[0].by_seat))]
    return View(headings, cells, values, ["Mean place and share of wins from each seat. Seat 0 deals first."])


def _style(rows: list[Standing]) -> View:
    cells = [
        [
            *(percent(style.auctions_won), percent(style.contracts_made), number(style.mean_contract, 0)),
            *(number(style.marriages, 2), percent(style.bombs), number(style.defender_points, 1)),
        ]
        for style in (row.style for row in rows)
    ]
    legend = [
        "Auctions won, contracts made, the mean contract, marriages a deal, the share of",
        "won auctions given up with a bomb, and points a deal as a defender.",
    ]
    headings = ["Auctions", "Made", "Contract", "Marriages", "Bombs", "Defence"]
    return View(headings, cells, [asdict(row.style) for row in rows], legend)


def _clock(rows: list[Standing]) -> View:
    cells = [[f"{row.decisions:,}", think_time(row.think_ms), think_time(row.longest_ms)] for row in rows]
    values = [{"decisions": row.decisions, "think_ms": row.think_ms, "longest_ms": row.longest_ms} for row in rows]
    return View(["Decisions", "Mean", "Longest"], cells, values, ["A frame's time is shared among its answers."])


VIEWS: dict[str, Callable[[list[Standing]], View]] = {
    "ranking": _ranking,
    "head-to-head": _head_to_head,
    "seats": _seats,
    "style": _style,
    "clock": _clock,
}


def view_of(standings: Standings, name: str = "ranking") -> View:
    return VIEWS[name](standings.ranking)
