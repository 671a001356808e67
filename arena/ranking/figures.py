"""The standings that a run keeps on disk for readers."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from arena.ranking.bookmark import Bookmark
from arena.ranking.standings import Standing
from arena.store.store import Store
from arena.system.files import write_whole


@dataclass(frozen=True)
class Figures:
    bookmark: Bookmark
    damaged: list[str]  # the ids of the matches that could not be read
    ranking: list[Standing]
    rivals: list[str]  # the bots among which meetings were counted

    @property
    def matches(self) -> int:
        return self.bookmark.matches - len(self.damaged)

    def cover_all_of(self, store: Store) -> bool:
        store.meet_new_entrants()
        has_todays_names = {row.name for row in self.ranking} <= set(store.names)
        return has_todays_names and self.bookmark == Bookmark.at_the_end(store)

    def renamed(self, new_names: Mapping[str, str]) -> "Figures":
        """`new_names` is by the old ones."""

        def now(name: str) -> str:
            return new_names.get(name, name)

        def row_now(row: Standing) -> Standing:
            return replace(row, name=now(row.name), against={now(rival): met for rival, met in row.against.items()})

        return replace(self, ranking=list(map(row_now, self.ranking)), rivals=sorted(map(now, self.rivals)))


@cache
def _in_json() -> TypeAdapter[Figures]:
    return TypeAdapter(Figures)


def keep_figures(store: Store, figures: Figures) -> None:
    with suppress(OSError):  # on a read-only or full disk, readers work them out for themselves
        write_whole(_path(store), _in_json().dump_json(figures))


def drop_figures(store: Store) -> None:
    for path in (_path(store), *store.folder.figures.glob(".*.draft")):
        path.unlink(missing_ok=True)


def kept_figures(store: Store) -> Figures | None:
    """They may be behind, or made by another version of Arena, but they are of this competition's matches."""
    with suppress(OSError, ValueError):
        figures = _in_json().validate_json(_path(store).read_bytes())
        if figures.bookmark.is_in(store):
            return figures
    return None


def _path(store: Store) -> Path:
    return store.folder.figures / "standings.json"
