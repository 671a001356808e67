"""Which bots are other people's code. Those run in the sandbox, and only `--no-sandbox` says otherwise."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.intake.downloads import from_a_download
from arena.intake.find_bot import bot_root, is_archive
from arena.intake.source import Source, from_paths, parse_bot
from arena.progress import Report, SandboxTurnedOn
from arena.settings.model import Settings
from arena.store.folder import Folder


def parse_side_by_side(texts: Sequence[str]) -> list[list[Source]]:
    """The bots of each text. Several bare paths are what a shell makes of a pattern that has no quotes."""
    paths = [text for text in texts if os.path.exists(text)]
    from_a_pattern = paths if len(paths) > 1 else []
    downloaded = from_a_download([Path(text).absolute() for text in from_a_pattern])
    others = [text for text in texts if Path(text).absolute() not in downloaded]
    by_text = [as_handed_in(parse_bot(text)) if text in from_a_pattern else parse_bot(text) for text in others]
    return [*by_text, from_paths(downloaded)]


def as_handed_in(sources: Sequence[Source]) -> list[Source]:
    return [replace(source, is_handed_in=source.is_copied) for source in sources]


def needs_sandbox(sources: Sequence[Source], flag: bool | None, report: Report) -> bool:
    """`flag` is `--sandbox` or `--no-sandbox`, if one was given."""
    if flag is not None:
        return flag
    handed_in = [source.name for source in sources if is_handed_in(source)]
    if handed_in:
        report(SandboxTurnedOn(handed_in))
    return bool(handed_in)


def with_sandbox(settings: Settings, sources: Sequence[Source], flag: bool | None, report: Report) -> Settings:
    if settings.sandbox or not needs_sandbox(sources, flag, report):
        return settings
    return settings.changed(sandbox=True)


def is_handed_in(source: Source) -> bool:
    if not source.is_copied:
        return False
    path = Path(source.location)
    return source.is_handed_in or _is_packed(path) or _is_kept_by_a_sandboxed_competition(path.resolve())


def _is_packed(path: Path) -> bool:
    """An archive counts also within a folder, as course systems deliver it."""
    with suppress(InputError, OSError):  # then it cannot run at all
        return is_archive(bot_root(path) if path.is_dir() else path)
    return False


def _is_kept_by_a_sandboxed_competition(path: Path) -> bool:
    for folder in map(Folder, path.parents):
        is_among_its_bots = any(path.is_relative_to(place) for place in (*folder.private_folders, folder.uploads))
        if is_among_its_bots and folder.database.exists():
            return _has_sandbox(folder)
    return False


def _has_sandbox(folder: Folder) -> bool:
    from arena.store.store import Store  # slow to import, and seldom needed

    try:
        with Store(folder) as store:
            return bool(store.row.settings.get("sandbox"))
    except ArenaError:
        return True
