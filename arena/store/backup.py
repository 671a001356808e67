"""A copy of a tournament that is consistent, also if it is made during a run."""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from arena.errors import InputError
from arena.store.database import StoreError, copy_database, first_damage
from arena.store.folder import Folder
from arena.system.files import copy_file, touch_private


def back_up(original: Folder, out: Path) -> Folder:
    """The copy is a tournament like any other. It lacks the builds, which a resume makes again."""
    copy = Folder(out)
    if any(out.resolve().is_relative_to(folder.resolve()) for folder in (*original.private_folders, original.uploads)):
        raise InputError(f"{out} lies among the files to be copied; choose another --out")
    if copy.database.exists():
        raise InputError(f"{out} already holds a tournament; choose a new folder for each backup")
    copy.check_unused()
    out.mkdir(parents=True, exist_ok=True)
    with copy.writing():
        copy.clear()  # what a backup left when it was killed
        copy.make_private()
        # The figures go first, so that they never cover a match that the database lacks.
        _copy_folder(original.figures, copy.figures)
        copy.draft_database.touch(mode=0o600)
        try:
            copy_database(original.database, copy.draft_database)
            damage = first_damage(copy.draft_database)
        except sqlite3.Error as error:
            raise StoreError.because(error, f"cannot back up {original} to {out}", out) from None
        if damage:
            raise StoreError(
                f"no backup was made, since the copy of {original} is damaged ({damage}); keep the older ones"
            )
        # The files go last, so that all which the database names are there. An upload that is cleared before it is
        # copied has become a version by then, so bots/ comes after uploads/.
        for name in ("uploads", "bots", "logs"):
            _copy_folder(original.path / name, out / name)
        copy.make_private()  # again: copying gave the folders the originals' modes
        copy.draft_database.rename(copy.database)  # last, so that a backup is whole or is none
    return copy


def note_backup(original: Folder, made_at: float) -> None:
    with suppress(OSError):  # whoever makes a backup need not be able to write there
        touch_private(original.backup_mark, owned_like=original.database)
        os.utime(original.backup_mark, (made_at, made_at))


def _copy_folder(original: Path, copy: Path) -> None:
    """What a run removes meanwhile is left out."""
    if not original.is_dir():
        return
    copies: dict[tuple[int, int, int], str] = {}

    def copy_once(file: str, target: str) -> None:
        """What is one file under many names stays so."""
        status = os.stat(file)
        identity = (status.st_ino, status.st_size, status.st_mtime_ns)  # a run may free a number and use it again
        if status.st_nlink > 1 and identity in copies:
            with suppress(OSError):  # the backup's disk may have no links
                os.link(copies[identity], target)
                return
        copies[identity] = copy_file(file, target)

    try:
        shutil.copytree(original, copy, symlinks=True, dirs_exist_ok=True, copy_function=copy_once)
    except shutil.Error as error:
        failures = error.args[0]
        if any(os.path.lexists(source) for source, _target, _reason in failures):
            raise
