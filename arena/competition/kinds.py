"""Opens what a folder holds. This is the one place that asks whether it is a tournament or a ladder."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from arena.competition.competition import Competition
from arena.competition.excerpt import Excerpt
from arena.competition.ladder import Ladder
from arena.competition.stored import Stored
from arena.competition.tournament import Tournament
from arena.errors import InputError
from arena.store.folder import Folder
from arena.store.store import Store


def _is_ladder(store: Store) -> bool:
    return bool(store.row.settings.get("ladder"))


def read_competition(folder: Folder, *, frozen: bool = False) -> Stored:
    """Nothing that is done with it writes to the folder. If `frozen`, it does not follow a run either."""
    return _of_its_kind(Store(folder, frozen=frozen))


def open_competition(folder: Folder) -> Stored:
    """One that can be changed, by whoever holds its lock."""
    return _of_its_kind(Store(folder, writable=True))


def _of_its_kind(store: Store) -> Stored:
    if not _is_ladder(store):
        return Tournament(store)
    return Excerpt(store) if store.row.settings["ladder"].get("is_excerpt") else Ladder(store)


@contextmanager
def read_together(
    folders: Sequence[Folder], exclude: Sequence[str], *, rebuild: bool = False, frozen: bool = False
) -> Iterator[Competition]:
    """A pool, unless it is one folder with all its bots. With `rebuild`, no kept figure is trusted."""
    with ExitStack() as stack:
        first, *others = [stack.enter_context(read_competition(folder, frozen=frozen)) for folder in folders]
        if others or exclude:
            from arena.competition.pooled import Pooled  # it imports numpy, which kept figures do not need

            yield Pooled([first, *others], exclude, rebuild=rebuild)
            return
        if rebuild:
            first.refresh_standings(rebuild=True)
        yield first


def open_tournament(folder: Folder, *, if_a_ladder: str, writable: bool = False) -> Tournament:
    """`if_a_ladder` ends the sentence that refuses one."""
    store = Store(folder, writable=writable)
    if _is_ladder(store):
        store.close()
        raise InputError(f"{folder} is a ladder{if_a_ladder}")
    return Tournament(store)


def read_ladder(folder: Folder) -> Ladder:
    store = Store(folder)
    if not _is_ladder(store):
        raise InputError(f"{folder} holds a tournament, not a ladder; `arena ladder create` makes one")
    return Ladder(store)


def open_ladder(path: Path) -> Ladder:
    """One whose names and uploads can be changed. Only a run needs the folder's lock."""
    folder = Folder(path)
    if not folder.database.is_file():
        raise InputError(f"{path} holds no ladder; `arena ladder create` makes one")
    read_ladder(folder).store.close()  # refuses a tournament, before writing could migrate it
    return Ladder(Store(folder, writable=True))
