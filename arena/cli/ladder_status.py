"""`arena ladder status`."""

import json
from pathlib import Path

from arena.competition.kinds import read_ladder
from arena.dates import moment
from arena.ladder.status import Provisional, Status, status_of
from arena.store.folder import find_folder
from arena.text import count, duration, printable, roughly

_LABEL_WIDTH = 15


def show_status(path: Path, form: str) -> bool:
    """Returns whether all is well."""
    with read_ladder(find_folder(path)) as ladder:
        status = status_of(ladder)
    if form == "json":
        print(json.dumps(status.to_json(), indent=2, ensure_ascii=False))
        return not status.problems
    for label, lines in _lines_of(status).items():
        for number, line in enumerate(lines or ["none"]):
            print(printable(f"{'' if number else label:{_LABEL_WIDTH}}{line}"))
    return not status.problems


def _lines_of(status: Status) -> dict[str, list[str]]:
    return {
        "Run": ["alive" if status.is_alive else "down"],
        "Waiting": [f"{each.name}: {each.state}, sent {duration(each.seconds)} ago" for each in status.waiting],
        "Provisional": list(map(_in_words, status.provisional)),
        "Nothing works": status.nothing_works,
        "Sent nothing": status.nothing_sent,
        "Disk free": [f"{status.disk_free_mb:,} MB"],
        "Last backup": [moment(status.last_backup)] if status.last_backup else [],
        "Needs you": status.problems,
    }


def _in_words(version: Provisional) -> str:
    outlook = "" if version.settles_in_s is None else f", {roughly(version.settles_in_s)} to go"
    return f"{version.name}: {count(version.matches, 'match')}{outlook}"
