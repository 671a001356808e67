"""A tournament's bots: copied in at the start, and found again for each run."""

import hashlib
import secrets
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from arena.build.entry import UNUSABLE, Broken, Entry
from arena.competition.tournament import Tournament
from arena.errors import InputError
from arena.intake.samples import sample_folder
from arena.intake.snapshot import content_hash, copy_bot, named_files
from arena.intake.source import Source
from arena.progress import FileChanged, SampleChanged
from arena.sandbox.sandbox import Sandbox
from arena.store.folder import Folder
from arena.store.schema import Entrant
from arena.store.versions import Version
from arena.text import printable


def enter(source: Source, number: int, folder: Folder) -> Entrant | Broken:
    if source.refusal:
        return Broken(source.name, "has the same name as another bot", printable(source.refusal))
    entrant = Entrant(id=number, name=source.name)
    try:
        if source.is_copied:
            copy = copy_bot(Path(source.location), folder.bot(source.name))
            entrant.content_hash = content_hash(copy)
        elif source.kind == "sample":
            entrant.content_hash = content_hash(sample_folder(source.location))
        elif source.kind == "command":
            entrant.files = named_files(source)
            identity = repr((source.command, sorted(entrant.files.values())))
            entrant.content_hash = hashlib.sha256(identity.encode()).hexdigest()
        else:
            entrant.token = secrets.token_hex(16)
    except (InputError, PermissionError) as error:
        shutil.rmtree(folder.bot(source.name), ignore_errors=True)
        return Broken(source.name, UNUSABLE, printable(str(error)))
    return entrant


def as_entered(source: Source, folder: Folder) -> Source:
    """The source as the tournament holds it, wherever its folder has been moved."""
    copy = folder.bot(source.name).absolute()
    if source.kind == "folder":
        return replace(source, location=str(copy))
    if source.kind == "file":
        return replace(source, location=str(copy / Path(source.location).name))
    return source


def kept_source(folder: Folder, name: str, *, kind: str, file_name: str, key: str) -> Source:
    """A bot that a ladder holds under this key."""
    if kind == "sample":
        return Source(name, kind="sample", location=file_name)
    copy = folder.bot(key).absolute()
    if kind == "file":
        return Source(name, kind="file", location=str(copy / file_name))
    return Source(name, kind="folder", location=str(copy))


def source_of(version: Version, folder: Folder) -> Source:
    return kept_source(folder, version.label, kind=version.kind, file_name=version.file_name, key=version.key)


def _sources_and_entrants(tournament: Tournament) -> Iterator[tuple[Source, Entrant]]:
    return zip(tournament.settings.bots, tournament.store.entrants, strict=True)


def changes_since_entry(tournament: Tournament) -> Iterator[FileChanged | SampleChanged]:
    """Commands and samples are not copied, and so can change between runs."""
    for source, entrant in _sources_and_entrants(tournament):
        if source.kind == "command":
            digests_now = named_files(source)
            for path, digest in entrant.files.items():
                if digests_now.get(path) != digest:
                    yield FileChanged(bot=source.name, path=path)
        elif source.kind == "sample" and content_hash(sample_folder(source.location)) != entrant.content_hash:
            yield SampleChanged(sample=source.location)


def sandbox_of(tournament: Tournament) -> Sandbox:
    """It hides the results, the tournament file, and the places that the entries came from."""
    settings = tournament.settings
    hidden = [str(tournament.folder.path.absolute())]
    if settings.file:
        hidden.append(settings.file)
    if settings.qualifying:
        hidden.append(settings.qualifying.folder)
    hidden += [bot.location for bot in settings.bots if bot.kind in ("file", "folder")]
    return settings.make_sandbox(hidden=tuple(hidden))


def launched_entries(tournament: Tournament) -> list[Entry]:
    """Those that are still in the tournament."""
    sandbox = sandbox_of(tournament) if tournament.settings.sandbox else None
    qualifiers = tournament.settings.qualifying.everybody if tournament.settings.qualifying else ()
    checked = {each.name: each.checked for each in qualifiers}
    return [
        Entry(
            source=as_entered(source, tournament.folder),
            content_hash=entrant.content_hash,
            workshop=tournament.folder.build(source.name),
            sandbox=sandbox,
            log=tournament.folder.log(source.name),
            checked=checked.get(source.name),
        )
        for source, entrant in _sources_and_entrants(tournament)
        if source.kind != "remote" and not entrant.withdrawn and not entrant.skipped
    ]
