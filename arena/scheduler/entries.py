"""A tournament's bots: copied in at the start, and made ready before each run."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from arena.errors import InputError
from arena.launcher.build import BuildError
from arena.launcher.prepare import needs_build, prepare
from arena.launcher.program import Program
from arena.launcher.samples import sample_folder
from arena.launcher.snapshot import content_hash, copy_bot, named_files
from arena.launcher.source import Source
from arena.scheduler.roll_call import Broken, roll_call
from arena.scheduler.settings import Settings
from arena.store.folder import Folder
from arena.store.store import Store
from arena.store.tables import Entrant

UNUSABLE = "is not a usable bot"


def enter(source: Source, number: int, folder: Folder) -> Entrant | Broken:
    entrant = Entrant(id=number, name=source.name)
    try:
        if source.kind in ("file", "folder"):
            entrant.content_hash = content_hash(copy_bot(Path(source.location), folder.bot(source.name)))
        elif source.kind == "sample":
            entrant.content_hash = content_hash(sample_folder(source.location))
        elif source.kind == "command":
            entrant.files = named_files(source)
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


def make_ready(store: Store, settings: Settings, say: Callable[[str], None]) -> tuple[dict[str, Program], list[Broken]]:
    """Build and start each launched bot that is still in the tournament."""
    programs, broken = {}, []
    built: dict[str, Program] = {}  # by content hash: copies of one folder share a build
    for source, entrant in zip(settings.bots, store.entrants, strict=True):
        if source.kind != "remote" and not entrant.withdrawn and not entrant.skipped:
            source = entered(source, store.folder)
            try:
                identity = entrant.content_hash if needs_build(source) else source.name
                if identity not in built:
                    if needs_build(source) and not store.count():
                        say(f"Building {source.name}")
                    built[identity] = prepare(source, store.folder.build(source.name))
                programs[source.name] = built[identity]
            except BuildError as error:
                broken.append(Broken(source.name, error.reason, error.details))
            except InputError as error:
                broken.append(Broken(source.name, UNUSABLE, str(error)))
    broken += roll_call(programs, settings.limits)
    return programs, broken
