"""The standings as JSON, CSV and Markdown."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from arena import text
from arena.ranking.standings import Standings
from arena.ranking.views import view_of


def as_json(standings: Standings, view: str = "ranking") -> dict[str, Any]:
    table = view_of(standings, view)
    rows = zip(table.rows, table.values, strict=True)
    ranking = [{"rank": row.rank, "name": row.name, **values} for row, values in rows]
    document: dict[str, Any] = {"matches": standings.matches, "ranking": ranking}
    if standings.notes:
        document["notes"] = standings.notes
    return document


def as_csv(standings: Standings, view: str = "ranking") -> str:
    rows = [dict(_csv_cells(row)) for row in as_json(standings, view)["ranking"]]
    columns = list(rows[0]) if rows else ["rank", "name"]
    output = io.StringIO()
    output.write(",".join(_csv_heading(column) for column in columns) + "\n")
    # All text is quoted: where the separator is a semicolon, an unquoted one would start a new cell.
    writer = csv.DictWriter(output, columns, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(rows)
    return output.getvalue()


def as_csv_file(standings: Standings) -> str:
    """Without the byte-order mark, Excel reads a file in the system's old code page, and garbles names."""
    return "\N{BYTE ORDER MARK}" + as_csv(standings)


def _csv_cells(row: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each column and its value. Nested keys are joined with dots."""
    for key, value in row.items():
        column = prefix + key
        if isinstance(value, dict):
            yield from _csv_cells(value, prefix=f"{column}.")
        elif isinstance(value, str):
            yield column, text.spreadsheet(value)
        else:
            yield column, value


def _csv_heading(column: str) -> str:
    """A nested column may hold a bot's name, so it is quoted."""
    if "." not in column:
        return column
    escaped = text.spreadsheet(column).replace('"', '""')
    return f'"{escaped}"'


def as_markdown(standings: Standings, title: str, subtitle: str, view: str = "ranking") -> str:
    table = view_of(standings, view)
    headings = ["#", "Bot", *table.headings]
    alignments = ["--:", ":--"] + ["--:"] * len(table.headings)
    rows = [headings, alignments]
    for row, cells in zip(table.rows, table.cells, strict=True):
        rows.append([str(row.rank), text.markdown(row.name), *cells])
    blocks = [
        f"# {text.markdown(title)}",
        subtitle,
        "\n".join(f"| {' | '.join(cells)} |" for cells in rows),
        "\n".join(table.legend),
        "\n".join(f"- Note: {text.markdown(note)}" for note in standings.notes),
    ]
    return "\n\n".join(block for block in blocks if block) + "\n"
