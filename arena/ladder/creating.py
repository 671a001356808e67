"""Makes a new ladder, and changes the terms of one."""

from collections.abc import Sequence
from pathlib import Path

from arena.competition.ladder import Ladder
from arena.competition.opening import new_row
from arena.errors import InputError
from arena.intake.source import Source
from arena.progress import Report
from arena.settings.ladder import with_flagged_terms
from arena.settings.model import Settings, Typed
from arena.settings.trust import is_handed_in, with_sandbox
from arena.store.folder import Folder
from arena.store.store import Store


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


def confine_if_needed(ladder: Ladder, sources: Sequence[Source], report: Report) -> None:
    """Gives a ladder the sandbox, for good, before it takes in other people's code."""
    settings = ladder.settings
    if settings.sandbox or settings.trusts_every_bot or not any(map(is_handed_in, sources)):
        return
    has_dealt_duplicates = settings.deals == "duplicate" and ladder.planned > 0
    if has_dealt_duplicates or ladder.folder.running():
        raise InputError(
            f"this is handed-in code, and {ladder.folder} plays without the sandbox. Create a ladder with --sandbox "
            "for it. Only if you trust it with all your files, add --no-sandbox."
        )
    with_sandbox(settings, sources, flag=None, report=report).make_sandbox().check()
    with ladder.folder.writing():
        ladder.change_settings(lambda stored: stored.changed(sandbox=True, deals="fresh"))


def change_terms(ladder: Ladder, flagged: Typed) -> None:
    """`flagged` is keyed like a file. The other terms stay as they are stored, whoever has just changed them."""

    def change(stored: Settings) -> Settings:
        assert stored.ladder is not None
        return stored.changed(ladder=with_flagged_terms(stored.ladder, flagged))

    ladder.change_settings(change)
