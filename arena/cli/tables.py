"""Tables for the terminal. Every cell is plain text, never markup."""

import sys
from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.ranking.standings import Standings
from arena.ranking.views import think_time, view_of
from arena.text import printable


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int], fold: int | None = None
) -> None:
    """`left` are the columns to align left. Column `fold` wraps to fit the screen; nothing is ever cut."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(headings, *cells, strict=True)]
    screen, gap = Console().width if sys.stdout.isatty() else 80, 2
    if sum(widths) + gap * (len(widths) - 1) > screen and fold is not None:
        gap = 1
        widths[fold] = max(
            min(12, widths[fold]), min(widths[fold], screen - sum(widths) + widths[fold] - len(widths) + 1)
        )
    table = Table(box=None, padding=(0, gap, 0, 0), pad_edge=False, header_style="bold")
    for index, (heading, width) in enumerate(zip(headings, widths, strict=True)):
        table.add_column(Text(heading), justify="left" if index in left else "right", max_width=width, overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console(width=sum(widths) + gap * len(widths)).print(table)


def print_standings(standings: Standings, title: str, view: str = "ranking") -> None:
    table = view_of(standings, view)
    headings = ["#", "Bot", *table.headings]
    rows = [[str(row.rank), row.name, *cells] for row, cells in zip(standings.ranking, table.cells, strict=True)]
    if view == "ranking" and any(row.decisions for row in standings.ranking):
        headings.append("Think")
        for line, row in zip(rows, standings.ranking, strict=True):
            line.append(think_time(row.think_ms))
    print_wrapped(title)
    print()
    print_table(headings, rows, left=[1], fold=1)
    print()
    for paragraph in (*table.legend, *standings.notes):
        print_wrapped(paragraph)


def print_wrapped(text: str) -> None:
    Console(width=None if sys.stdout.isatty() else 80).print(Text(printable(text)))
