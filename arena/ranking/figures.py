"""The standings that a run keeps on disk for readers."""

import contextlib
import json
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path
from typing import Any

from arena.ranking.standings import LateMeetings, Meeting, Record, Standing, Style
from arena.store.folder import write_whole
from arena.store.store import Store


@dataclass(frozen=True)
class Figures:
    stamp: str
    matches: int
    damaged: list[str]  # the ids of further matches, which could not be read
    ranking: list[Standing]
    rivals: list[str]  # the bots among which meetings were counted

    @property
    def covered(self) -> int:
        return self.matches + len(self.damaged)

    def cover_all_of(self, store: Store) -> bool:
        return self.stamp == store.stamp() and self.covered == store.count()


def keep_figures(store: Store, figures: Figures) -> None:
    document = vars(figures) | {"ranking": [_row_to_json(row) for row in figures.ranking]}
    write_whole(_path(store), json.dumps(document).encode())


def kept_figures(store: Store) -> Figures | None:
    """They may be behind, or made by another version of Arena, but they are of this tournament's matches."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        kept = json.loads(_path(store).read_bytes())
        figures = Figures(**(kept | {"ranking": [_row_from_json(row) for row in kept["ranking"]]}))
        is_of_this_one = _without_version(figures.stamp) == _without_version(store.stamp())
        if is_of_this_one and figures.covered <= store.count():  # more, if a backup was put back
            return figures
    return None


def _path(store: Store) -> Path:
    return store.folder.figures / "standings.json"


def _without_version(stamp: str) -> str:
    return stamp.partition(" ")[2]


def _row_to_json(row: Standing) -> dict[str, Any]:
    """Its meetings are JSON within a string, which costs a reader next to nothing until it wants them."""
    meetings = {name: astuple(meeting) for name, meeting in row.against.items()}
    return asdict(replace(row, against={})) | {"against": json.dumps(meetings, separators=(",", ":"))}


def _row_from_json(data: dict[str, Any]) -> Standing:
    packed = data["against"]
    nested: dict[str, Any] = {
        "style": Style(**data["style"]),
        "by_seat": [Record(**record) for record in data["by_seat"]],
        "against": LateMeetings(lambda: {name: Meeting(*counts) for name, counts in json.loads(packed).items()}),
    }
    return Standing(**(data | nested))
