"""Makes a new ladder, and changes the terms of one."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from arena.competition.kinds import open_ladder
from arena.competition.ladder import Ladder
from arena.competition.opening import new_row
from arena.dates import moment
from arena.errors import InputError
from arena.intake.source import Source
from arena.progress import Report
from arena.settings.flags import Flags
from arena.settings.ladder import changed_by
from arena.settings.model import Settings, Typed
from arena.settings.trust import is_handed_in, with_sandbox
from arena.store.folder import Folder
from arena.store.names import changing_names
from arena.store.store import Store
from arena.system.files import remove


def create_ladder(settings: Settings, path: Path, furnish: Callable[[Ladder], None] = lambda ladder: None) -> None:
    """It has no names but those that `furnish` gives it. If that is cut short, there is no ladder."""
    if settings.sandbox:
        settings.make_sandbox().check()
    folder = Folder(path)
    _check_unused(folder)
    path.mkdir(parents=True, exist_ok=True)
    with folder.writing():
        _check_unused(folder)  # again: another command may have made one meanwhile
        draft = Folder(path / ".creating")
        remove(draft.path)
        try:
            draft.uploads.mkdir(mode=0o700, parents=True)
            draft.make_private()
            Store.create(draft, new_row(settings.changed(bots=()), planned=0), entrants=[]).close()
            with open_ladder(draft.path) as ladder:
                furnish(ladder)
            folder.clear()
            remove(folder.uploads)
            draft.move_contents(to=path)
        finally:
            remove(draft.path)


def _check_unused(folder: Folder) -> None:
    if folder.database.exists():
        raise InputError(f"{folder} already holds a ladder or a tournament; choose another folder")
    uploads = folder.uploads
    if uploads.is_symlink() or uploads.is_file() or any(uploads.glob("*")):
        raise InputError(f"a ladder would clear {uploads}; choose another folder")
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


def change_terms(ladder: Ladder, flags: Flags, flagged_terms: Typed) -> None:
    """`flagged_terms` is keyed like a file. The rest stays as it is stored, whoever has just changed it."""
    ladder.change_settings(lambda stored: changed_by(stored, flags, flagged_terms))


def extend(ladder: Ladder, name: str, closes: datetime | None) -> None:
    """Gives one name a deadline of its own. The ladder's own deadline takes an extension back."""
    common = ladder.terms.closes
    if common is None:
        raise InputError("this ladder has no deadline, so there is none to extend")
    if closes is None or closes < common:
        raise InputError(f"give a time from the ladder's own deadline on, which is {moment(common)}")
    with changing_names(ladder.store) as stored:
        stored.author(name).closes = closes.astimezone(UTC) if closes > common else None
