"""Columns and paragraphs for the terminal. Every cell is plain text, never markup."""

import sys
from collections.abc import Collection, Iterable, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.ranking.standings import Standings
from arena.ranking.views import think_time, view_of
from arena.text import printable

_FILE_WIDTH = 80  # characters, where the output is no terminal
_NARROWEST_FOLD = 12


def _screen_width() -> int:
    return Console().width if sys.stdout.isatty() else _FILE_WIDTH


def print_columns(
    headings: Sequence[str], rows: Iterable[Sequence[str]], *, left: Collection[int], fold: int | None = None
) -> None:
    """`left` are the columns to align left. Column `fold` wraps to fit the screen; nothing is ever cut."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(headings, *cells, strict=True)]
    gaps = len(widths) - 1
    gap = 2
    if fold is not None and sum(widths) + gap * gaps > _screen_width():
        gap = 1
        other_columns = sum(widths) - widths[fold]
        room = _screen_width() - other_columns - gap * gaps
        widths[fold] = min(widths[fold], max(room, _NARROWEST_FOLD))
    table = Table(box=None, padding=(0, gap, 0, 0), pad_edge=False, header_style="bold")
    for index, (heading, width) in enumerate(zip(headings, widths, strict=True)):
        table.add_column(Text(heading), justify="left" if index in left else "right", max_width=width, overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console(width=sum(widths) + gap * len(widths)).print(table)


def print_standings(standings: Standings, title: str, view: str = "ranking") -> None:
    shown = view_of(standings, view)
    headings = ["#", "Bot", *shown.headings]
    rows = [[str(bot.rank), bot.name, *cells] for bot, cells in zip(shown.rows, shown.cells, strict=True)]
    if view == "ranking" and any(bot.decisions for bot in shown.rows):
        headings.append("Think")
        for row, bot in zip(rows, shown.rows, strict=True):
            row.append(think_time(bot.think_ms))
    name_column = headings.index("Bot")
    print_wrapped(title)
    print()
    print_columns(headings, rows, left=[name_column], fold=name_column)
    print()
    for paragraph in (*shown.legend, *standings.notes):
        print_wrapped(paragraph)


def print_wrapped(text: str) -> None:
    Console(width=_screen_width()).print(Text(printable(text)))
