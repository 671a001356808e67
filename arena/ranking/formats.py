"""The standings as JSON, CSV and Markdown."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from arena import text
from arena.ranking.standings import Standings
from arena.ranking.views import view_of


def as_json(standings: Standings, view: str = "ranking") -> dict[str, Any]:
    rows = zip(standings.ranking, view_of(standings, view).values, strict=True)
    ranking = [{"rank": row.rank, "name": row.name, **values} for row, values in rows]
    return {"matches": standings.matches, "ranking": ranking} | ({"notes": standings.notes} if standings.notes else {})


def _flat(row: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, text.spreadsheet(value) if isinstance(value, str) else value


def as_csv(standings: Standings, view: str = "ranking") -> str:
    rows, output = [dict(_flat(row)) for row in as_json(standings, view)["ranking"]], io.StringIO()
    # All text is quoted: where the separator is a semicolon, an unquoted one would start a new cell.
    writer = csv.DictWriter(output, list(rows[0]), lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    output.write(",".join(f'"{key.replace(chr(34), chr(34) * 2)}"' if "." in key else key for key in rows[0]) + "\n")
    writer.writerows(rows)
    return output.getvalue()


def as_markdown(standings: Standings, title: str, subtitle: str, view: str = "ranking") -> str:
    table = view_of(standings, view)
    rows = [["#", "Bot", *table.headings], ["--:", ":--", *["--:"] * len(table.headings)]]
    rows += [
        [str(row.rank), text.markdown(row.name), *cells]
        for row, cells in zip(standings.ranking, table.cells, strict=True)
    ]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    notes = [f"- Note: {text.markdown(note)}" for note in standings.notes]
    blocks = [f"# {text.markdown(title)}", subtitle, lines, "\n".join(table.legend), "\n".join(notes)]
    return "\n\n".join(filter(None, blocks)) + "\n"
