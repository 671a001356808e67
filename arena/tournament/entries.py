"""A tournament's bots: copied in at the start, and found again for each run."""

import hashlib
import secrets
from dataclasses import replace
from pathlib import Path

from arena.errors import InputError
from arena.launcher.entry import UNUSABLE, Broken, Entry
from arena.launcher.samples import sample_folder
from arena.launcher.sandbox import Sandbox
from arena.launcher.snapshot import content_hash, copy_bot, named_files
from arena.launcher.source import Source
from arena.settings.model import Settings
from arena.store.folder import Folder
from arena.store.store import Store
from arena.store.tables import Entrant


def enter(source: Source, number: int, folder: Folder) -> Entrant | Broken:
    entrant = Entrant(id=number, name=source.name)
    try:
        if source.kind in ("file", "folder"):
            entrant.content_hash = content_hash(copy_bot(Path(source.location), folder.bot(source.name)))
        elif source.kind == "sample":
            entrant.content_hash = content_hash(sample_folder(source.location))
        elif source.kind == "command":
            entrant.files = named_files(source)
            identity = repr((source.command, sorted(entrant.files.values())))
            entrant.content_hash = hashlib.sha256(identity.encode()).hexdigest()
        else:
            entrant.token = secrets.token_hex(16)
    except (InputError, PermissionError) as error:
        return Broken(source.name, UNUSABLE, str(error))
    return entrant


def entered(source: Source, folder: Folder) -> Source:
    """The source as the tournament holds it, wherever its folder has been moved."""
    copy = folder.bot(source.name).absolute()
    places = {"folder": copy, "file": copy / Path(source.location).name}
    return replace(source, location=str(places.get(source.kind, source.location)))


def changes(store: Store, settings: Settings) -> list[str]:
    """Warnings about the bots that are not copied, and so can change between runs."""
    warnings = []
    for source, entrant in zip(settings.bots, store.entrants, strict=True):
        if source.kind == "command":
            now = named_files(source)
            changed = [path for path, digest in entrant.files.items() if now.get(path) != digest]
            warnings += [f"Warning: {path}, which {source.name} runs, has changed since the start." for path in changed]
        elif source.kind == "sample" and content_hash(sample_folder(source.location)) != entrant.content_hash:
            warnings.append(f"Warning: the sample bot {source.location} has changed since the start.")
    return warnings


def sandbox_of(store: Store, settings: Settings) -> Sandbox:
    entered_from = [bot.location for bot in settings.bots if bot.kind in ("file", "folder")]
    return Sandbox(
        settings.memory_mb, (str(store.folder.path.absolute()), *filter(None, [settings.file]), *entered_from)
    )


def launched_entries(store: Store, settings: Settings) -> list[Entry]:
    """Those that are still in the tournament."""
    sandbox = sandbox_of(store, settings) if settings.sandbox else None
    return [
        Entry(entered(source, store.folder), entrant.content_hash, store.folder.build(source.name), sandbox)
        for source, entrant in zip(settings.bots, store.entrants, strict=True)
        if source.kind != "remote" and not entrant.withdrawn and not entrant.skipped
    ]
