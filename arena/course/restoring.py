"""Puts a backup in the place of a competition, without undoing what was since done about its people."""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from arena.competition.kinds import open_competition, read_competition
from arena.competition.ladder import Ladder
from arena.course.forgetting import Forgetting, forget
from arena.errors import ArenaError, InputError
from arena.ladder.renaming import carry_out_renames
from arena.store.backup import back_up, note_backup
from arena.store.carrying import Register, read_register, write_register
from arena.store.folder import Folder
from arena.store.names import all_authors, changing_names
from arena.store.schema import Author
from arena.store.states import UploadState, Withdrawal
from arena.store.uploads import upload_lines
from arena.system.files import remove


@dataclass(frozen=True)
class _Since:
    """What the folder that is replaced says, all read at once."""

    stamp: tuple[object, ...]
    register: Register
    withdrawn: list[str]  # entrants, by the organiser
    seed_published: bool
    settings: dict[str, object]
    senders: dict[datetime, str]  # by the arrival of each upload that could have become a version


@dataclass(frozen=True)
class Restored:
    matches: int
    set_aside: Path | None  # where the folder's earlier contents are now
    was_readable: bool
    lost_uploads: list[str]  # the names that have sent something since the backup
    has_other_settings: bool


def restore(backup: Folder, folder: Folder) -> Restored:
    if folder.path.resolve().is_relative_to(backup.path.resolve()):
        raise InputError("give the backup first, and then another folder to restore it to")
    folder.path.mkdir(parents=True, exist_ok=True)
    if not folder.database.exists():
        folder.check_unused()
    shelf = folder.path.resolve().with_name(f"{folder.path.resolve().name}.replaced")
    with folder.writing():
        draft = folder.path / ".restoring"
        remove(draft)
        try:
            with open_competition(back_up(backup, draft)) as restored:
                since = _read(folder)  # after the long copy, since its site may still be taking uploads
                if since and since.stamp != (restored.created, restored.settings.seed):
                    raise InputError(f"{backup} is no backup of {folder}; restore it to a new folder")
                if isinstance(restored, Ladder):
                    # Its rounds are numbered again from the backup's, and their first cards have been shown.
                    restored.store.update(attempts=int(time.time()))
                if since and isinstance(restored, Ladder):
                    _bring_people_up_to_date(restored, since.register)
                elif since:
                    for name in set(since.withdrawn) - restored.withdrawn.keys():
                        restored.withdraw(name, Withdrawal.BY_THE_ORGANISER)
                    restored.store.update(seed_published=restored.seed_published or since.seed_published)
                kept = {upload.arrived for upload in upload_lines(restored.store)}
                matches = restored.store.count()
                has_other_settings = since is not None and since.settings != restored.settings.to_json()
            set_aside = shelf / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
            was_used = folder.move_contents(to=set_aside)
            Folder(draft).move_contents(to=folder.path)
            note_backup(folder, made_at=backup.database.stat().st_mtime)
        finally:
            remove(draft)
    senders = since.senders if since else {}
    return Restored(
        matches,
        set_aside=set_aside if was_used else None,
        was_readable=since is not None,
        lost_uploads=sorted({name for upload, name in senders.items() if upload not in kept}),
        has_other_settings=has_other_settings,
    )


def _read(folder: Folder) -> _Since | None:
    if not folder.database.is_file():
        return None
    with suppress(ArenaError), read_competition(folder) as old:
        register = read_register(old.store)
        in_play = {author.name for author in register.authors if not author.withdrawn}
        uploads = [upload for upload in upload_lines(old.store) if upload.state != UploadState.REJECTED]
        return _Since(
            stamp=(old.created, old.settings.seed),
            register=register,
            withdrawn=[name for name, reason in old.withdrawn.items() if reason == Withdrawal.BY_THE_ORGANISER],
            seed_published=old.seed_published,
            settings=old.settings.to_json(),
            senders={each.arrived: each.name for each in uploads if each.name in in_play and not each.is_trial},
        )
    return None


def _bring_people_up_to_date(ladder: Ladder, register: Register) -> None:
    now = {author.id: author for author in register.authors}
    in_both = [author for author in all_authors(ladder.store) if author.id in now]
    if any(author.key != now[author.id].key for author in in_both):
        raise InputError("since an earlier restore, this ladder has other names than the backup; use a new folder")
    if forgotten := [author.name for author in in_both if now[author.id].is_forgotten]:
        forget(ladder, Forgetting(people=[], names=forgotten))
    names_now = {author.id: author.wanted_name or author.name for author in register.authors}
    renamed = [each.id for each in all_authors(ladder.store) if _is_misnamed(each, names_now)]
    # Two steps, since a name may have passed from one author to another.
    _rename(ladder, {author: secrets.token_hex(8) for author in renamed})
    write_register(ladder.store, register)
    _rename(
        ladder, {each.id: names_now[each.id] for each in all_authors(ladder.store) if _is_misnamed(each, names_now)}
    )
    ladder.store.wipe_free_pages()


def _is_misnamed(author: Author, names: dict[int, str]) -> bool:
    return names.get(author.id, author.name) != author.name


def _rename(ladder: Ladder, names: dict[int, str]) -> None:
    """`names` are by the author's id."""
    authors = all_authors(ladder.store)
    with changing_names(ladder.store) as stored:
        for author in authors:
            stored.author(author.name).wanted_name = names.get(author.id)
    carry_out_renames(ladder)
