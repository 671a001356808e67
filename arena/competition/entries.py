"""A tournament's bots: copied in at the start, and compared with that at each later run."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from arena.build.entry import UNUSABLE, Broken
from arena.competition.tournament import Tournament
from arena.errors import InputError
from arena.intake.find_bot import why_it_cannot_play
from arena.intake.samples import sample_folder
from arena.intake.snapshot import content_hash, copy_bot, digest_of
from arena.intake.source import Source
from arena.progress import FileChanged, SampleChanged
from arena.store.folder import Folder
from arena.store.schema import Entrant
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
            entrant.files = _named_files(source)
            identity = repr((source.command, sorted(entrant.files.values())))
            entrant.content_hash = hashlib.sha256(identity.encode()).hexdigest()
        else:
            entrant.token = secrets.token_hex(16)
    except (InputError, PermissionError) as error:
        shutil.rmtree(folder.bot(source.name), ignore_errors=True)
        reason = why_it_cannot_play(Path(source.location)) if source.is_copied else None
        return Broken(source.name, reason or UNUSABLE, printable(str(error)))
    return entrant


def _named_files(source: Source) -> dict[str, str]:
    """The hash of each file that a bare command names."""
    hashes = {}
    for word in source.command:
        _option, _, value = word.partition("=")  # as in --weights=model.bin
        for name in (word, value):
            path = Path(source.location, name)
            if os.path.isfile(path) and os.access(path, os.R_OK):
                hashes[str(path)] = digest_of(path)
    return hashes


def changes_since_entry(tournament: Tournament) -> Iterator[FileChanged | SampleChanged]:
    """Commands and samples are not copied, and so can change between runs."""
    for source, entrant in tournament.sources_and_entrants():
        if source.kind == "command":
            digests_now = _named_files(source)
            for path, digest in entrant.files.items():
                if digests_now.get(path) != digest:
                    yield FileChanged(bot=source.name, path=path)
        elif source.kind == "sample" and content_hash(sample_folder(source.location)) != entrant.content_hash:
            yield SampleChanged(sample=source.location)
