"""Unpacks a stranger's archive: within its folder, and only after its names and sizes have passed."""

import os
import stat
from pathlib import Path

from arena.errors import InputError
from arena.intake.find_bot import FOREIGN_MARKERS, is_never_source
from arena.intake.members import DAMAGE, Member, members_of, too_large
from arena.intake.tree import check_plain_file

_MAX_LINK_BYTES = 4096


def unpack(archive: Path, folder: Path, *, max_files: int, max_bytes: int) -> None:
    """`folder` must be new. Litter and Python environments are left out, and do not count towards the limits."""
    check_plain_file(archive, max_bytes)
    try:
        with members_of(archive, max_bytes) as listed:
            members = _without_litter(listed)
            _check_limits(members, max_files=max_files, max_bytes=max_bytes)
            _write(members, folder)
    except InputError as error:
        raise InputError(f"{archive}: {error}") from None
    except RuntimeError as error:  # which is how zipfile refuses a method that it does not know
        raise InputError(f"{archive} cannot be unpacked: {error}; zip it again with the usual settings") from None
    except DAMAGE as error:
        kind = "zip" if archive.suffix.lower() == ".zip" else "tar.gz"
        raise InputError(f"{archive} is damaged, or is not a {kind} archive: {error!s:.200}") from None


def _without_litter(members: list[Member]) -> list[Member]:
    foreign = {each.path.parent for each in members if each.path.name in FOREIGN_MARKERS and len(each.path.parts) > 1}
    names = {name for each in members for name in each.path.parts}
    unwanted = {name for name in names if is_never_source(name)}
    return [each for each in members if unwanted.isdisjoint(each.path.parts) and foreign.isdisjoint(each.path.parents)]


def _check_limits(members: list[Member], *, max_files: int, max_bytes: int) -> None:
    files = [each for each in members if not each.is_folder]
    too_many = InputError(f"it is over the limit of {max_files:,} files or folders")
    if len(files) > max_files:
        raise too_many
    folders = {each.path for each in members if each.is_folder}
    for each in members:
        folders.update(each.path.parents[:-1])
        if len(folders) > max_files:
            raise too_many
    if sum(each.size for each in files) > max_bytes:
        raise too_large(max_bytes)


def _write(members: list[Member], folder: Path) -> None:
    """Folders come first and links last, so that nothing can be written through a link."""
    folder.mkdir()
    for member in members:
        place = folder / member.path
        (place if member.is_folder else place.parent).mkdir(parents=True, exist_ok=True)
    for member in members:
        if not member.is_folder and not member.is_link:
            _write_file(member, folder / member.path)
    for member in members:
        if member.is_link:
            if member.size > _MAX_LINK_BYTES:
                raise InputError(f"the link {str(member.path)!r:.200} is too long")
            target = b"".join(member.chunks())
            (folder / member.path).symlink_to(os.fsdecode(target))


def _write_file(member: Member, place: Path) -> None:
    with place.open("wb") as file:
        file.writelines(member.chunks())
    place.chmod(0o755 if member.mode & stat.S_IXUSR else 0o644)
