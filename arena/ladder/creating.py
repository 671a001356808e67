"""Makes a new ladder, and changes the terms of one."""

from pathlib import Path

from arena.errors import InputError
from arena.ladder.ladder import Ladder
from arena.settings.model import LadderTerms, Settings
from arena.store.folder import Folder
from arena.store.store import Store
from arena.tournament.opening import new_row


def create_ladder(settings: Settings, path: Path) -> None:
    """It starts with no names."""
    if settings.sandbox:
        settings.make_sandbox().check()
    folder = Folder(path)
    _check_unused(folder)
    path.mkdir(parents=True, exist_ok=True)
    with folder.writing():
        _check_unused(folder)  # again: another command may have made one meanwhile
        folder.clear()
        folder.make_private()
        folder.uploads.mkdir(mode=0o700, exist_ok=True)
        row = new_row(settings.changed(bots=()), planned=0)
        Store.create(folder, row, entrants=[]).close()


def _check_unused(folder: Folder) -> None:
    if folder.database.exists():
        raise InputError(f"{folder} already holds a ladder or a tournament; choose another folder")
    if folder.uploads.is_dir() and any(folder.uploads.iterdir()):
        raise InputError(f"a ladder would clear {folder.uploads}; choose another folder")
    try:
        folder.check_unused()
    except InputError:
        raise InputError(f"{folder} is a file, or has files that a ladder would overwrite; choose another") from None


def change_terms(ladder: Ladder, terms: LadderTerms) -> None:
    ladder.store.update(settings=ladder.tournament.settings.changed(ladder=terms).to_json())
